/* How simulated clients keep time, and their hooks. */
#include "tests/support/sims.h"

typedef struct {
    const Sim* sim;
    uint32_t frames, held_inputs_seen;
    uint64_t shortest_us, longest_us;
} Watch;

static void time_frame(void* context, SimClient* client)
{
    Watch* watch = context;
    uint64_t length_us = client->next_frame_us - watch->sim->network.now_us;
    watch->shortest_us = watch->frames++ == 0 ? length_us : MIN(watch->shortest_us, length_us);
    watch->longest_us = MAX(watch->longest_us, length_us);
}

static SimClient* add_watched_player(Sim* sim, Watch* watch)
{
    SimClient* client = add_player(sim);
    *watch = (Watch) { .sim = sim };
    client->after_frame = time_frame;
    client->hook_context = watch;
    return client;
}

TEST(a_drifting_clock_gains_time_and_frames_without_a_jump)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    Watch watch;
    SimClient* client = add_watched_player(sim, &watch);
    client->clock_rate = 1.02;
    sim_run(sim, 5 * SECOND);
    assert_near(client->client->callers_now_us - client->clock_read_us, 100000, 1000);
    assert_near(watch.frames, 306, 1);
    stop_sim(sim);
}

TEST(frames_wander_within_their_bounds_and_keep_their_rate)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    Watch watch;
    SimClient* client = add_watched_player(sim, &watch);
    client->frame_us = 10000;
    client->frame_jitter_percent = 30;
    sim_run(sim, 20 * SECOND);
    assert_near(watch.shortest_us, 7000, 1);
    assert_near(watch.longest_us, 13000, 1);
    assert_near(watch.frames, 2000, 100);
    stop_sim(sim);
}

static void aim_elsewhere(void* context, SimClient* client, Input* input)
{
    (void)client;
    WorkshopInput* chosen = (WorkshopInput*)input;
    ((Watch*)context)->held_inputs_seen += chosen->aim == -1;
    chosen->aim = 1;
}

TEST(a_hook_sees_each_input_and_may_replace_it)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    Watch watch;
    SimClient* client = add_watched_player(sim, &watch);
    client->held_input = &(WorkshopInput) { .aim = -1 };
    client->before_frame = aim_elsewhere;
    sim_run(sim, SECOND);
    assert_int_equal(watch.held_inputs_seen, watch.frames);
    const WorkshopPlayer* player = rtk_player_data(room_of(sim)->match, rtk_client_player(client->client));
    assert_near(player->aim, 1, 0.05);
    stop_sim(sim);
}

RUN_TESTS(CASE(a_drifting_clock_gains_time_and_frames_without_a_jump),
    CASE(frames_wander_within_their_bounds_and_keep_their_rate), CASE(a_hook_sees_each_input_and_may_replace_it))
