#!/bin/sh
# Unpacks Box2D and ENet into DIR/box2d and DIR/enet. Debian has no static build of either, so they come from its
# source packages, unless BOX2D_TARBALL and ENET_TARBALL name archives of your own.
set -eu

box2d_sha256=d6b4650ff897ee1ead27cf77a5933ea197cbeef6705638dd181adc2e816b23c2
mkdir -p "$1"
dir=$(cd "$1" && pwd)

# apt gets a private folder and source list, so the system's own set-up is left alone.
download() {
    apt=$dir/apt
    set -- -qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$apt/parts" -o "Dir::State::lists=$apt/lists" \
        -o "Dir::Cache=$apt/cache" -o "APT::Sandbox::User=$(id -un)"
    rm -rf "$apt"
    mkdir -p "$apt/parts" "$apt/lists/partial" "$apt/cache"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list; do
        [ ! -f "$list" ] || sed -n 's/^deb[[:space:]]/deb-src /p' "$list" >>"$apt/parts/all.list"
    done
    for list in /etc/apt/sources.list.d/*.sources; do
        [ ! -f "$list" ] || sed 's/^Types:.*/Types: deb-src/' "$list" >"$apt/parts/${list##*/}"
    done
    # Third-party repositories often have no sources, which does not matter here.
    apt-get "$@" update >"$apt/log" 2>&1 || true
    if ! (cd "$dir" && apt-get "$@" source --download-only box2d enet >>"$apt/log" 2>&1); then
        cat "$apt/log" >&2
        echo "Could not download the sources. Set BOX2D_TARBALL and ENET_TARBALL to archives of your own." >&2
        exit 1
    fi
    rm -rf "$apt"
}

unpack() {
    rm -rf "${dir:?}/$1"
    mkdir "$dir/$1"
    tar -xf "$2" -C "$dir/$1" --strip-components=1 --no-same-owner
}

if [ -z "${BOX2D_TARBALL:-}" ] || [ -z "${ENET_TARBALL:-}" ]; then
    echo "Downloading Debian's source packages of Box2D and ENet"
    download
fi
box2d=${BOX2D_TARBALL:-$(ls "$dir"/box2d_*.orig.tar.*)}
if ! echo "$box2d_sha256  $box2d" | sha256sum --check --status; then
    echo "$box2d is not Box2D 2.4.1 (SHA-256 $box2d_sha256), and results depend on the exact version." >&2
    exit 1
fi
unpack box2d "$box2d"
unpack enet "${ENET_TARBALL:-$(ls "$dir"/enet_*.orig.tar.*)}"
touch "$dir/enet"
