#!/bin/sh
# wine.sh BUILD PROGRAM [ARGUMENT...]: runs a Windows program. BUILD is the build folder's absolute path.
set -eu

# A prefix of our own leaves the user's alone. The overrides stop it from offering downloads and adding menus.
export WINEPREFIX="$1/platforms/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
shift
# shellcheck disable=SC2016 # the test has to run under the lock
flock --close "$WINEPREFIX.lock" sh -c '[ -d "$WINEPREFIX" ] || wineboot --init >/dev/null 2>&1'
exec timeout 600 wine "$@"
