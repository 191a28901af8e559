#!/bin/sh
# windows.sh BUILD: checks the Windows SDK, and plays with it under wine on the Linux daemon.
set -eu
. tests/library/checks.sh
checkout=$PWD
build=$(cd "$1" && pwd)
sdk=$build/windows
recording='año-матч-試合.rtk'

wine() { "$checkout/tests/platforms/wine.sh" "$build" "$@"; }
describe_dll() { x86_64-w64-mingw32-objdump -p "$sdk/bin/retick.dll"; }

needs_only_windows() {
    describe_dll | grep -i 'DLL Name: kernel32'
    describe_dll | grep 'DLL Name' | grep -viE ' (kernel32|msvcrt|ws2_32|advapi32)\.dll' | is_empty
}

exports_the_api() {
    grep -ho '^RTK_API [^(]*(' "$sdk"/include/retick/*.h | sed 's/.*[ *]\(.*\)(/\1/' | sort >declared
    describe_dll | sed -n '/Name Pointer. Table/,/^$/s/.*[0-9]\] *//p' | sort >exported
    grep rtk_client_open exported
    diff declared exported
}

links_as_msvc_would() {
    clang --target=x86_64-pc-windows-msvc -ffreestanding -O1 -Wall -Wextra -Werror -I"$sdk/include" \
        -c "$checkout/tests/library/microsoft_abi.c" -o abi.obj
    lld-link /nodefaultlib /subsystem:console /entry:start /out:abi.exe abi.obj "$sdk/lib/retick.lib"
    status=0
    wine abi.exe || status=$?
    [ "$status" = 42 ]
}

builds_with_cmake() {
    mkdir project
    cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.16)
project(player C)
find_package(retick REQUIRED)
add_executable(player "$checkout/tests/library/player.c" "$checkout/tests/library/player_main.c"
    "$checkout/tools/starter/game.c")
target_link_libraries(player retick::retick)
END
    cmake -S project -B project/build -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc \
        -DCMAKE_PREFIX_PATH="$sdk"
    cmake --build project/build
}

# Other clients give it something to guess wrong. Its recording is then held against the server's.
plays() {
    rm -f "$recording"
    "$build/bin/retick" bots "$address" --count 2 --seconds 10 &
    wine player.exe "$address" "$1" 600 record >played || { cat played && false; }
    wait $!
    grep 'with [1-9][0-9]* rollbacks and 0 hash mismatches' played
    "$build/bin/retick" diff "$recording" "$(printf '%s\n' data/*.rtk | tail -n 1)"
    [ "$1" = thin ] || "$build/bin/retick" verify "$recording"
}

hears_nothing() { wine player.exe "$address" thin 1 | grep 'no answer from'; }

cd "$scratch"
cp "$sdk/bin/retick.dll" "$build/platforms/dll/player.exe" "$build/platforms/dll/sockets.exe" .
check "the DLL needs only Windows' own" needs_only_windows
check "it exports what the headers declare, and no more" exports_the_api
check "a program in Microsoft's ABI links and calls it" links_as_msvc_would
check "a CMake project finds it" builds_with_cmake
check "sockets behave as on Linux" wine sockets.exe
start_daemon "$build/bin/retickd" --bots 6
check "a thin client plays with no hash mismatch" plays thin
check "an exact client plays with no hash mismatch" plays exact
stop_daemon
check "a client says when the server is gone" hears_nothing
finish
