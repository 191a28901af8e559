#!/bin/sh
# install.sh BUILD PROGRAM...: installs under $DESTDIR$PREFIX. No installed file names that place, so it can be moved.
set -eu
. tools/package/destination.sh
umask 022
build=$1
shift
docs=share/doc/retick

# put MODE FROM TO
put() {
    echo "$3" >>"$manifest"
    install -D -m "$1" "$2" "$root/$3"
}

# put_folder FROM TO
put_folder() {
    find -L "$1" -type f -printf '%P\n' | sort | while IFS= read -r file; do
        put 644 "$1/$file" "$2/$file"
    done
}

put_library() {
    put 644 "$build/lib/$1.a" "lib/$1.a"
    name=$1.so
    while [ -L "$build/lib/$name" ]; do
        echo "lib/$name" >>"$manifest"
        target=$(readlink "$build/lib/$name")
        ln -sf "$target" "$root/lib/$name"
        name=$target
    done
    put 644 "$build/lib/$name" "lib/$name"
}

# A link to a header follows it, and one to a source that is not installed becomes plain text.
mend_links() {
    sed -i -E 's,(\]\((\.\./)*)[a-z0-9]+/include/retick,\1../../../include/retick,g' "$1"
    grep -oE '\]\((\.\./)*(box2d|proto|server|client|tools|tests)/[^)#]*' "$1" | cut -c3- | while IFS= read -r link; do
        [ -e "${1%/*}/$link" ] || sed -i -E "s,\[([^][]*)\]\($link(#[^)]*)?\),\1,g" "$1"
    done
}

# The examples keep their places beside the manual.
put_manual() {
    for file in README.md CHANGELOG.md LICENSE; do
        put 644 $file $docs/$file
    done
    put 644 "$build/third-party-notices.txt" $docs/third-party-notices.txt
    for folder in docs tools/games tools/scenes tools/deploy; do
        put_folder $folder $docs/$folder
    done
    grep "^$docs/.*\.md\$" "$manifest" | while IFS= read -r page; do
        mend_links "$root/$page"
    done
}

if ! mkdir -p "${manifest%/*}" || [ ! -w "${manifest%/*}" ]; then
    echo "Cannot write to $root. Use sudo, or a PREFIX of your own such as $HOME/.local." >&2
    exit 2
fi
# An earlier version may have had files that this one has not.
[ ! -f "$manifest" ] || remove_installed
mkdir -p "${manifest%/*}"

for program in "$@"; do
    put 755 "$program" "bin/${program##*/}"
done
for folder in include/retick lib/retick lib/pkgconfig lib/cmake/retick; do
    put_folder "$build/$folder" $folder
done
put_library libretick
put_library libretick-host
put_manual
refresh_loader
echo "Installed retick in $root"
