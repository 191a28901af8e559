/* Partial rollback in whole matches: each is played twice, once with every replay made to solve all its islands. */
#include "box2d/base/hash.h"
#include "box2d/step/stepper.h"
#include "tests/support/sims.h"

static uint64_t reused_on_server, reused_on_clients;
static const rtk_match* servers_match;

static void count_and_control(rtk_match* match, rtk_player player, const void* input)
{
    *(match == servers_match ? &reused_on_server : &reused_on_clients) += match->world->profile.reused_bodies;
    WORKSHOP.control(match, player, input);
}

/* So that no guess of the server's is right. */
static void fidget(void* context, SimClient* client, Input* input)
{
    (void)context;
    ((WorkshopInput*)input)->move = (float)random_below(&client->random, 3) - 1;
}

static uint64_t take_in(uint64_t hash, const rtk_match* match, bool reuses)
{
    if (!match)
        return hash;
    for (uint32_t i = 0; !reuses && i < match->world->ring.capacity; i++)
        match->world->stepper->reuse.precedents[i].tick = 0;
    return hash_bytes(&match->world->ring.hash_sum, sizeof(uint64_t), hash);
}

/* Of the server's and every client's latest state, guesses and all, every few milliseconds. */
static uint64_t hash_of_match(uint64_t seed, bool reuses)
{
    rtk_game game = WORKSHOP;
    game.control = count_and_control;
    Sim* sim =
        start_sim_of(&game, (Conditions) { .rtt_ms = 150, .jitter_ms = 50, .loss_percent = 15, .loss_burst = 3 }, seed);
    reused_on_server = reused_on_clients = 0;
    for (int i = 0; i < 5; i++)
        add_client(sim, "m")->before_frame = fidget;
    uint64_t hash = 0;
    for (int look = 0; look < 4000; look++) {
        sim_run(sim, 2000);
        servers_match = sim->server->first_room ? sim->server->first_room->match : NULL;
        hash = take_in(hash, servers_match, reuses);
        FOR_EACH (client, sim->clients)
            hash = take_in(hash, rtk_client_match((*client)->client), reuses);
    }
    stop_sim(sim);
    return hash;
}

TEST(every_state_at_both_ends_is_that_of_full_replays)
{
    for (uint64_t seed = 0; seed < seed_count(3); seed++) {
        uint64_t hash = hash_of_match(seed, true), on_server = reused_on_server, on_clients = reused_on_clients;
        assert_int_equal(hash, hash_of_match(seed, false));
        assert_true(on_server > 0 && on_clients > 0 && reused_on_server + reused_on_clients == 0);
    }
}

RUN_TESTS(BOTH_MODES(every_state_at_both_ends_is_that_of_full_replays))
