#include "proto/link/enet_platform.h"
#include "tools/bench/scratch_archive.h"
#include "tools/bench/timed_match.h"

#include <stdatomic.h>
#include <stdlib.h>

/* What the match keeps of its last seconds reaches its full size with the second keyframe. */
enum { PLAYERS_EACH = 8, SETTLE_TICKS = KEYFRAME_SECONDS * 60 + 60, TICKS = KEYFRAME_SECONDS * 60 };

static _Thread_local bool is_servers_turn;

/* Of what is allocated in the server's turns. */
typedef struct {
    atomic_size_t bytes; /* the archive's thread frees some */
    uint64_t allocations; /* without ENet's and the virtual network's */
    const Sim* sim;
} Ledger;

typedef struct {
    _Alignas(max_align_t) size_t servers_bytes;
} Tag;

static void* allocate(void* context, size_t size)
{
    Ledger* ledger = context;
    Tag* tag = malloc(sizeof *tag + size);
    if (!tag)
        return NULL;
    tag->servers_bytes = is_servers_turn ? size : 0;
    ledger->bytes += tag->servers_bytes;
    if (is_servers_turn)
        ledger->allocations++;
    return tag + 1;
}

static void release(void* context, void* memory)
{
    Tag* tag = (Tag*)memory - 1;
    ((Ledger*)context)->bytes -= tag->servers_bytes;
    free(tag);
}

/* A clean virtual link allocates once for each datagram. */
static uint64_t allocations_of_others(const Ledger* ledger)
{
    return enet_allocation_count + ledger->sim->network.sent_count;
}

static void before_server(void* context)
{
    Ledger* ledger = context;
    is_servers_turn = true;
    ledger->allocations += allocations_of_others(ledger);
}

static void after_server(void* context)
{
    Ledger* ledger = context;
    is_servers_turn = false;
    ledger->allocations -= allocations_of_others(ledger);
}

static const struct {
    rtk_mode mode;
    const char *held, *ring, *allocating;
} CASES[] = {
    { RTK_THIN, "thin: memory", "thin: the ring's part", "thin: ticks that allocate" },
    { RTK_EXACT, "exact: memory", "exact: the ring's part", "exact: ticks that allocate" },
};

/* On a real clock, the archive would keep up by itself. */
static bool run_tick(BenchMatch* match, rtk_error* error)
{
    archive_drain(match->sim->server->config.archive);
    return bench_match_tick(match, error);
}

static bool watch(Sounding* sounding, size_t number, BenchMatch* match, Ledger* ledger, rtk_error* error)
{
    ledger->sim = match->sim;
    match->sim->hook_context = ledger;
    match->sim->before_server = before_server;
    match->sim->after_server = after_server;
    bool is_good = bench_match_join(match, error);
    for (uint32_t tick = 0; is_good && tick < repeats(sounding, SETTLE_TICKS); tick++)
        is_good = run_tick(match, error);
    uint32_t ticks = repeats(sounding, TICKS), allocating_ticks = 0;
    for (uint32_t tick = 0; is_good && tick < ticks; tick++) {
        ledger->allocations = 0;
        is_good = run_tick(match, error);
        allocating_ticks += ledger->allocations > 0;
    }
    if (!is_good)
        return false;
    const rtk_world* world = match->room->match->world;
    sounding->size = count_bodies(world);
    ADD_FIGURE(sounding, CASES[number].held, (double)ledger->bytes / 1e6, "MB", true);
    ADD_FIGURE(sounding, CASES[number].ring, (double)world->ring.allocated_bytes / 1e6, "MB", true);
    ADD_FIGURE(sounding, CASES[number].allocating, 100.0 * allocating_ticks / ticks, "%");
    return true;
}

static bool measure(Sounding* sounding, rtk_error* error)
{
    BenchGame game = bench_game(&REFERENCE_SCENES[SCENE_BRAWL], PLAYERS_EACH);
    game.scale = sounding->scale;
    Ledger ledger = { 0 };
    if (!rtk_set_allocator(&(rtk_allocator) { &ledger, allocate, release }, error))
        return false;
    ScratchArchive scratch;
    bool is_good = scratch_archive_open(&scratch, error);
    for (size_t i = 0; is_good && i < COUNT_OF(CASES); i++) {
        BenchMatchDesc desc = timed_match_desc(&game, PLAYERS_EACH, CASES[i].mode);
        desc.archive = scratch.archive;
        BenchMatch match;
        is_good = bench_match_open(&match, &desc, error) && watch(sounding, i, &match, &ledger, error);
        bench_match_close(&match);
    }
    scratch_archive_close(&scratch);
    return rtk_set_allocator(NULL, is_good ? error : NULL) && is_good;
}

const Survey MEMORY_SURVEY = { "memory", "counts what a server's match holds, and how often it allocates",
    "Counts the bytes that a server has asked for and still holds, after 21 s of a recorded brawl with 8 clients and a "
    "ring of a "
    "second: the match, its recent past for incidents, and its connections. Of the last 10 s, it counts the ticks in "
    "which anything but ENet allocated.",
    "bodies", measure };
