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

typedef struct {
    SharedWork* work;
    void* context;
    uint32_t first;
} Round;

static void do_within_round(void* context, Share share)
{
    const Round* round = context;
    round->work(round->context, (Share) { share.part, round->first + share.first, round->first + share.end });
}

void share_rounds(const rtk_threads* threads, const IdList* ends, uint32_t least, SharedWork* work, void* context)
{
    if (!threads) {
        work(context, (Share) { 0, 0, ends->count ? ends->items[ends->count - 1] : 0 });
        return;
    }
    Round round = { work, context, 0 };
    FOR_EACH (end, *ends) {
        share_out(threads, *end - round.first, least, do_within_round, &round);
        round.first = *end;
    }
}
