#!/bin/sh
# Runs what each fuzzer has found through a build that counts lines, and writes its coverage by file and by line.
# Usage: coverage.sh COVERAGE-BUILD FUZZ-BUILD NAME...
set -eu
build=$1
runs=$2/runs
shift 2

for name in "$@"; do
    program=$build/fuzzers/$name
    [ -d "$runs/$name/corpus" ] || { echo "$name has no inputs yet: run make fuzz first" >&2; exit 2; }
    LLVM_PROFILE_FILE=$build/$name.profraw "$program" -runs=0 "$runs/$name/corpus" "$runs/$name/seeds" \
        >"$build/$name.log" 2>&1 || { echo "$name failed; see $build/$name.log" >&2; exit 1; }
    llvm-profdata merge -o "$build/$name.profdata" "$build/$name.profraw"
    for view in report show; do
        llvm-cov $view "$program" -instr-profile="$build/$name.profdata" box2d proto server client tools \
            >"$build/$name-$view.txt"
    done
    echo "$name: by file in $build/$name-report.txt, and by line in $build/$name-show.txt"
done
