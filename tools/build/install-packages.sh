#!/bin/sh
# Installs whichever of the named Debian packages are missing. "a|b" is satisfied by either name.
set -eu

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so make sure that these are installed under their local names: $*" >&2
    exit 0
fi

is_installed() { dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed'; }

missing=
for wanted in "$@"; do
    is_installed "${wanted%|*}" || is_installed "${wanted#*|}" || missing="$missing $wanted"
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
echo "Installing missing packages${sudo:+ with sudo}:$missing"
if [ -n "$sudo" ] && ! command -v sudo >/dev/null; then
    echo "There is no sudo here. As root, run: apt-get install$(echo "$missing" | sed 's/|[^ ]*//g')" >&2
    exit 1
fi
$sudo apt-get update -qq || echo "Some package lists could not be refreshed; trying with what there is." >&2

names=
for wanted in $missing; do
    if apt-cache show "${wanted%|*}" 2>/dev/null | grep -q .; then
        names="$names ${wanted%|*}"
    else
        names="$names ${wanted#*|}"
    fi
done
# shellcheck disable=SC2086 # the names are a list
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $names >/dev/null
