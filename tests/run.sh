#!/bin/sh
# Runs test programs side by side, shows the output of those that fail, and adds up the results.
# AT_ONCE says how many, if not one for each core. The output of each is left beside it, in PROGRAM.log.

passes_in() { cat "$@" | grep -c '^\[       OK \]'; }

if [ "$1" = --one ]; then
    program=$2
    began=$(date +%s)
    timeout 900 "$program" >"$program.log" 2>&1
    status=$?
    good=$(passes_in "$program.log")
    if [ "$status" = 0 ] && [ "$good" -gt 0 ]; then
        printf 'ok   %3d  %3d s  %s\n' "$good" $(($(date +%s) - began)) "${program##*/tests/}"
    else
        printf '%s\nFAILED    %s (exit status %d)\n' "$(cat "$program.log")" "$program" "$status"
        touch "$program.failed"
    fi
    exit
fi

for program in "$@"; do rm -f "$program.log" "$program.failed"; done
printf '%s\n' "$@" | xargs -P "${AT_ONCE:-$(nproc)}" -n 1 "$0" --one

passed=0
failed=0
for program in "$@"; do
    passed=$((passed + $(passes_in "$program.log")))
    [ -e "$program.failed" ] || continue
    bad=$(sed -n 's/^ \([0-9]*\) FAILED TEST.*/\1/p' "$program.log" | tail -n 1)
    failed=$((failed + ${bad:-1}))
done
echo "$passed passed, $failed failed"
[ "$failed" = 0 ]
