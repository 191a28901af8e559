#pragma once

#include <stddef.h>
#include <stdint.h>

/* It counts this thread's processor time, so that other work on the machine shows as little as it can. */
typedef struct {
    uint64_t start_ns;
} Stopwatch;

Stopwatch stopwatch_start(void);
double stopwatch_us(Stopwatch watch);

/* Sorts them. */
double median(double* values, size_t count);
