#include "tools/bench/bench_match.h"

enum { STEP_US = 4000, JOIN_LIMIT_SECONDS = 60 };

bool bench_match_open(BenchMatch* match, const BenchMatchDesc* desc, rtk_error* error)
{
    const rtk_game* game = &desc->game->game;
    *match = (BenchMatch) { .schema = schema_create(game, error) };
    ServerConfig config = server_defaults();
    config.schema = match->schema;
    config.levels.first = desc->scene;
    config.client_kbits = desc->client_kbits;
    config.archive = desc->archive;
    config.bots = desc->client_count < game->max_players ? game->max_players : 0;
    match->sim = match->schema ? sim_create(config, desc->link, 1, error) : NULL;
    for (uint32_t i = 0; match->sim && i < desc->client_count; i++)
        if (!sim_add_client(match->sim, (rtk_client_desc) { .match = BENCH_MATCH_NAME, .mode = desc->mode }, error))
            return false;
    return match->sim != NULL;
}

void bench_match_close(BenchMatch* match)
{
    if (match->sim)
        sim_destroy(match->sim);
    schema_destroy(match->schema);
}

static bool check_clients(const Sim* sim, rtk_error* error)
{
    FOR_EACH (client, sim->clients) {
        if ((*client)->state == RTK_CLOSED)
            return FAIL(error, RTK_ERROR_NETWORK, "a client closed: %s", rtk_client_error((*client)->client)->message);
        if (rtk_client_get_stats((*client)->client).hash_mismatches > 0)
            return FAIL(error, RTK_ERROR_NETWORK, "a client found a hash mismatch");
    }
    return true;
}

bool bench_match_tick(BenchMatch* match, rtk_error* error)
{
    Sim* sim = match->sim;
    for (uint64_t ticks = sim->server->counts.ticks; sim->server->counts.ticks == ticks;) {
        sim_run(sim, STEP_US);
        if (!check_clients(sim, error))
            return false;
    }
    match->room = server_find_room(sim->server, BENCH_MATCH_NAME);
    return true;
}

bool bench_match_join(BenchMatch* match, rtk_error* error)
{
    const Sim* sim = match->sim;
    for (uint32_t playing = 0; playing < sim->clients.count;) {
        if (sim->clients.items[playing]->state == RTK_PLAYING)
            playing++;
        else if (sim->server->counts.ticks > JOIN_LIMIT_SECONDS * sim->server->config.tick_rate)
            return FAIL(error, RTK_ERROR_NETWORK, "a client had not joined after %d seconds", JOIN_LIMIT_SECONDS);
        else if (!bench_match_tick(match, error))
            return false;
    }
    return true;
}
