#!/bin/sh
# Removes what install.sh put under $DESTDIR$PREFIX.
set -eu
. tools/package/destination.sh

if [ ! -f "$manifest" ]; then
    echo "make install has put no retick in $root. Give the PREFIX and DESTDIR that it was given." >&2
    exit 2
fi
remove_installed
refresh_loader
echo "Removed retick from $root"
