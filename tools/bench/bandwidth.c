#include "tools/bench/bandwidth.h"

#include "tools/bench/zstd_delta.h"

/* For what was sent while loading to be acknowledged. */
enum { CALMING_TICKS = 30 };

static bool start(BenchMatch* match, const BandwidthScene* scene, const BenchGame* game, rtk_mode mode,
    uint32_t first_tick, rtk_error* error)
{
    /* A bot's input is never sent, so only thin clients can do with bots for company. */
    uint32_t client_count = mode == RTK_THIN ? scene->thin_client_count : scene->player_count;
    BenchMatchDesc desc = { game, scene->file, { .rtt_ms = BANDWIDTH_RTT_MS }, MAX_CLIENT_KBITS, client_count, mode,
        NULL };
    if (!bench_match_open(match, &desc, error) || !bench_match_join(match, error))
        return false;
    const uint64_t* ticks = &match->sim->server->counts.ticks;
    for (uint64_t end = MAX(*ticks + CALMING_TICKS, first_tick); *ticks < end;)
        if (!bench_match_tick(match, error))
            return false;
    return true;
}

static double payload_so_far(const BenchMatch* match)
{
    return (double)match->sim->server_host->outgoing.sent.bytes / match->sim->clients.count;
}

static double delta_so_far(const BenchMatch* match)
{
    uint64_t bits = 0;
    FOR_EACH (seat, match->room->seats)
        bits += (*seat)->sender.delta_bits;
    return (double)bits / 8 / match->room->seats.count;
}

static void sample_senders(const Room* room, ThinBandwidth* result)
{
    double share = 1.0 / BANDWIDTH_THIN_TICKS / room->seats.count;
    FOR_EACH (seat, room->seats) {
        const Sender* sender = &(*seat)->sender;
        result->baseline_age_ticks += share * (room->publisher.tick - sender->holdings.acknowledged.latest);
        result->cut_percent += share * 100 * sender->was_crowded;
    }
}

static bool watch_thin_clients(BenchMatch* match, ThinBandwidth* result, rtk_error* error)
{
    ZstdDelta motions = zstd_delta_create(true), poses = zstd_delta_create(false);
    double payload_before = 0, delta_before = 0;
    bool is_good = true;
    *result = (ThinBandwidth) { 0 };
    for (uint32_t tick = 0; tick < ZSTD_DELTA_AGE_TICKS + BANDWIDTH_THIN_TICKS; tick++) {
        is_good = bench_match_tick(match, error);
        if (!is_good)
            break;
        zstd_delta_add(&motions, &match->room->publisher);
        zstd_delta_add(&poses, &match->room->publisher);
        if (tick < ZSTD_DELTA_AGE_TICKS) {
            payload_before = payload_so_far(match);
            delta_before = delta_so_far(match);
        } else {
            sample_senders(match->room, result);
        }
    }
    if (is_good) {
        result->payload_bytes = (payload_so_far(match) - payload_before) / BANDWIDTH_THIN_TICKS;
        result->delta_bytes = (delta_so_far(match) - delta_before) / BANDWIDTH_THIN_TICKS;
        result->zstd_delta_bytes = zstd_delta_bytes_per_tick(&motions);
        result->zstd_poses_bytes = zstd_delta_bytes_per_tick(&poses);
    }
    zstd_delta_free(&motions);
    zstd_delta_free(&poses);
    return is_good;
}

bool bench_thin_bandwidth(const BandwidthScene* scene, ThinBandwidth* result, rtk_error* error)
{
    BenchGame game = bench_game(scene->recipe, scene->player_count);
    BenchMatch match;
    bool is_good = start(&match, scene, &game, RTK_THIN, scene->recipe ? scene->recipe->settle_ticks : 0, error)
        && watch_thin_clients(&match, result, error);
    bench_match_close(&match);
    return is_good;
}

bool bench_exact_bandwidth(const BandwidthScene* scene, bool is_analog, double* payload_bytes, rtk_error* error)
{
    BenchGame game = bench_game(scene->recipe, scene->player_count);
    game.is_analog = is_analog;
    BenchMatch match;
    bool is_good = start(&match, scene, &game, RTK_EXACT, 0, error);
    double before = is_good ? payload_so_far(&match) : 0;
    for (uint32_t tick = 0; is_good && tick < BANDWIDTH_EXACT_TICKS; tick++)
        is_good = bench_match_tick(&match, error);
    if (is_good)
        *payload_bytes = (payload_so_far(&match) - before) / BANDWIDTH_EXACT_TICKS;
    bench_match_close(&match);
    return is_good;
}
