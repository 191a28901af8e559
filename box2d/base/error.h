#pragma once

#include <retick/base.h>

/* To mingw's gcc, "printf" means Microsoft's, which has no %zu. _GNU_SOURCE gives us the standard one. */
#if defined(__MINGW32__) && !defined(__clang__)
#define C_PRINTF gnu_printf
#else
#define C_PRINTF printf
#endif

__attribute__((format(C_PRINTF, 3, 4), cold)) void error_set(
    rtk_error* error, rtk_error_code code, const char* format, ...);

/* Puts the place, and a colon, in front of the cause. */
__attribute__((format(C_PRINTF, 2, 3), cold)) void error_locate(rtk_error* error, const char* format, ...);

/* The same as expressions that are false:  return valid || FAIL(error, ...); */
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_AT(...) (error_locate(__VA_ARGS__), false)

/* Replaces control characters and broken UTF-8, so that other people's text cannot forge a log line or drive a
 * terminal. Returns whether the text was fine as it was. */
bool text_make_printable(char* text);
