#include "box2d/base/share.h"

#include "box2d/base/float_mode.h"

typedef struct {
    SharedWork* work;
    void* context;
    uint64_t count, parts;
} Job;

static void do_part(void* context, uint32_t part)
{
    STANDARD_FLOAT_MODE;
    const Job* job = context;
    job->work(job->context,
        (Share) { part, (uint32_t)(job->count * part / job->parts), (uint32_t)(job->count * (part + 1) / job->parts) });
}

void share_among(const rtk_threads* threads, uint32_t parts, uint32_t count, SharedWork* work, void* context)
{
    threads->run(threads->context, do_part, &(Job) { work, context, count, parts }, parts);
}
