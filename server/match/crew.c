#include "server/match/crew.h"

#include "box2d/base/error.h"
#include "box2d/base/share.h"
#include "proto/system/system.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

/* A step hands out a hundred jobs, far closer together than a sleeping thread could be woken. */
enum { PATIENCE_US = 500, SPINS_PER_YIELD = 256, CACHE_LINE = 64 };

_Static_assert(MAX_SHARES <= 64, "each part is a bit");

typedef struct {
    Crew* crew;
    uint32_t number;
    pthread_t thread;
} Hand;

struct Crew {
    /* Whoever clears a part's bit does it. The job cannot end before that, so it is then safe to read. */
    _Atomic uint64_t unclaimed;
    atomic_uint parts, unfinished;
    rtk_task* task;
    void* job;

    char apart[CACHE_LINE];
    atomic_uint sleepers;
    atomic_bool is_closing;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    uint32_t count, started;
    Hand hands[RTK_MAX_THREADS];
};

/* Each thread starts with the same stretch of every job, whose data is likely in its cache, and then helps the others
 * from the far end. Returns whether it found a part. */
static bool do_a_part(Crew* crew, uint32_t number)
{
    const uint64_t open = atomic_load(&crew->unclaimed);
    if (open == 0)
        return false;
    const uint32_t parts = atomic_load_explicit(&crew->parts, memory_order_relaxed),
                   first = number * parts / crew->count, end = (number + 1) * parts / crew->count;
    const uint64_t own = open >> first << first;
    const uint32_t part = own && (uint32_t)__builtin_ctzll(own) < end ? (uint32_t)__builtin_ctzll(own)
                                                                      : 63 - (uint32_t)__builtin_clzll(open);
    const uint64_t bit = (uint64_t)1 << part;
    if (atomic_fetch_and(&crew->unclaimed, ~bit) & bit) {
        crew->task(crew->job, part);
        atomic_fetch_sub(&crew->unfinished, 1);
    }
    return true;
}

/* The thread that is waited for may want this very core. */
static bool wait_a_moment(uint32_t* spins)
{
#ifdef __SSE2__
    __builtin_ia32_pause();
#endif
    return ++*spins % SPINS_PER_YIELD == 0 && sched_yield() == 0;
}

static void sleep_until_needed(Crew* crew)
{
    pthread_mutex_lock(&crew->lock);
    atomic_fetch_add(&crew->sleepers, 1);
    while (!atomic_load(&crew->unclaimed) && !atomic_load(&crew->is_closing))
        pthread_cond_wait(&crew->has_work, &crew->lock);
    atomic_fetch_sub(&crew->sleepers, 1);
    pthread_mutex_unlock(&crew->lock);
}

static void wake_all(Crew* crew)
{
    pthread_mutex_lock(&crew->lock);
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
}

static void* help(void* context)
{
    const Hand* hand = context;
    Crew* crew = hand->crew;
    uint64_t idle_since_us = 0;
    for (uint32_t spins = 0; !atomic_load_explicit(&crew->is_closing, memory_order_relaxed);) {
        if (do_a_part(crew, hand->number)) {
            idle_since_us = spins = 0;
        } else if (wait_a_moment(&spins)) {
            idle_since_us = idle_since_us ? idle_since_us : monotonic_us();
            if (monotonic_us() - idle_since_us < PATIENCE_US)
                continue;
            sleep_until_needed(crew);
            idle_since_us = 0;
        }
    }
    return NULL;
}

/* The caller works too, and waits only for parts that another has begun. */
static void run(void* context, rtk_task* task, void* job, uint32_t parts)
{
    Crew* crew = context;
    crew->task = task;
    crew->job = job;
    atomic_store_explicit(&crew->parts, parts, memory_order_relaxed);
    atomic_store_explicit(&crew->unfinished, parts, memory_order_relaxed);
    atomic_store(&crew->unclaimed, UINT64_MAX >> (64 - parts));
    if (atomic_load(&crew->sleepers) > 0)
        wake_all(crew);
    while (do_a_part(crew, 0)) { }
    for (uint32_t spins = 0; atomic_load(&crew->unfinished) > 0;)
        wait_a_moment(&spins);
}

Crew* crew_create(uint32_t count, rtk_error* error)
{
    Crew* crew = NEW(Crew);
    crew->count = count;
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->has_work, NULL);
    for (crew->started = 1; crew->started < count; crew->started++) {
        Hand* hand = &crew->hands[crew->started];
        *hand = (Hand) { .crew = crew, .number = crew->started };
        const int failure = pthread_create(&hand->thread, NULL, help, hand);
        if (failure) {
            error_set(
                error, RTK_ERROR_LIMIT, "cannot start thread %u of %u: %s", hand->number + 1, count, strerror(failure));
            crew_destroy(crew);
            return NULL;
        }
    }
    return crew;
}

void crew_destroy(Crew* crew)
{
    if (!crew)
        return;
    atomic_store(&crew->is_closing, true);
    wake_all(crew);
    for (uint32_t i = 1; i < crew->started; i++)
        pthread_join(crew->hands[i].thread, NULL);
    pthread_cond_destroy(&crew->has_work);
    pthread_mutex_destroy(&crew->lock);
    memory_free(crew);
}

rtk_threads crew_threads(Crew* crew)
{
    return (rtk_threads) { crew->count, run, crew };
}
