#include "tests/platforms/golden/host_mode.h"

#include "box2d/base/bytes.h"

#include <fenv.h>

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

static void flush_denormals(void)
{
#if defined(__SSE2__)
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#elif defined(__aarch64__)
    const uint64_t fz_bit = 1 << 24;
    __asm__ volatile("msr fpcr, %0" : : "r"(fz_bit));
#endif
}

bool host_mode_set(const char* name)
{
    if (strcmp(name, "flush") == 0)
        flush_denormals();
#ifdef FE_UPWARD
    if (strcmp(name, "round-up") == 0)
        (void)fesetround(FE_UPWARD);
#endif
    return strcmp(host_mode_in_effect(), name) == 0;
}

const char* host_mode_in_effect(void)
{
    volatile float denormal = 1e-40f, one = 1;
    float doubled = denormal + denormal;
    if (load_u32(&doubled) == 0)
        return "flush";
    return one + 0x1p-30f > 1 ? "round-up" : "default";
}
