#!/bin/sh
# check-recordings.sh BUILD_NAME...: has the native build and each one named record the same match, and verify every
# build's recording and one from retick sim. The native retick then verifies each, and compares it with native's.
set -u

here=$(dirname "$0")
retick=${BUILD:-build}/bin/retick
folder=${BUILD:-build}/platforms/recordings
rm -rf "$folder"
mkdir -p "$folder"

# mode_for BUILD_NAME MODE. Native is the reference, and WebAssembly has no other mode.
mode_for() {
    case $1 in
    native | wasm-*) echo default ;;
    *) echo "$2" ;;
    esac
}

# What retick diff must name, as FACT=START_OF_VALUE.
differences_of() {
    case $1 in
    clang-*) echo compiler=clang ;;
    aarch64-*) echo platform=aarch64-linux ;;
    windows-*) echo platform=x86_64-windows ;;
    wasm-*) echo compiler=clang platform=wasm-emscripten ;;
    esac
    case $1 in
    *-O0) echo optimized=no ;;
    esac
}

# attempt BUILD_NAME WHAT COMMAND...: keeps the output in the build's log, and the first failure as its verdict.
attempt() {
    name=$1 what=$2
    shift 2
    [ ! -e "$folder/$name.verdict" ] || return
    "$@" >"$folder/$name.log" 2>&1 && return
    printf 'FAILED  %-11s %s: %s\n' "$name" "$what" "$(tr -d '\r' <"$folder/$name.log")" >"$folder/$name.verdict"
    return 1
}

diff_agrees() {
    report=$("$retick" diff "$folder/native.rtk" "$folder/$1.rtk")
    status=$?
    echo "$report"
    [ "$status" = 0 ] && echo "$report" | grep -q '^They agree on all' || return
    for difference in $(differences_of "$1"); do
        if ! echo "$report" | grep -x -A2 "  ${difference%=*}" | grep -q ": ${difference#*=}"; then
            echo "It does not name $difference."
            return 1
        fi
    done
}

record() {
    attempt "$1" recording "$here/run.sh" "$1" match record "$(mode_for "$1" round-up)" "$folder/$1.rtk"
}

check_build() {
    build=$1
    shift
    attempt "$build" verifying "$here/run.sh" "$build" match verify "$(mode_for "$build" flush)" "$@" &&
        attempt "$build" 'retick verify' "$retick" verify "$folder/$build.rtk" &&
        { [ "$build" = native ] || attempt "$build" 'retick diff' diff_agrees "$build"; } &&
        printf 'ok      %-11s verifies %s recordings  %s\n' "$build" $# "$(differences_of "$build" | xargs)" |
        sed 's/ *$//' >"$folder/$build.verdict"
}

"$retick" sim --clients 6 --ticks 660 --rtt 150 --jitter 20 --loss 5 --record "$folder/sim" >"$folder/sim.log" ||
    { echo "retick sim failed: see $folder/sim.log" && exit 1; }
for build in native "$@"; do
    record "$build" &
done
wait
for build in native "$@"; do
    check_build "$build" "$folder/sim/server.rtk" "$folder"/*.rtk &
done
wait

passed=0
for build in native "$@"; do
    cat "$folder/$build.verdict"
    ! head -n 1 "$folder/$build.verdict" | grep -q '^ok' || passed=$((passed + 1))
done
failed=$(($# + 1 - passed))
echo "$passed passed, $failed failed"
[ "$failed" = 0 ]
