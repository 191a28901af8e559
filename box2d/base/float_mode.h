/* A host game may have turned on flush-to-zero or changed the rounding, and either would change our results.
 * STANDARD_FLOAT_MODE sets the IEEE defaults until the end of the enclosing block. */
#pragma once

#include <stdint.h>

#if defined(__SSE2__)
typedef uint32_t FloatMode;
#define FLOAT_MODE_READ "stmxcsr %0" : "=m"
#define FLOAT_MODE_WRITE "ldmxcsr %0" : : "m"
enum { FLOAT_MODE_CONTROLS = 0xFFC0, FLOAT_MODE_DEFAULT = 0x1F80 };
#elif defined(__aarch64__)
typedef uint64_t FloatMode;
#define FLOAT_MODE_READ "mrs %0, fpcr" : "=r"
#define FLOAT_MODE_WRITE "msr fpcr, %0" : : "r"
enum { FLOAT_MODE_CONTROLS = 0x07FFFFFF, FLOAT_MODE_DEFAULT = 0 };
#elif !defined(__wasm__)
#error "retick needs SSE2, AArch64 or WebAssembly floating point"
#endif

#ifdef __wasm__
#define STANDARD_FLOAT_MODE (void)0
#else
static inline FloatMode float_mode_enter(void)
{
    FloatMode host = 0, standard = FLOAT_MODE_DEFAULT;
    __asm__ volatile(FLOAT_MODE_READ(host));
    if ((host & FLOAT_MODE_CONTROLS) != standard)
        __asm__ volatile(FLOAT_MODE_WRITE(standard) : "memory");
    return host;
}

static inline void float_mode_leave(const FloatMode* host)
{
    if ((*host & FLOAT_MODE_CONTROLS) != FLOAT_MODE_DEFAULT)
        __asm__ volatile(FLOAT_MODE_WRITE(*host) : "memory");
}

#define STANDARD_FLOAT_MODE                                                                                            \
    __attribute__((cleanup(float_mode_leave), unused)) const FloatMode host_float_mode = float_mode_enter()
#endif
