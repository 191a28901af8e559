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
windows-*) exec "$(dirname "$0")/wine.sh" "$root" "$program.exe" "$@" ;;
*) set -- "$program" "$@" ;;
esac
exec timeout 600 "$@"
