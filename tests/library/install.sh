#!/bin/sh
# Installs from a clone of this checkout's last commit, by make install and by the Debian package, and removes the clone.
# Then it uses each as a game's maker would. Everything stays in a scratch folder.
set -eu
. tests/library/checks.sh
checkout=$PWD
unset PREFIX DESTDIR PKG_CONFIG_PATH LD_LIBRARY_PATH

build_clone() {
    git clone -q "file://$checkout" clone
    make -C clone BUILD=build install PREFIX="$scratch/first place"
}

stages_and_uninstalls() {
    make -C clone BUILD=build install DESTDIR="$scratch/stage" PREFIX=/opt/games
    grep -rIl -e "$scratch" -e /opt/games stage | is_empty
    touch stage/opt/games/lib/retick/mine.so
    make -C clone BUILD=build uninstall DESTDIR="$scratch/stage" PREFIX=/opt/games
    [ "$(find stage ! -type d)" = stage/opt/games/lib/retick/mine.so ]
}

makes_package() {
    make -C clone BUILD=build deb
    mv clone/build/retick_*.deb retick.deb
    lintian --fail-on error,warning retick.deb
    dpkg-deb --field retick.deb Depends | grep libsodium | grep libuv
    dpkg-deb --field retick.deb Depends | grep -iE 'libstdc|sdl|cmocka' | is_empty
    apt-get install --simulate --no-install-recommends ./retick.deb
}

# The private root is told of this machine's packages, whose libraries the programs will in fact load.
private_dpkg() {
    PATH=$PATH:/usr/sbin:/sbin dpkg --root="$scratch/root" --log="$scratch/dpkg.log" --force-not-root \
        --force-script-chrootless --no-triggers "$@"
}

installs_package() {
    mkdir -p root/var/lib/dpkg/info root/var/lib/dpkg/updates
    cp /var/lib/dpkg/status root/var/lib/dpkg
    cp /var/lib/dpkg/info/format root/var/lib/dpkg/info
    private_dpkg --install retick.deb
    dpkg-query --admindir=root/var/lib/dpkg --show --showformat='${Conffiles}' retick | grep /etc/retick/retickd.conf
    grep '^ExecStart=/usr/bin/retickd ' root/lib/systemd/system/retickd.service
    [ ! -e root/etc/systemd ]
    root/usr/bin/retickd --config root/etc/retick/retickd.conf --check
}

purges_package() {
    private_dpkg --purge retick
    find root -path root/var -prune -o ! -type d -print | is_empty
}

has_documents() {
    cd "$prefix/share/doc/retick"
    for holder in 'Erin Catto' 'Lee Salzman' 'Yann Collet' 'Frank Denis'; do
        grep "$holder" third-party-notices.txt
    done
    for page in README.md docs/*.md docs/*/*.md; do
        grep -o '\]([^)#]*' "$page" | cut -c3- | grep -v '^http' | while read -r link; do
            [ -e "$(dirname "$page")/$link" ] || echo "$page links to $link"
        done
    done | is_empty
}

runs_bundled_games() {
    for module in "$prefix"/lib/retick/*.so; do
        "$prefix/bin/retick" sim --game "$(basename "$module" .so)" --clients 2 --ticks 120
    done
}

starts_game() {
    "$prefix/bin/retick" new sumo
    make -C sumo all test
    cmake -S sumo -B sumo/build
    cmake --build sumo/build
    "$prefix/bin/retick" synctest --game sumo/build/sumo.so --scene sumo/scene.json
}

# is_linked PROGRAM static|shared
is_linked() {
    if [ "$2" = static ]; then
        ldd "$1" | grep libretick | is_empty
    else
        ldd "$1" | grep libretick | grep -F "$prefix"
    fi
}

# by_pkg_config PACKAGE static|shared
by_pkg_config() {
    flags=$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs "$1")
    eval "cc -o $1 ../outside/player*.c sumo/game.c $flags -lm -Wl,-rpath,\"\$prefix/lib\""
    is_linked "$1" "$2"
    "./$1" "$address" exact 60
}

# by_cmake TARGET static|shared
by_cmake() {
    cmake -S ../outside -B "cmake-$1" -DCMAKE_PREFIX_PATH="$prefix" -DLIBRARY="retick::$1" -DRULES="$PWD/sumo/game.c"
    cmake --build "cmake-$1" --verbose | grep -e -ffp-contract=off
    is_linked "cmake-$1/player" "$2"
    "cmake-$1/player" "$address" exact 60
}

use() {
    prefix=$2
    mkdir "$scratch/$1" && cd "$scratch/$1"
    check "$1: the manual and the notices are whole" has_documents
    check "$1: the bundled games run" runs_bundled_games
    check "$1: a new game builds and passes its test" starts_game
    start_daemon "$prefix/bin/retickd" --game sumo/sumo.so --scene sumo/scene.json --bots 3
    check "$1: the daemon serves it" "$prefix/bin/retick" bots "$address" --game sumo/sumo.so --count 2 --seconds 3
    for package in retick retick-host; do
        check "$1: pkg-config $package" by_pkg_config $package shared
        check "$1: pkg-config $package-static" by_pkg_config $package-static static
    done
    for target in retick:shared static:static host:shared host-static:static; do
        check "$1: CMake retick::${target%:*}" by_cmake "${target%:*}" "${target#*:}"
    done
    stop_daemon
    cd "$scratch"
}

mkdir "$scratch/outside"
cp tests/library/player* "$scratch/outside"
cat >"$scratch/outside/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.16)
project(outside C)
find_package(retick 99 QUIET)
if(retick_FOUND)
    message(FATAL_ERROR "It passed for a later version")
endif()
find_package(retick REQUIRED)
find_package(retick ${retick_VERSION} EXACT REQUIRED)
add_executable(player player.c player_main.c ${RULES})
target_link_libraries(player ${LIBRARY})
END

cd "$scratch"
echo "Building a clone, which takes a few minutes"
check "make install, from a clone" build_clone
[ "$failed" = 0 ] || finish
check "DESTDIR and make uninstall" stages_and_uninstalls
check "make deb" makes_package
rm -rf clone
mv "first place" "moved prefix"
check "the package installs, and starts nothing" installs_package
use installed "$scratch/moved prefix"
use packaged "$scratch/root/usr"
check "purging the package leaves nothing" purges_package
finish
