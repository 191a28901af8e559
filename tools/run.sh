#!/bin/sh
# Starts retickd on loopback with a few bots, until Ctrl-C. PORT and BOTS in the environment change how.
set -eu
bin=$1
data=$(mktemp -d)
bots=
"$bin/retickd" --port "${PORT:-7777}" --data "$data" --status 1 &
daemon=$!

stop() {
    # shellcheck disable=SC2086 # there may be no bots yet
    kill $bots $daemon 2>/dev/null || true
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
wait $daemon
