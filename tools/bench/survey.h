/* A survey measures the same things at a usual size and at ten times it, to show what grows faster than its work. */
#pragma once

#include "box2d/base/error.h"
#include "box2d/base/memory.h"
#include "tools/bench/reference_scenes.h"
#include "tools/bench/timing.h"

enum { MAX_FIGURES = 32 };

/* A value that could not be measured is NAN. */
typedef struct {
    const char* name;
    double value;
    const char* unit; /* NULL for microseconds */
    bool follows_size; /* its work does; otherwise it should cost the same at any size */
    const char* baseline_name; /* NULL if there is none; it ran in the same process */
    double baseline;
} Figure;

/* One run, at one size. */
typedef struct {
    uint32_t scale; /* times the usual size */
    bool is_quick;
    uint32_t size; /* that the scale came to */
    uint32_t figure_count;
    Figure figures[MAX_FIGURES];
} Sounding;

typedef struct {
    const char *name, *summary, *help;
    const char* size_unit;
    bool (*measure)(Sounding* sounding, rtk_error* error); /* it adds the same figures at any scale */
} Survey;

extern const Survey QUERY_SURVEY, CLIENT_SURVEY, JOIN_SURVEY, SPAWN_SURVEY, LOADING_SURVEY, RECORDING_SURVEY,
    ASLEEP_SURVEY, MEMORY_SURVEY;

#define ADD_FIGURE(sounding, ...) ((sounding)->figures[(sounding)->figure_count++] = (Figure) { .name = __VA_ARGS__ })

/* How often to repeat what is usually repeated so often. */
static inline uint32_t repeats(const Sounding* sounding, uint32_t usual)
{
    return sounding->is_quick ? (usual + 19) / 20 : usual;
}

void play_ticks(const BenchScene* scene, uint32_t count);
uint32_t count_bodies(const rtk_world* world);

/* As stopwatch_us, less what reading the clock costs, which is as much as some things that are timed. */
double lap_us(Stopwatch watch);

typedef ARRAY(double) Samples;

#define TIME_INTO(samples, ...)                                                                                        \
    do {                                                                                                               \
        Stopwatch timed_from = stopwatch_start();                                                                      \
        __VA_ARGS__;                                                                                                   \
        double timed_us = lap_us(timed_from);                                                                          \
        ARRAY_PUSH(samples) = timed_us;                                                                                \
    } while (0)

/* All are NAN if there are no samples. */
typedef struct {
    double median, mean, worst, total;
} Summary;

/* Frees them. */
Summary summarise(Samples* samples);
