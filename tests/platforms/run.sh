#!/bin/sh
# run.sh BUILD_NAME PROGRAM [ARGUMENT...]: runs a portable program of one build, such as "native" or "wasm-O3".
set -eu

if [ $# -lt 2 ]; then
    echo "usage: $0 BUILD_NAME PROGRAM [ARGUMENT...]" >&2
    exit 2
fi
root=$(cd "${BUILD:-build}" && pwd)
name=$1
program=$root/platforms/$name/portable/$2
[ "$name" != native ] || program=$root/portable/$2
shift 2

case $name in
aarch64-*) set -- qemu-aarch64 "$program" "$@" ;;
wasm-*) set -- node "$program.js" "$@" ;;
windows-*)
    # A prefix of our own leaves the user's alone. The overrides stop it from offering downloads and adding menus.
    export WINEPREFIX="$root/platforms/wine" WINEDEBUG=-all
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
    # shellcheck disable=SC2016 # the test has to run under the lock
    flock --close "$WINEPREFIX.lock" sh -c '[ -d "$WINEPREFIX" ] || wineboot --init >/dev/null 2>&1'
    set -- wine "$program.exe" "$@"
    ;;
*) set -- "$program" "$@" ;;
esac
exec timeout 600 "$@"
