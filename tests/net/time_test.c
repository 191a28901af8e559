/* Clocks, the input lead and input delay. */
#include "proto/wire/inputs.h"
#include "tests/support/agreement.h"

static const TimelineCounts* counts_of(const Sim* sim)
{
    return &sim->server->counts.timeline;
}

static void expect_current(const Sim* sim, const SimClient* client)
{
    assert_int_equal(client->state, RTK_PLAYING);
    assert_between(stats_of(client).tick, server_tick(sim), server_tick(sim) + 30);
    assert_between(client->client->play->predictor->confirmed_tick, server_tick(sim) - 20, server_tick(sim));
}

TEST(a_client_that_stalls_for_longer_than_its_ring_recovers)
{
    Sim* sim = start_sim(BAD_LINK, 2);
    SimClient* stalled = add_client(sim, "m");
    add_client(sim, "m");
    sim_run(sim, 3 * SECOND);
    stalled->next_frame_us += 6 * SECOND;
    sim_run(sim, 7 * SECOND);
    expect_current(sim, stalled);
    heal_and_expect_convergence(sim);
    assert_int_equal(sim->server->counts.resyncs, 0);
    stop_sim(sim);
}

TEST(every_client_is_current_within_a_second_of_a_five_second_outage)
{
    for (uint64_t seed = 0; seed < seed_count(3); seed++) {
        Sim* sim = start_sim(BAD_LINK, seed);
        for (int i = 0; i < 8; i++)
            add_client(sim, "m");
        sim_run(sim, 4 * SECOND);
        sim->network.conditions.loss_percent = 100;
        sim_run(sim, 5 * SECOND);
        sim->network.conditions = BAD_LINK;
        sim_run(sim, SECOND);
        FOR_EACH (client, sim->clients)
            expect_current(sim, *client);
        uint64_t lost = counts_of(sim)->lost_inputs;
        sim_run(sim, SECOND);
        assert_between(counts_of(sim)->lost_inputs - lost, 0, 1);
        heal_and_expect_convergence(sim);
        assert_int_equal(sim->server->counts.resyncs, 0);
        stop_sim(sim);
    }
}

TEST(no_input_is_late_on_a_clean_link_at_any_tick_or_frame_rate)
{
    const uint32_t tick_rates[] = { 15, 60, 128, 240 }, frame_rates[] = { 30, 60, 144 };
    for (size_t i = 0; i < 2 * COUNT_OF(tick_rates) * COUNT_OF(frame_rates); i++) {
        ServerConfig config = server_defaults();
        config.tick_rate = tick_rates[i / 6];
        Sim* sim = start_sim_with(config, (Conditions) { .rtt_ms = i % 2 ? 0 : 80 }, i);
        SimClient* client = add_client(sim, "m");
        client->frame_us = SECOND / frame_rates[i % 3];
        sim_run(sim, 4 * SECOND);
        assert_true(counts_of(sim)->inputs > 2 * config.tick_rate);
        assert_int_equal(counts_of(sim)->late_inputs + counts_of(sim)->lost_inputs, 0);
        /* It is ahead by the round trip and a margin, and not by much more. */
        assert_between(1000.0 * (stats_of(client).tick - stats_of(client).server_tick) / config.tick_rate, 0,
            sim->network.conditions.rtt_ms + 80 + 2000.0 / config.tick_rate);
        stop_sim(sim);
    }
}

TEST(play_crosses_the_wrap_of_every_16_bit_count)
{
    ServerConfig config = server_defaults();
    config.tick_rate = config.send_rate = 240;
    Sim* sim = start_sim_with(config, CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, 270 * SECOND);
    client->held_input = NULL;
    sim->network.conditions = BAD_LINK;
    sim_run(sim, 8 * SECOND);
    assert_true(stats_of(client).server_tick > 66000 && client->client->play->inbox.acks.latest > 66000);
    heal_and_expect_convergence(sim);
    assert_int_equal(stats_of(client).hash_mismatches, 0);
    stop_sim(sim);
}

TEST(the_lead_covers_spikes_that_come_every_few_seconds)
{
    Sim* sim =
        start_sim((Conditions) { .rtt_ms = 60, .spike_ms = 120, .spike_length_ms = 200, .spike_every_ms = 3000 }, 1);
    add_client(sim, "m");
    sim_run(sim, 5 * SECOND);
    TimelineCounts before = *counts_of(sim);
    assert_true(before.late_inputs + before.lost_inputs > 0);
    sim_run(sim, 30 * SECOND);
    assert_int_equal(
        counts_of(sim)->late_inputs + counts_of(sim)->lost_inputs, before.late_inputs + before.lost_inputs);
    stop_sim(sim);
}

TEST(the_lead_follows_the_round_trip_by_stretching_time_gently)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 40 }, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, 2 * SECOND);
    uint32_t lead = stats_of(client).tick - server_tick(sim);
    for (int round = 0; round < 2; round++) {
        sim->network.conditions.rtt_ms = round == 0 ? 180 : 40;
        for (int look = 0; look < 24; look++) {
            uint32_t tick = stats_of(client).tick;
            hold(sim, client, NO_INPUT, 30);
            assert_between(stats_of(client).tick - tick, 27, 33);
        }
        assert_near(stats_of(client).tick - server_tick(sim), lead + (round == 0 ? 4.2 : 0), 1.5);
    }
    stop_sim(sim);
}

/* ---- Input delay ---- */

/* Each tick's input names the tick that it is for, as far as the client's own count of its inputs goes. */
static void count_frames(void* context, SimClient* client, Input* input)
{
    (void)context;
    *(WorkshopInput*)input = (WorkshopInput) { .aim = (float)(stats_of(client).ticks_played % 1024) / 256 };
}

static void expect_the_next_input(rtk_match* match, rtk_player who, const void* raw)
{
    WorkshopPlayer* player = rtk_player_data(match, who);
    uint32_t count = (uint32_t)(((const WorkshopInput*)raw)->aim * 256);
    player->hits += count != (player->shots + 1) % 1024;
    player->shots = count;
}

TEST(input_delay_changes_in_play_and_no_input_is_doubled_or_skipped)
{
    rtk_game game = WORKSHOP;
    game.control = expect_the_next_input;
    Sim* sim = start_sim_of(&game, (Conditions) { .rtt_ms = 200 }, 1);
    SimClient* client = add_player(sim);
    client->frame_us = 4000;
    client->before_frame = count_frames;
    sim_run(sim, 10 * SECOND);
    uint32_t faults = data_of(sim, client)->hits, lead = stats_of(client).tick - server_tick(sim);
    const uint32_t delays_ms[] = { 100, 0, 150, 50 };
    for (size_t i = 0; i < COUNT_OF(delays_ms); i++) {
        rtk_client_set_input_delay(client->client, delays_ms[i]);
        sim_run(sim, 3 * SECOND);
        assert_near(stats_of(client).input_delay_ms, delays_ms[i], 0.1);
        assert_near((int32_t)(stats_of(client).tick - server_tick(sim)), lead - delays_ms[i] * 0.06, 1.01);
    }
    assert_int_equal(data_of(sim, client)->hits, faults);
    assert_int_equal(counts_of(sim)->late_inputs + counts_of(sim)->lost_inputs, 0);
    stop_sim(sim);
}

typedef struct {
    SimClient* client;
    uint64_t tick_cost_us, seen_ticks, now_us;
} SlowMachine;

static uint64_t read_slow_machine(void* context)
{
    SlowMachine* machine = context;
    uint64_t ticks = stats_of(machine->client).replayed_ticks;
    machine->now_us += (ticks - machine->seen_ticks) * machine->tick_cost_us;
    machine->seen_ticks = ticks;
    return machine->now_us;
}

TEST(input_delay_rises_until_replays_fit_their_budget_and_falls_when_they_are_cheap)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 200 }, 1);
    SlowMachine machine = { .tick_cost_us = 1000 };
    machine.client = add_client_with(sim,
        (rtk_client_desc) { .mode = test_mode,
            .replay_budget_us = 8000,
            .stopwatch_us = read_slow_machine,
            .stopwatch_context = &machine });
    for (int i = 0; i < 3; i++)
        add_client(sim, "m");
    sim_run(sim, 40 * SECOND);
    rtk_client_stats before = stats_of(machine.client);
    sim_run(sim, 10 * SECOND);
    rtk_client_stats after = stats_of(machine.client);
    assert_between(after.input_delay_ms, 80, 170);
    assert_between(
        (double)(after.replayed_ticks - before.replayed_ticks) / (double)(after.rollbacks - before.rollbacks), 4, 8.5);
    machine.tick_cost_us = 10;
    sim_run(sim, 60 * SECOND);
    assert_near(stats_of(machine.client).input_delay_ms, 0, 0);
    stop_sim(sim);
}

/* ---- Costs ---- */

static double bytes_a_tick_at(double rtt_ms, double* rollbacks_a_tick)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = rtt_ms }, 1);
    for (int i = 0; i < 8; i++)
        add_client(sim, "m");
    sim_run(sim, 6 * SECOND);
    rtk_client_stats before = stats_of(sim->clients.items[0]);
    sim_run(sim, 8 * SECOND);
    rtk_client_stats after = stats_of(sim->clients.items[0]);
    stop_sim(sim);
    *rollbacks_a_tick = (double)(after.rollbacks - before.rollbacks) / 480;
    return (double)(after.bytes_received + after.bytes_sent - before.bytes_received - before.bytes_sent) / 480;
}

TEST(bandwidth_stays_nearly_flat_as_latency_and_rollbacks_rise)
{
    double rollbacks = 0, near = bytes_a_tick_at(100, &rollbacks), far = bytes_a_tick_at(400, &rollbacks);
    assert_between(rollbacks, 0.5, 1);
    assert_between(far / near, 0.8, 1.6);
}

static void send_inputs_for(const SimClient* client, uint32_t first_tick)
{
    const Play* play = client->client->play;
    InputMessage message = { play->inbox.epoch, true, .acks = play->inbox.acks, .first_tick = first_tick, .count = 20 };
    for (uint32_t i = 0; i < message.count; i++)
        ((WorkshopInput*)&message.inputs[i])->fire = true;
    Bits bits;
    input_message_write(&bits, client->client->follower.schema, &message, MAX_MESSAGE_BYTES);
    connection_send(&client->client->uplink.connection, CHANNEL_TICKS, bits.bytes, bits_size(&bits));
}

TEST(very_old_and_far_future_input_is_refused_and_costs_no_rollback)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, 10 * SECOND);
    for (uint32_t i = 0; i < 60; i++) {
        send_inputs_for(client, i % 2 ? server_tick(sim) - 30 - 8 * i : server_tick(sim) + 130 + 500 * i);
        hold(sim, client, NO_INPUT, 1);
    }
    sim_run(sim, 5 * SECOND);
    assert_true(data_of(sim, client)->shots == 0 && counts_of(sim)->rollbacks == 0);
    assert_int_equal(sim->server->counts.drops[DROP_BAD_MESSAGE], 30);
    stop_sim(sim);
}

/* It holds its clock back against what the server reports, and never gives the same input twice. */
static void lag_on_purpose(void* context, SimClient* client, Input* input)
{
    Play* play = client->client->play;
    play->queued.ticks = MAX(server_tick(context) - 4.0, play->predictor->queued_tick - 1.0);
    for (uint32_t bucket = 0; bucket < DELAY_BUCKETS; bucket++)
        play->way_up.worst[bucket] = play->way_up.best[bucket] =
            ((int64_t)server_tick(context) - 6) * 1000000 / 60 - (int64_t)client->client->now_us;
    *(WorkshopInput*)input = (WorkshopInput) { .aim = (float)(server_tick(context) % 400) / 100 };
}

TEST(a_client_that_is_late_on_purpose_runs_out_of_rollbacks)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 2 }, 1);
    SimClient *honest = add_player(sim), *laggard = add_player(sim);
    laggard->before_frame = lag_on_purpose;
    laggard->hook_context = sim;
    sim_run(sim, 8 * SECOND);
    TimelineCounts before = *counts_of(sim);
    assert_between(before.rollbacks, 40, 20 + 8 * 5);
    sim_run(sim, 10 * SECOND);
    assert_between(counts_of(sim)->rollbacks - before.rollbacks, 30, 51);
    assert_between(counts_of(sim)->replayed_ticks - before.replayed_ticks, 30, 300);
    assert_true(counts_of(sim)->lost_inputs > 400);
    expect_current(sim, honest);
    stop_sim(sim);
}

/* ---- Frames ---- */

typedef struct {
    rtk_body bodies[2];
    float x[2];
    uint64_t at_us;
    uint32_t frames;
} Speedometer;

static void glide(rtk_match* match, rtk_player player, const void* input)
{
    (void)input;
    rtk_body_set_velocity(match->world, rtk_player_body(match, player), vec(6, 0));
}

static void expect_steady_speed(void* context, SimClient* client)
{
    Speedometer* meter = context;
    uint64_t now_us = client->host->network->now_us;
    for (int i = 0; i < 2; i++) {
        float x = drawn(client, meter->bodies[i]).position.x;
        if (meter->frames > 0)
            assert_near((x - meter->x[i]) * 1e6f / (float)(now_us - meter->at_us), 5.95, 0.6);
        meter->x[i] = x;
    }
    meter->at_us = now_us;
    meter->frames++;
}

TEST(motion_is_smooth_at_any_frame_rate_and_with_a_fast_clock)
{
    const struct {
        uint32_t fps;
        double jitter_percent, clock_rate;
    } cases[] = { { 30, 0, 1 }, { 144, 0, 1 }, { 70, 60, 1 }, { 60, 0, 1.005 }, { 144, 30, 0.995 } };
    rtk_game game = WORKSHOP;
    game.control = glide;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sim* sim = start_sim_of(&game, (Conditions) { .rtt_ms = 80, .jitter_ms = 5 }, i);
        SimClient *ahead = add_player(sim), *client = add_player(sim);
        client->frame_us = SECOND / cases[i].fps;
        client->frame_jitter_percent = cases[i].jitter_percent;
        client->clock_rate = cases[i].clock_rate;
        command(ahead, DEED_TELEPORT, 100);
        sim_run(sim, 3 * SECOND);
        Speedometer meter = { .bodies = { body_of(sim, ahead), body_of(sim, client) } };
        client->after_frame = expect_steady_speed;
        client->hook_context = &meter;
        sim_run(sim, 30 * SECOND);
        assert_true(meter.frames > 25 * cases[i].fps && counts_of(sim)->lost_inputs == 0);
        stop_sim(sim);
    }
}

TEST(a_tap_shorter_than_a_tick_counts_once)
{
    for (uint32_t tick_rate = 15; tick_rate <= 60; tick_rate *= 4) {
        ServerConfig config = server_defaults();
        config.tick_rate = tick_rate;
        Sim* sim = start_sim_with(config, CLEAN_LINK, 1);
        SimClient* client = add_player(sim);
        client->frame_us = SECOND / 144;
        for (int tap = 0; tap < 10; tap++) {
            hold(sim, client, (WorkshopInput) { .fire = true }, 1);
            hold(sim, client, NO_INPUT, 40);
        }
        assert_int_equal(data_of(sim, client)->shots, 10);
        stop_sim(sim);
    }
}

TEST(a_press_in_a_frame_longer_than_a_tick_counts_once)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    client->frame_us = SECOND / 20;
    sim_run(sim, SECOND);
    for (int tap = 0; tap < 10; tap++) {
        hold(sim, client, (WorkshopInput) { .fire = true }, 1);
        hold(sim, client, NO_INPUT, 8);
    }
    assert_int_equal(data_of(sim, client)->shots, 10);
    stop_sim(sim);
}

TEST(the_lead_comes_back_soon_after_the_server_stalls_or_the_clients_clock_leaps)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    room_of(sim)->start_us += 8 * SECOND;
    sim_run(sim, (8 + 4) * SECOND);
    assert_between(stats_of(client).tick - server_tick(sim), 1, 25);
    sim_run(sim, 10 * SECOND);
    client->clock_lead_us += 30 * SECOND;
    sim_run(sim, 4 * SECOND);
    assert_between(stats_of(client).tick - server_tick(sim), 1, 25);
    assert_true(client->client->play->interpolated.ticks < stats_of(client).server_tick);
    stop_sim(sim);
}

RUN_TESTS(BOTH_MODES(a_client_that_stalls_for_longer_than_its_ring_recovers),
    BOTH_MODES(every_client_is_current_within_a_second_of_a_five_second_outage),
    BOTH_MODES(no_input_is_late_on_a_clean_link_at_any_tick_or_frame_rate),
    BOTH_MODES(play_crosses_the_wrap_of_every_16_bit_count),
    BOTH_MODES(the_lead_covers_spikes_that_come_every_few_seconds),
    BOTH_MODES(the_lead_follows_the_round_trip_by_stretching_time_gently),
    BOTH_MODES(input_delay_changes_in_play_and_no_input_is_doubled_or_skipped),
    BOTH_MODES(input_delay_rises_until_replays_fit_their_budget_and_falls_when_they_are_cheap),
    BOTH_MODES(bandwidth_stays_nearly_flat_as_latency_and_rollbacks_rise),
    BOTH_MODES(very_old_and_far_future_input_is_refused_and_costs_no_rollback),
    BOTH_MODES(a_client_that_is_late_on_purpose_runs_out_of_rollbacks),
    BOTH_MODES(motion_is_smooth_at_any_frame_rate_and_with_a_fast_clock),
    BOTH_MODES(a_tap_shorter_than_a_tick_counts_once), BOTH_MODES(a_press_in_a_frame_longer_than_a_tick_counts_once),
    BOTH_MODES(the_lead_comes_back_soon_after_the_server_stalls_or_the_clients_clock_leaps))
