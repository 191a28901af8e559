#include "tools/bench/survey.h"

#include "box2d/world/world.h"

#include <math.h>

void play_ticks(const BenchScene* scene, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        bench_scene_tick(scene, NO_ID);
}

uint32_t count_bodies(const rtk_world* world)
{
    uint32_t count = 0;
    FOR_EACH_LIVE (id, &world->tables[BODIES])
        count++;
    return count;
}

static double clock_cost_us(void)
{
    static double cost_us;
    double laps[101];
    if (cost_us == 0) {
        for (size_t i = 0; i < COUNT_OF(laps); i++)
            laps[i] = stopwatch_us(stopwatch_start());
        cost_us = median(laps, COUNT_OF(laps));
    }
    return cost_us;
}

double lap_us(Stopwatch watch)
{
    double elapsed_us = stopwatch_us(watch);
    return fmax(elapsed_us - clock_cost_us(), 0.001);
}

Summary summarise(Samples* samples)
{
    Summary summary = { (double)NAN, (double)NAN, (double)NAN, (double)NAN };
    if (samples->count > 0) {
        summary = (Summary) { .median = median(samples->items, samples->count) };
        FOR_EACH (sample, *samples)
            summary.total += *sample;
        summary.mean = summary.total / samples->count;
        summary.worst = samples->items[samples->count - 1];
    }
    ARRAY_FREE(*samples);
    return summary;
}
