#!/bin/sh
# notices.sh [--heading TEXT | NAME=FILE | MODULE]...: prints third-party licence notices. One for a pkg-config module
# is the copyright file of the Debian package that it came in.
set -eu

notice() {
    printf '\n-------- %s --------\n\n' "$1"
    cat "$2"
}

notice_of_module() {
    if command -v dpkg-query >/dev/null; then
        package=$(dpkg-query --search "$(pkg-config --variable=pcfiledir "$1")/$1.pc")
        notice "$1 $(pkg-config --modversion "$1")" "/usr/share/doc/${package%%:*}/copyright"
    else
        echo "This is not Debian, so the notices lack that of $1. Add it before you distribute this build." >&2
        echo "This build's system did not provide its notice." | notice "$1" -
    fi
}

echo "retick is built on the works below. Each notice is its own, or that of its Debian package."
while [ $# -gt 0 ]; do
    case $1 in
    --heading) shift && printf '\n\n======== %s ========\n' "$1" ;;
    *=*) notice "${1%%=*}" "${1#*=}" ;;
    *) notice_of_module "$1" ;;
    esac
    shift
done
