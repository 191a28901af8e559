#include "box2d/base/error.h"
#include "box2d/step/solver.h"

#include <stdlib.h>
#include <string.h>

const Kernels* kernels_up_to(uint32_t lanes)
{
#ifdef __x86_64__
    if (lanes >= 16 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")
        && __builtin_cpu_supports("avx512vl"))
        return &KERNELS_16;
    if (lanes >= 8 && __builtin_cpu_supports("avx2"))
        return &KERNELS_8;
#endif
    (void)lanes;
    return &KERNELS_4;
}

const Kernels* kernels_from_environment(rtk_error* error)
{
    const char* cap = getenv("RETICK_LANES");
    if (!cap || !cap[0] || strcmp(cap, "16") == 0)
        return kernels_up_to(16);
    if (strcmp(cap, "8") == 0 || strcmp(cap, "4") == 0)
        return kernels_up_to((uint32_t)(cap[0] - '0'));
    error_set(error, RTK_ERROR_ARGUMENT, "RETICK_LANES is \"%.40s\", but must be 4, 8 or 16", cap);
    return NULL;
}
