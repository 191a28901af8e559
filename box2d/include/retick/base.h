/* What every retick header shares: errors, vectors, logging and memory. */
#ifndef RETICK_BASE_H
#define RETICK_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of these headers. */
#define RTK_VERSION "0.1.0"

#ifdef __cplusplus
#define RTK_EXTERN extern "C"
#define RTK_STATIC_ASSERT static_assert
#else
#define RTK_EXTERN extern
#define RTK_STATIC_ASSERT _Static_assert
#endif

#ifdef _WIN32
#define RTK_EXPORT RTK_EXTERN __declspec(dllexport)
#else
#define RTK_EXPORT RTK_EXTERN __attribute__((visibility("default")))
#endif

/* On Windows retick is a DLL, unless RTK_STATIC_LIBRARY says that its sources are compiled into the program. */
#if !defined(_WIN32) || defined(RTK_BUILDING_DLL)
#define RTK_API RTK_EXPORT
#elif defined(RTK_STATIC_LIBRARY)
#define RTK_API RTK_EXTERN
#else
#define RTK_API RTK_EXTERN __declspec(dllimport)
#endif

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(_M_FP_FAST)     \
    || defined(_M_FP_CONTRACT) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)                              \
    || (defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ == 2)
#define RTK_HAS_EXACT_FLOATS 0
#else
#define RTK_HAS_EXACT_FLOATS 1
#endif

/* Game code must round alike on every machine; code that only draws need not. So this is checked by RTK_EXPORT_GAME,
 * and in each file that is compiled with RTK_GAME_CODE defined, as the retick-game package does. */
#define RTK_REQUIRE_EXACT_FLOATS                                                                                       \
    RTK_STATIC_ASSERT(RTK_HAS_EXACT_FLOATS,                                                                            \
        "game code would desync: compile it without -ffast-math or its parts, -Ofast, /fp:fast, /fp:contract or x87")

#ifdef RTK_GAME_CODE
RTK_REQUIRE_EXACT_FLOATS;
#endif

#define RTK_PI 3.14159265358979f

/* A point, a direction or a size. y is up. */
typedef struct rtk_vec2 {
    float x, y;
} rtk_vec2;

/* What kind of thing went wrong. The message that comes with it names the cause and the place. */
typedef enum rtk_error_code {
    RTK_OK,
    RTK_ERROR_ARGUMENT, /* a value is missing, not finite or out of range */
    RTK_ERROR_HANDLE, /* a handle is null, or what it named is gone */
    RTK_ERROR_GEOMETRY, /* a shape is degenerate or not convex */
    RTK_ERROR_LIMIT, /* a documented limit was reached */
    RTK_ERROR_STATE, /* the call is not possible now */
    RTK_ERROR_FORMAT, /* a file, snapshot or message is malformed */
    RTK_ERROR_VERSION, /* the two sides were built from incompatible versions */
    RTK_ERROR_REFUSED, /* the server said no */
    RTK_ERROR_NETWORK, /* the other end is unreachable or went away */
    RTK_ERROR_SYSTEM, /* the operating system said no */
    RTK_ENDED /* the game ended the match */
} rtk_error_code;

/* Wherever a function takes one to fill in, NULL is allowed, and it is written only on failure. The message is one line
 * of printable UTF-8. */
typedef struct rtk_error {
    rtk_error_code code;
    char message[508];
} rtk_error;

/* Is given one line of printable UTF-8 with no newline, which lasts until it returns. It is called from within a call
 * of yours, on that thread, and must not call the client or host that is logging. */
typedef void rtk_log_function(void* context, const char* line);

/* Both are called on whichever threads use retick, and on the one that writes a host's recording. */
typedef struct rtk_allocator {
    void* context;
    /* The size is never 0, and the memory must be aligned as malloc's is. If it returns NULL, retick prints a line to
     * stderr and calls abort, since neither Box2D nor a tick that is half run can fail. */
    void* (*allocate)(void* context, size_t size);
    void (*release)(void* context, void* memory); /* never given NULL */
} rtk_allocator;

/* For the whole process: all that retick and its Box2D, ENet and zstd allocate. It is copied, and NULL goes back to
 * malloc. Call it while no other thread uses retick. It fails while any world, client or host is open.
 *
 * These still use malloc: the C library, for files, sorting and looking up names; msgpack-c, for 8 KB at a time while
 * it reads a message; and in a host jansson, Expat and zlib, for scenes and tokens. */
RTK_API bool rtk_set_allocator(const rtk_allocator* allocator, rtk_error* error);

#endif
