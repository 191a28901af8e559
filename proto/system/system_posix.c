#include "proto/system/system.h"

#include <time.h>

uint64_t monotonic_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

FILE* file_create(const char* path)
{
    return fopen(path, "wbe");
}
