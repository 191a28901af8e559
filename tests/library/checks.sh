# Shared by the scripts beside it: a scratch folder, a daemon, and a count of checks.
scratch=$(mktemp -d)
daemon=
passed=0
failed=0

stop_daemon() {
    [ -z "$daemon" ] || { kill -INT "$daemon" && wait "$daemon"; }
    daemon=
}
trap 'stop_daemon || true; rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

# start_daemon PROGRAM [OPTION...]: sets $address once it listens.
start_daemon() {
    rm -rf "$scratch/data"
    timeout 600 "$@" --port 0 --no-admin --workers 1 --hang-timeout 0 --data "$scratch/data" >"$scratch/daemon.log" 2>&1 &
    daemon=$!
    for _ in $(seq 300); do
        [ ! -s "$scratch/data/address" ] || { address=$(cat "$scratch/data/address") && return; }
        sleep 0.1
    done
    cat "$scratch/daemon.log" >&2
    exit 1
}

# check WHAT COMMAND...: the command stops at its first failure, and only then is its output shown.
check() {
    what=$1
    shift
    set +e
    (
        set -e
        "$@"
    ) >"$scratch/check.log" 2>&1
    status=$?
    set -e
    if [ "$status" = 0 ]; then
        passed=$((passed + 1)) && echo "ok      $what"
    else
        failed=$((failed + 1)) && cat "$scratch/check.log" && echo "FAILED  $what (exit status $status)"
    fi
}

# Shows what it is given, and fails if that is anything.
is_empty() { ! grep .; }

finish() {
    echo "$passed passed, $failed failed"
    [ "$failed" = 0 ]
}
