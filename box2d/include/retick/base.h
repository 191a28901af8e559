/* What every retick header shares: errors and vectors. */
#ifndef RETICK_BASE_H
#define RETICK_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RTK_VERSION "0.1.0"

#ifdef __cplusplus
#define RTK_API extern "C" __attribute__((visibility("default")))
#else
#define RTK_API extern __attribute__((visibility("default")))
#endif

#define RTK_PI 3.14159265358979f

typedef struct rtk_vec2 {
    float x, y;
} rtk_vec2;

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

/* Wherever a function takes one to fill in, NULL is allowed. */
typedef struct rtk_error {
    rtk_error_code code;
    char message[508];
} rtk_error;

/* Is given one line of printable UTF-8 with no newline, which lasts until it returns. It is called from within a call
 * of yours, on that thread, and must not call the client or host that is logging. */
typedef void rtk_log_function(void* context, const char* line);

#endif
