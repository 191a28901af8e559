#!/bin/sh
# Starts retickd on loopback with a few bots, until Ctrl-C. PORT and BOTS in the environment change how.
set -eu
bin=$1
data=$(mktemp -d)
bots=
"$bin/retickd" --port "${PORT:-7777}" --data "$data" --status 1 &
daemon=$!

# SIGTERM would only drain the daemon. Until it has set its handlers it ignores SIGINT, as any background job does.
stop() {
    trap '' INT TERM HUP
    [ -z "$bots" ] || kill "$bots" 2>/dev/null || true
    [ -f "$data/address" ] && signal=INT || signal=TERM
    kill -s $signal $daemon 2>/dev/null || true
    wait
    rm -rf "$data"
}
trap stop EXIT
trap 'exit 0' INT TERM HUP

while [ ! -f "$data/address" ]; do
    if ! kill -0 $daemon 2>/dev/null; then
        echo "To use another port: make run PORT=7778" >&2
        exit 2
    fi
    sleep 0.05
done
"$bin/retick" bots "$(cat "$data/address")" --count "${BOTS:-6}" --seconds 0 >/dev/null &
bots=$!

# After the bots have joined, so that it is not lost among the lines of the log.
sleep 0.5
link="$(cat "$data/admin")/#token=$(cat "$data/admin-token")"
printf '\n\n    Dashboard: %s\n    Ctrl-C stops everything.\n\n' "$link"
wait $daemon
