#!/bin/sh
# check-golden.sh BUILD_NAME...: runs the golden scene in the native build and in each one named, at every lane width
# and in every floating-point mode of its platform, and prints a line for each build.
set -u

here=$(dirname "$0")
golden=$(cat "$here/golden/hash.txt")
traces=${BUILD:-build}/platforms/traces
exit_skipped=77
rm -rf "$traces"
mkdir -p "$traces"

widths_of() {
    case $1 in
    aarch64-* | wasm-*) echo 4 ;;
    *) echo 4 8 16 ;;
    esac
}

# WebAssembly has no other mode.
modes_of() {
    case $1 in
    wasm-*) echo default ;;
    *) echo default flush round-up ;;
    esac
}

# Prints what is wrong with a trace, if anything, given the exit status of its run.
fault_in() {
    tick=$(awk 'NR == FNR { native[$1] = $2 ""; next } native[$1] != $2 { print $1; exit }' "$reference" "$1")
    hash=$(sed -n '$s/.* //p' "$1")
    if [ "$2" != 0 ]; then
        echo "exit status $2${tick:+, and first differs from native at tick $tick}: $(cat "$1.errors")"
    elif [ -n "$tick" ]; then
        echo "first differs from native at tick $tick"
    elif [ "$hash" != "$golden" ]; then
        echo "ends on ${hash:-nothing}, not $golden. If the physics was meant to change, run: make golden-hash"
    fi
}

check_build() {
    checked=
    skipped=
    for lanes in $(widths_of "$1"); do
        for mode in $(modes_of "$1"); do
            trace=$traces/$1-$lanes-$mode
            RETICK_LANES=$lanes "$here/run.sh" "$1" golden "$mode" >"$trace.raw" 2>"$trace.errors"
            status=$?
            tr -d '\r' <"$trace.raw" >"$trace" && rm "$trace.raw"
            if [ "$status" = "$exit_skipped" ]; then
                skipped="$skipped $lanes"
                continue 2
            fi
            fault=$(fault_in "$trace" "$status")
            if [ -n "$fault" ]; then
                printf 'FAILED  %-11s %s lanes, %s mode: %s\n' "$1" "$lanes" "$mode" "$fault"
                return
            fi
        done
        checked="$checked $lanes"
    done
    printf 'ok      %-11s %s  lanes%-7s  modes %s%s\n' "$1" "$golden" "$checked" "$(modes_of "$1")" \
        "${skipped:+  (this processor cannot run lanes$skipped)}"
}

reference=$traces/native-4-default
check_build native >"$traces/native.verdict"
for build in "$@"; do
    check_build "$build" >"$traces/$build.verdict" &
done
wait

passed=0
for build in native "$@"; do
    cat "$traces/$build.verdict"
    ! grep -q '^ok' "$traces/$build.verdict" || passed=$((passed + 1))
done
failed=$(($# + 1 - passed))
echo "$passed passed, $failed failed"
[ "$failed" = 0 ]
