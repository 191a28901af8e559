#!/bin/sh
# fetch-promtool.sh DIR: puts Prometheus's promtool in DIR. To install Debian's package would start a server.
set -eu
mkdir -p "$1"
if found=$(command -v promtool); then
    ln -sf "$found" "$1/promtool"
    exit 0
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
echo "Downloading Debian's promtool"
mkdir -p "$work/lists/partial" "$work/cache"
apt() { apt-get -qq -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)" "$@"; }
apt update 2>/dev/null || true
# Debian 13 gave it a package of its own.
(cd "$work" && { apt download promtool 2>/dev/null || apt download prometheus; })
dpkg-deb --fsys-tarfile "$work"/*.deb | tar -x -m -C "$1" --strip-components=3 --no-same-owner ./usr/bin/promtool
