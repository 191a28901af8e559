#!/bin/sh
# Plays the real daemon and bots in two network namespaces of its own, across a bad link. The faults are netem's if the
# kernel has it, and retick relay's if not. BOTS_OPTIONS in the environment is passed on to the bots.
set -eu

BOTS=8 PLAY_SECONDS=15 RTT_MS=150 JITTER_MS=20 LOSS_PERCENT=5
SERVER_IP=192.0.2.1 BOTS_IP=192.0.2.2
# Nothing outlives this, even if the script is killed outright.
LIMIT_SECONDS=120
PATH=$PATH:/usr/sbin:/sbin

fail() {
    echo "$0: $*" >&2
    exit 1
}

# The namespaces have no names, so they vanish with their last process. The bots get the one that this script is in.
if [ "$1" != --inside ]; then
    as_root=
    [ "$(id -u)" = 0 ] || as_root=--map-root-user
    unshare $as_root --net true || fail "cannot make a network namespace; run as root, or allow user namespaces"
    exec unshare $as_root --net "$0" --inside "$1"
fi
bin=$2
work=$(mktemp -d)
holder='' daemon='' relay='' bots=''

clean_up() {
    # shellcheck disable=SC2086 # some may not have started
    kill $bots $relay $holder 2>/dev/null || true
    [ -z "$daemon" ] || kill -INT "$daemon" 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 1' INT TERM HUP

wait_until() {
    for _ in $(seq 200); do
        "$@" && return
        sleep 0.05
    done
    cat "$work"/*.log >&2 || true
    fail "gave up waiting for: $*"
}

has_own_namespace() { [ "$(readlink "/proc/$1/ns/net")" != "$(readlink /proc/self/ns/net)" ]; }
on_server() { nsenter --target "$holder" --net "$@"; }

join_namespaces() {
    unshare --net sleep $LIMIT_SECONDS &
    holder=$!
    wait_until has_own_namespace $holder
    ip link set dev lo up
    ip link add name to-server type veth peer name to-bots netns $holder
    ip address add $BOTS_IP/30 dev to-server
    ip link set dev to-server up
    on_server ip address add $SERVER_IP/30 dev to-bots
    on_server ip link set dev to-bots up
}

start_daemon() {
    nsenter --target $holder --net timeout --foreground $LIMIT_SECONDS \
        "$bin/retickd" --listen $SERVER_IP --open --no-admin --data "$work" 2>"$work/daemon.log" &
    daemon=$!
    wait_until test -f "$work/address"
    address=$(cat "$work/address")
}

# shellcheck disable=SC2086 # netem's settings are a list
spoil_link() {
    netem="root netem delay $((RTT_MS / 2))ms ${JITTER_MS}ms loss $LOSS_PERCENT%"
    if tc qdisc add dev to-server $netem 2>/dev/null; then
        on_server tc qdisc add dev to-bots $netem
        echo "The link's faults are netem's."
        return
    fi
    echo "This kernel has no netem, so the link's faults are retick relay's."
    "$bin/retick" relay "$address" --port 7778 --rtt $RTT_MS --jitter $JITTER_MS --loss $LOSS_PERCENT \
        --seconds $LIMIT_SECONDS >"$work/relay.log" 2>&1 &
    relay=$!
    wait_until grep -qs relaying "$work/relay.log"
    address=127.0.0.1:7778
}

# In the background, since the shell acts on a signal only between commands or in a wait.
play() {
    # shellcheck disable=SC2086 # the options are a list
    timeout --foreground $LIMIT_SECONDS "$bin/retick" bots "$address" --count $BOTS --seconds $PLAY_SECONDS --json \
        ${BOTS_OPTIONS:---mode mixed} >"$work/bots.json" &
    bots=$!
    bots_status=0 daemon_status=0
    wait $bots || bots_status=$?
    kill -INT $daemon || true
    wait $daemon || daemon_status=$?
    bots='' daemon=''
}

passed=0 failed=0
check() {
    claim=$1
    shift
    if "$@" >/dev/null; then
        passed=$((passed + 1))
        echo "ok      $claim"
    else
        failed=$((failed + 1))
        echo "FAILED  $claim"
    fi
}

bots_say() { jq --null-input --exit-status "input | $1" "$work/bots.json"; }
daemon_count() { tail -n 1 "$work/daemon.log" | sed -n "s/.*stopped:.* $1=\([0-9]*\).*/\1/p"; }

join_namespaces
start_daemon
spoil_link
play
cat "$work/bots.json"
tail -n 1 "$work/daemon.log"

# Two thirds of the run at 60 Hz, which leaves time to join through the losses.
least_ticks=$((PLAY_SECONDS * 40))
check "the bots and the daemon end well" test "$bots_status $daemon_status" = "0 0"
check "all $BOTS bots stay connected" bots_say ".connected == $BOTS"
check "the round trip shows the delay" bots_say ".rtt_ms > $RTT_MS - $JITTER_MS and .rtt_ms < 2 * $RTT_MS"
check "each bot plays" bots_say ".ticks >= $least_ticks"
check "the daemon plays" test "$(daemon_count ticks)" -ge $least_ticks
check "no bot finds a hash mismatch" bots_say ".hash_mismatches == 0"
check "the daemon hears of no hash mismatch" test "$(daemon_count hash_mismatches)" = 0
echo "$passed passed, $failed failed"
[ $failed = 0 ]
