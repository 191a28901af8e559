/* Cutting a loop into parts for threads. Each part keeps what it finds apart, and the caller gathers that in the
 * parts' order, so that no result depends on how the loop was cut. */
#pragma once

#include "box2d/base/memory.h"

#include <retick/world.h>

/* More parts than threads, so that one which is held up leaves its work to the others. */
enum { PARTS_PER_THREAD = 4, MAX_SHARES = PARTS_PER_THREAD * RTK_MAX_THREADS };

typedef struct {
    uint32_t part, first, end;
} Share;

typedef void SharedWork(void* context, Share share);

void share_among(const rtk_threads* threads, uint32_t parts, uint32_t count, SharedWork* work, void* context);

/* Returns the number of parts, none of which has fewer items than `least` unless it is the only one. The same
 * arguments give the same parts. `threads` may be NULL. */
static inline uint32_t share_out(
    const rtk_threads* threads, uint32_t count, uint32_t least, SharedWork* work, void* context)
{
    if (!threads || count < 2 * least) {
        work(context, (Share) { 0, 0, count });
        return 1;
    }
    uint32_t parts = MIN(count / least, PARTS_PER_THREAD * threads->count);
    parts -= parts > threads->count ? parts % threads->count : 0;
    share_among(threads, parts, count, work, context);
    return parts;
}

/* Shares out each stretch of a list in turn, given where each ends. */
void share_rounds(const rtk_threads* threads, const IdList* ends, uint32_t least, SharedWork* work, void* context);
