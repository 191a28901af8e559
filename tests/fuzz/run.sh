#!/bin/sh
# Runs fuzzers one at a time, each from fresh seeds and what its earlier runs found, and prints a line for each.
# Usage: run.sh BUILD SECONDS NAME...    The seconds are processor time. FUZZ_FLAGS goes to libFuzzer.
set -u
build=$1
seconds=$2
shift 2
status=0

# The keys and keywords that a parser of text looks for.
write_dictionary() {
    case $1 in
    scene) grep -rohE '"[A-Za-z_0-9]+"' server/scene ;;
    text) grep -rohE '"[a-z_-]+"' server/cli server/daemon/settings.c server/json ;;
    *) echo '"RTK"' ;;
    esac | sort -u
}

last_in_log() { sed -n "s/$1/\1/p" "$log" | tail -n 1; }

for name in "$@"; do
    program=$build/fuzzers/$name
    folder=$build/runs/$name
    log=$folder/log.txt
    rm -rf "$folder/seeds" "$folder/scratch"
    mkdir -p "$folder/seeds" "$folder/corpus" "$folder/scratch"
    write_dictionary "$name" >"$folder/dictionary.txt"
    export TMPDIR="$folder/scratch" UBSAN_OPTIONS=print_stacktrace=1
    # With inputs that reach this much code, the entropic schedule would take up to half of the time.
    # shellcheck disable=SC2086 # the flags are a list
    if FUZZ_SEEDS_TO=$folder/seeds "$program" >"$log" 2>&1 &&
        FUZZ_STOP_AFTER=$seconds "$program" -entropic=0 -timeout=60 -malloc_limit_mb=256 -rss_limit_mb=2048 -close_fd_mask=3 \
            -dict="$folder/dictionary.txt" -artifact_prefix="$folder/" ${FUZZ_FLAGS:-} \
            "$folder/corpus" "$folder/seeds" >"$log" 2>&1; then
        printf 'ok      %-10s %s, reaching %s edges\n' "$name" "$(last_in_log '^TOTAL: \(.*\)')" \
            "$(last_in_log '.* cov: \([0-9]*\).*')"
    else
        input=$(last_in_log '.*Test unit written to \(.*\)')
        printf 'FAILED  %-10s %s; see %s%s\n' "$name" "$(last_in_log '^SUMMARY: \(.*[^ ]\) *')" "$log" \
            "${input:+, and repeat it with: $program $input}"
        status=1
    fi
done
exit $status
