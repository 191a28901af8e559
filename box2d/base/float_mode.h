/* A host game may have turned on flush-to-zero or changed the rounding, and either would change our results.
 * STANDARD_FLOAT_MODE sets the IEEE defaults until the end of the enclosing block. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if defined(__SSE2__)
/* We do no arithmetic on the x87 unit, but strtod takes its rounding from there, as do mingw's sqrtf and rint. */
typedef struct {
    uint32_t sse;
    uint16_t x87;
} FloatMode;

enum { SSE_CONTROLS = 0xFFC0, SSE_DEFAULT = 0x1F80, X87_ROUNDING = 0x0C00 };

static inline FloatMode float_mode_read(void)
{
    uint32_t sse = 0;
    uint16_t x87 = 0;
    __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(sse), "=m"(x87));
    return (FloatMode) { sse, x87 };
}

static inline void float_mode_write(FloatMode mode)
{
    __asm__ volatile("ldmxcsr %0; fldcw %1" : : "m"(mode.sse), "m"(mode.x87) : "memory");
}

static inline bool float_mode_is_standard(FloatMode mode)
{
    return (mode.sse & SSE_CONTROLS) == SSE_DEFAULT && (mode.x87 & X87_ROUNDING) == 0;
}

static inline FloatMode float_mode_made_standard(FloatMode mode)
{
    return (FloatMode) { SSE_DEFAULT, (uint16_t)(mode.x87 & ~X87_ROUNDING) };
}
#elif defined(__aarch64__)
typedef uint64_t FloatMode;

enum { FPCR_CONTROLS = 0x07FFFFFF };

static inline FloatMode float_mode_read(void)
{
    FloatMode mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void float_mode_write(FloatMode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

static inline bool float_mode_is_standard(FloatMode mode)
{
    return (mode & FPCR_CONTROLS) == 0;
}

static inline FloatMode float_mode_made_standard(FloatMode mode)
{
    return mode & ~(FloatMode)FPCR_CONTROLS;
}
#elif !defined(__wasm__)
#error "retick needs SSE2, AArch64 or WebAssembly floating point"
#endif

#ifdef __wasm__
#define STANDARD_FLOAT_MODE (void)0
#define FINISHED(value) (value)
#else
static inline FloatMode float_mode_enter(void)
{
    FloatMode host = float_mode_read();
    if (!float_mode_is_standard(host))
        float_mode_write(float_mode_made_standard(host));
    return host;
}

static inline void float_mode_leave(const FloatMode* host)
{
    if (!float_mode_is_standard(*host))
        float_mode_write(*host);
}

#define STANDARD_FLOAT_MODE                                                                                            \
    __attribute__((cleanup(float_mode_leave), unused)) const FloatMode host_float_mode = float_mode_enter()

/* For a result of up to four floats that such a block returns. Compilers do not know that arithmetic depends on the
 * mode, and put off what only a register waits for until the host's is back. */
#define FINISHED(value)                                                                                                \
    __extension__({                                                                                                    \
        __typeof__(value) finished = (value);                                                                          \
        __asm__ volatile("" : "+m"(finished));                                                                         \
        finished;                                                                                                      \
    })
#endif
