/* Random matches under random faults. Once those are healed, every client must equal the server. `make soak` runs a
 * thousand seeds, and SEED=n in the environment runs that one alone. */
#include "tests/support/agreement.h"

#include <stdio.h>

enum { SPELLS = 10, MAX_CLIENTS = 8 };

typedef struct {
    Random random;
    Sim* sim;
    Conditions links[MAX_CLIENTS];
} Soak;

static bool one_in(Soak* soak, uint32_t count)
{
    return random_below(&soak->random, count) == 0;
}

/* Zero, or now and then anything up to `most`. */
static double at_times(Soak* soak, uint32_t one_time_in, float most)
{
    return one_in(soak, one_time_in) ? (double)random_between(&soak->random, 0, most) : 0;
}

static Conditions random_link(Soak* soak)
{
    Conditions link = { .rtt_ms = at_times(soak, 1, 400) };
    link.jitter_ms = at_times(soak, 2, 80);
    link.loss_percent = one_in(soak, 10) ? 100 : at_times(soak, 2, 40);
    link.loss_burst = at_times(soak, 3, 20);
    link.duplicate_percent = at_times(soak, 4, 30);
    link.reorder_percent = at_times(soak, 4, 30);
    link.down_kbits = one_in(soak, 6) ? 40 + at_times(soak, 1, 200) : 0;
    link.up_kbits = one_in(soak, 10) ? 30 + at_times(soak, 1, 100) : 0;
    link.spike_ms = at_times(soak, 5, 500);
    link.spike_every_ms = 1500;
    return link;
}

/* Not on every frame, since a game need not ask. */
static void check_poses_at_times(void* context, SimClient* client)
{
    (void)context;
    if (client->next_frame_us % 3 != 0)
        expect_fresh_poses(client);
}

static void add_random_client(Soak* soak, bool may_watch)
{
    rtk_client_desc desc = { .mode = one_in(soak, 2) ? RTK_EXACT : RTK_THIN };
    desc.spectates = may_watch && one_in(soak, 4);
    desc.input_delay_ms = (uint32_t)at_times(soak, 4, 150);
    SimClient* client = add_client_with(soak->sim, desc);
    client->after_frame = check_poses_at_times;
    client->frame_us = 5000 + (uint64_t)at_times(soak, 1, 40000);
    client->frame_jitter_percent = at_times(soak, 2, 80);
    client->clock_rate = 0.99 + at_times(soak, 1, 0.02f);
}

static void meddle_with(Soak* soak, uint32_t number)
{
    SimClient* client = soak->sim->clients.items[number];
    if (one_in(soak, 2)) {
        soak->links[number] = random_link(soak);
        client->host->conditions = &soak->links[number];
    }
    WorkshopCommand order = { one_in(soak, 4) ? DEED_CHANGE_LEVEL
            : one_in(soak, 2)                 ? DEED_TELEPORT
                                              : DEED_NOTE,
        number };
    switch (random_below(&soak->random, 40)) {
    case 0:
        client->next_frame_us += (uint64_t)at_times(soak, 1, 4e6f);
        break;
    case 1:
        client->host->address.bytes[5]++;
        break;
    case 2:
        rtk_client_spectate(client->client, one_in(soak, 2) ? RTK_NOBODY : 0, NULL);
        break;
    case 3:
    case 4:
        rtk_client_play(client->client, NULL);
        break;
    case 5:
        rtk_client_set_input_delay(client->client, (uint32_t)at_times(soak, 1, 250));
        break;
    case 6:
        /* As if it had been silent for too long. */
        client->client->uplink.connection.state =
            client->client->has_seat ? CONNECTION_CLOSED : client->client->uplink.connection.state;
        break;
    case 7:
        if (number > 0)
            sim_remove_client(client);
        break;
    default:
        if (one_in(soak, 4))
            rtk_client_command(client->client, &order, NULL);
        if (one_in(soak, 4))
            rtk_client_say(client->client, "hello", 5, NULL);
    }
}

/* A newcomer may find the match full, or the link dead for as long as it tries. */
static void forget_the_turned_away(const Sim* sim)
{
    FOR_EACH (client, sim->clients)
        if ((*client)->client && (*client)->state == RTK_CLOSED && !(*client)->client->play)
            sim_remove_client(*client);
}

static void soak_seed(uint64_t seed)
{
    static const uint32_t tick_rates[] = { 30, 60, 60, 60, 128 };
    Soak soak = { .random = random_stream(seed, 7) };
    rtk_game game = WORKSHOP;
    game.sight_radius = one_in(&soak, 3) ? 6 : 0;
    ServerConfig config = server_defaults();
    config.schema = schema_create(&game, NULL);
    config.tick_rate = tick_rates[random_below(&soak.random, COUNT_OF(tick_rates))];
    config.send_rate = one_in(&soak, 3) ? 20 : 60;
    config.late_window_ms = one_in(&soak, 4) ? (uint32_t)at_times(&soak, 2, 300) : config.late_window_ms;
    config.bots = (uint32_t)at_times(&soak, 3, 6);
    soak.sim = start_sim_with(config, CLEAN_LINK, seed);
    add_random_client(&soak, false);
    await_state(soak.sim, soak.sim->clients.items[0], RTK_PLAYING);
    for (int spell = 0; spell < SPELLS; spell++) {
        while (soak.sim->clients.count < MAX_CLIENTS && one_in(&soak, 2))
            add_random_client(&soak, true);
        for (uint32_t number = 0; number < soak.sim->clients.count; number++)
            if (soak.sim->clients.items[number]->client)
                meddle_with(&soak, number);
        sim_run(soak.sim, (uint64_t)at_times(&soak, 1, 3e6f));
    }
    FOR_EACH (client, soak.sim->clients)
        (*client)->host->conditions = NULL;
    sim_run(soak.sim, 12 * SECOND);
    forget_the_turned_away(soak.sim);
    heal_and_expect_convergence(soak.sim);
    assert_int_equal(soak.sim->server->counts.resyncs, 0);
    stop_sim(soak.sim);
}

static uint64_t current_seed;

static int name_the_seed(void** state)
{
    (void)state;
    print_message("the last seed was %llu\n", (unsigned long long)current_seed);
    return 0;
}

TEST(every_client_equals_the_server_once_random_faults_are_healed)
{
    const char* chosen = getenv("SEED");
    current_seed = chosen ? strtoull(chosen, NULL, 10) : 0;
    soak_seed(current_seed);
    while (!chosen && current_seed + 1 < seed_count(12))
        soak_seed(++current_seed);
}

RUN_TESTS(cmocka_unit_test_teardown(every_client_equals_the_server_once_random_faults_are_healed, name_the_seed))
