#!/bin/sh
# Runs each test program, shows the output of those that fail, and adds up the results.
passed=0
failed=0
for program in "$@"; do
    output=$(timeout 600 "$program" 2>&1)
    status=$?
    good=$(printf '%s\n' "$output" | grep -c '^\[       OK \]')
    passed=$((passed + good))
    if [ "$status" = 0 ] && [ "$good" -gt 0 ]; then
        printf 'ok   %3d  %s\n' "$good" "${program##*/tests/}"
    else
        bad=$(printf '%s\n' "$output" | sed -n 's/^ \([0-9]*\) FAILED TEST.*/\1/p' | tail -n 1)
        failed=$((failed + ${bad:-1}))
        printf '%s\nFAILED    %s (exit status %d)\n' "$output" "$program" "$status"
    fi
done
echo "$passed passed, $failed failed"
[ "$failed" = 0 ]
