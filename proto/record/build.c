#include "proto/record/build.h"

#ifndef RTK_REVISION
#define RTK_REVISION "unknown"
#endif

#define TEXT_OF(token) #token
#define VERSION_OF(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

#if defined(__clang__)
#define COMPILER "clang " VERSION_OF(__clang_major__, __clang_minor__, __clang_patchlevel__)
#else
#define COMPILER "gcc " VERSION_OF(__GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__)
#endif

#if defined(__x86_64__)
#define PROCESSOR "x86_64"
#elif defined(__aarch64__)
#define PROCESSOR "aarch64"
#elif defined(__wasm__)
#define PROCESSOR "wasm"
#else
#define PROCESSOR "unknown"
#endif

#if defined(_WIN32)
#define SYSTEM "windows"
#elif defined(__EMSCRIPTEN__)
#define SYSTEM "emscripten"
#elif defined(__linux__)
#define SYSTEM "linux"
#else
#define SYSTEM "unknown"
#endif

#ifdef __OPTIMIZE__
#define OPTIMIZED "yes"
#else
#define OPTIMIZED "no"
#endif

const char BUILD_REVISION[] = RTK_REVISION, BUILD_COMPILER[] = COMPILER, BUILD_PLATFORM[] = PROCESSOR "-" SYSTEM,
           BUILD_OPTIMIZED[] = OPTIMIZED;
