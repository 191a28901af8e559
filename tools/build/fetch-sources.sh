#!/bin/sh
# fetch-sources.sh DIR NAME...: unpacks each of Debian's source packages into DIR/NAME, for libraries of which it has
# no build that suits. A variable such as BOX2D_TARBALL or MSGPACK_C_TARBALL names an archive of your own instead.
set -eu

box2d_sha256=d6b4650ff897ee1ead27cf77a5933ea197cbeef6705638dd181adc2e816b23c2
mkdir -p "$1"
dir=$(cd "$1" && pwd)
shift

variable_for() { echo "$1_TARBALL" | tr 'a-z-' 'A-Z_'; }
own_archive() { printenv "$(variable_for "$1")" || true; }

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
    # shellcheck disable=SC2086 # the names are a list
    if ! (cd "$dir" && apt-get "$@" source --download-only $wanted >>"$apt/log" 2>&1); then
        cat "$apt/log" >&2
        echo "Could not download the sources. Name archives of your own in:$variables" >&2
        exit 1
    fi
    rm -rf "$apt"
}

unpack() {
    rm -rf "${dir:?}/$1"
    mkdir "$dir/$1"
    tar -xf "$2" -C "$dir/$1" --strip-components=1 --no-same-owner
}

wanted=
variables=
for name in "$@"; do
    [ -z "$(own_archive "$name")" ] || continue
    wanted="$wanted $name"
    variables="$variables $(variable_for "$name")"
done
if [ -n "$wanted" ]; then
    echo "Downloading Debian's source packages:$wanted"
    download
fi

for name in "$@"; do
    archive=$(own_archive "$name")
    [ -n "$archive" ] || archive=$(printf '%s\n' "$dir/$name"_*.orig.tar.?z | sort -V | tail -n 1)
    if [ "$name" = box2d ] && ! echo "$box2d_sha256  $archive" | sha256sum --check --status; then
        echo "$archive is not Box2D 2.4.1 (SHA-256 $box2d_sha256), and results depend on the exact version." >&2
        exit 1
    fi
    unpack "$name" "$archive"
    touch "$dir/$name"
done
