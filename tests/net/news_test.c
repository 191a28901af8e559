/* Game events and predicted spawns. */
#include "tests/support/agreement.h"
#include "tests/support/news_log.h"

static const Conditions SLOW_LINK = { .rtt_ms = 300, .jitter_ms = 20, .loss_percent = 5 };

static void walk_towards(Sim* sim, SimClient* client, float x)
{
    for (int frame = 0; frame < 900; frame++) {
        rtk_world* world = rtk_match_world(rtk_client_match(client->client));
        float wanted =
            x - rtk_body_position(world, body_of(sim, client)).x - rtk_body_velocity(world, body_of(sim, client)).x;
        hold(sim, client, (WorkshopInput) { .move = fabsf(wanted) < 0.2f ? 0 : copysignf(1, wanted) }, 1);
    }
}

TEST(a_player_who_stands_in_a_trigger_hears_of_entering_it_once)
{
    rtk_game game = WORKSHOP;
    Sim* sim = start_sim_of(&game, SLOW_LINK, 1);
    SimClient *walker = add_player(sim), *other = add_player(sim);
    other->held_input = NULL;
    NewsLog *log = keep_news(walker), *others_log = keep_news(other);
    walk_towards(sim, walker, TRIGGER_X);
    assert_near(rtk_body_position(server_world(sim), body_of(sim, walker)).x, TRIGGER_X, 1);
    assert_true(stats_of(walker).rollbacks > 50);
    assert_int_equal(count_told(log, ENTERED), 1);
    assert_int_equal(count_told(others_log, ENTERED), 1);
    assert_int_equal(count_news(log, RTK_NEWS_CANCELLED, ENTERED), 0);
    stop_sim(sim);
    free_news(log);
    free_news(others_log);
}

TEST(an_own_event_is_predicted_at_once_and_confirmed_once)
{
    Sim* sim = start_sim(BAD_LINK, 1);
    SimClient *thrower = add_player(sim), *other = add_player(sim);
    NewsLog *log = keep_news(thrower), *others_log = keep_news(other);
    sim_run(sim, 2 * SECOND);
    for (uint32_t throws = 1; throws <= 40; throws++) {
        hold(sim, thrower, (WorkshopInput) { .fire = true }, 1);
        hold(sim, thrower, NO_INPUT, 1);
        assert_int_equal(count_news(log, RTK_NEWS_PREDICTED, THROWN), throws);
        hold(sim, thrower, NO_INPUT, throws % 7);
    }
    sim_run(sim, 2 * SECOND);
    expect_each_prediction_settled(log);
    assert_int_equal(count_news(log, RTK_NEWS_CONFIRMED, THROWN), 40);
    assert_int_equal(count_told(log, THROWN), 40);
    uint32_t expected = 0;
    FOR_EACH (news, others_log->items)
        if (news->kind == RTK_NEWS_HAPPENED && news->type == THROWN)
            assert_true(
                news->data[0] == ++expected && news->player == 0 && RTK_SAME(news->about, body_of(sim, thrower)));
    assert_int_equal(expected, 40);
    stop_sim(sim);
    free_news(log);
    free_news(others_log);
}

static void throw_only_with_an_even_note(rtk_match* match, rtk_player who, const void* raw)
{
    const WorkshopPlayer* player = rtk_player_data(match, who);
    if (((const WorkshopInput*)raw)->fire)
        rtk_match_emit(match, player->last_note % 2 ? ZAPPED : THROWN, rtk_player_body(match, who), NULL);
}

TEST(an_event_of_the_wrong_timeline_is_cancelled_and_one_of_the_right_timeline_is_told)
{
    rtk_game game = WORKSHOP;
    game.control = throw_only_with_an_even_note;
    Sim* sim = start_sim_of(&game, (Conditions) { .rtt_ms = 200 }, 1);
    SimClient* client = add_player(sim);
    NewsLog* log = keep_news(client);
    sim_run(sim, SECOND);
    command(client, DEED_NOTE, 1);
    hold(sim, client, NO_INPUT, 2);
    hold(sim, client, (WorkshopInput) { .fire = true }, 1);
    sim_run(sim, SECOND);
    assert_true(count_news(log, RTK_NEWS_PREDICTED, THROWN) == 1 && count_news(log, RTK_NEWS_CANCELLED, THROWN) == 1);
    assert_true(count_told(log, ZAPPED) == 1 && count_news(log, RTK_NEWS_CANCELLED, ZAPPED) == 0);
    expect_each_prediction_settled(log);
    stop_sim(sim);
    free_news(log);
}

static void count_final_events(void* context, const Room* room, uint32_t tick, uint64_t hash)
{
    (void)hash;
    uint32_t count = 0;
    match_events(room->match, tick, &count);
    *(uint32_t*)context += count;
}

TEST(on_a_terrible_link_every_final_event_reaches_every_client_exactly_once)
{
    for (uint64_t seed = 0; seed < seed_count(3); seed++) {
        uint32_t final_events = 0;
        ServerConfig config = server_defaults();
        config.on_final_tick = count_final_events;
        config.context = &final_events;
        Sim* sim = start_sim_with(config, CLEAN_LINK, seed);
        NewsLog* logs[4];
        for (int i = 0; i < 4; i++)
            logs[i] = keep_news(add_player(sim));
        FOR_EACH (client, sim->clients)
            (*client)->held_input = NULL;
        sim->network.conditions = (Conditions) { 250, 60, 25, .loss_burst = 6, .duplicate_percent = 10,
            .reorder_percent = 10, .outage_ms = 700, .outage_every_ms = 4000 };
        sim_run(sim, 15 * SECOND);
        heal_and_expect_convergence(sim);
        assert_true(final_events > 100);
        for (int i = 0; i < 4; i++) {
            expect_each_prediction_settled(logs[i]);
            assert_int_equal(
                count_news(logs[i], RTK_NEWS_HAPPENED, ANY_TYPE) + count_news(logs[i], RTK_NEWS_CONFIRMED, ANY_TYPE),
                final_events);
        }
        stop_sim(sim);
        for (int i = 0; i < 4; i++)
            free_news(logs[i]);
    }
}

/* ---- Spawns ---- */

typedef struct {
    uint64_t identity;
    rtk_vec2 position;
    uint32_t frames, changes_of_handle;
    rtk_body body;
} Flight;

/* The client's own stones, of which there must never be two, nor a gap in one's life. */
static bool follow_flight(Flight* flight, const SimClient* client)
{
    rtk_match* match = rtk_client_match(client->client);
    uint32_t count = 0, found = 0;
    const rtk_pose* poses = rtk_client_poses(client->client, &count);
    for (const rtk_pose* pose = poses; pose < poses + count; pose++) {
        if (RTK_IS_NULL(pose->entity) || rtk_entity_kind(pose->entity) != STONE
            || !rtk_entity_exists(match, pose->entity)
            || rtk_entity_owner(match, pose->entity) != rtk_client_player(client->client))
            continue;
        if (flight->frames++ > 0) {
            assert_int_equal(pose->identity, flight->identity);
            assert_between(vec_length(vec_sub(pose->position, flight->position)), 0, 0.2);
            flight->changes_of_handle += !RTK_SAME(pose->body, flight->body);
        }
        flight->identity = pose->identity;
        flight->position = pose->position;
        flight->body = pose->body;
        found++;
    }
    assert_between(found, 0, 1);
    return found == 1;
}

static Flight throw_and_follow(Sim* sim, SimClient* client)
{
    Flight flight = { 0 };
    hold(sim, client, (WorkshopInput) { .fire = true }, 1);
    hold(sim, client, NO_INPUT, 1);
    while (follow_flight(&flight, client))
        hold(sim, client, NO_INPUT, 1);
    for (int frame = 0; frame < 30; frame++) {
        hold(sim, client, NO_INPUT, 1);
        assert_false(follow_flight(&flight, client));
    }
    assert_between(flight.frames, 35, 42);
    return flight;
}

/* Losing the next few datagrams makes the input late, so the server first sends a tick without the stone. */
static bool lose_a_few_upwards(void* context, Datagram* datagram)
{
    uint32_t* left = context;
    bool is_lost = *left > 0 && host_number(&datagram->from) == 1;
    *left -= is_lost;
    return !is_lost;
}

TEST(there_is_one_stone_whether_its_input_reaches_the_server_early_or_late)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 150 }, 1);
    SimClient* client = add_player(sim);
    uint32_t left = 0;
    sim->network.tap = lose_a_few_upwards;
    sim->network.tap_context = &left;
    for (uint32_t lost = 0; lost <= 7; lost++) {
        sim_run(sim, 10 * SECOND);
        left = lost;
        throw_and_follow(sim, client);
        assert_int_equal(data_of(sim, client)->shots, lost + 1);
    }
    assert_true(sim->server->counts.timeline.rollbacks >= 3);
    stop_sim(sim);
}

/* No client foresees it, and it takes the body id that the predicted stone had. */
static void obey_by_making_a_post(rtk_match* match, rtk_player player, const void* command)
{
    (void)player, (void)command;
    rtk_body_create(match->world, &(rtk_body_desc) { .type = RTK_STATIC });
}

TEST(a_stone_keeps_its_identity_and_path_when_a_rollback_changes_its_handle_and_others_spawn_too)
{
    rtk_game game = WORKSHOP;
    game.obey = obey_by_making_a_post;
    Sim* sim = start_sim_of(&game, (Conditions) { .rtt_ms = 200, .jitter_ms = 10 }, 1);
    SimClient *client = add_player(sim), *other = add_player(sim);
    command(other, DEED_NOTE, 0);
    other->held_input = &(WorkshopInput) { .fire = true, .aim = 4 };
    sim_run(sim, 2 * SECOND);
    for (int round = 0; round < 5; round++) {
        command(client, DEED_NOTE, 0);
        assert_int_equal(throw_and_follow(sim, client).changes_of_handle, 1);
    }
    heal_and_expect_convergence(sim);
    stop_sim(sim);
}

/* ---- Storms ---- */

enum { STORM_TICK = 200, STORM_TICKS = 20, STORM_EVENTS = 1000 };

static void raise_a_storm_and_change_level(rtk_match* match)
{
    uint32_t into_storm = rtk_world_tick(match->world) - STORM_TICK;
    for (uint32_t i = 0; into_storm < STORM_TICKS && i < STORM_EVENTS; i++)
        rtk_match_emit(match, THROWN, (rtk_body) { 0 }, &i);
    if (into_storm == STORM_TICKS)
        rtk_match_change_level(match, "calm");
}

TEST(a_new_level_gets_through_behind_a_storm_of_events)
{
    rtk_game game = WORKSHOP;
    game.after_step = raise_a_storm_and_change_level;
    Sim* sim = start_sim_of(&game, BAD_LINK, 1);
    SimClient* client = add_player(sim);
    NewsLog* log = keep_news(client);
    sim_run(sim, 12 * SECOND);
    assert_string_equal(last_news(log, RTK_NEWS_LEVEL)->text, "calm");
    assert_int_equal(count_told(log, THROWN), STORM_TICKS * STORM_EVENTS);
    heal_and_expect_convergence(sim);
    assert_int_equal(sim->server->counts.resyncs, 0);
    stop_sim(sim);
    free_news(log);
}

TEST(a_storm_of_events_is_not_all_predicted)
{
    rtk_game game = WORKSHOP;
    game.after_step = raise_a_storm_and_change_level;
    Sim* sim = start_sim_of(&game, BAD_LINK, 1);
    SimClient* client = await_state(sim, add_client_with(sim, (rtk_client_desc) { .mode = RTK_EXACT }), RTK_PLAYING);
    while (stats_of(client).tick < STORM_TICK + STORM_TICKS / 2)
        hold(sim, client, NO_INPUT, 1);
    assert_between(client->client->follower.news.foreseen.count, 100, STORM_EVENTS);
    stop_sim(sim);
}

RUN_TESTS(BOTH_MODES(a_player_who_stands_in_a_trigger_hears_of_entering_it_once),
    BOTH_MODES(an_own_event_is_predicted_at_once_and_confirmed_once),
    BOTH_MODES(an_event_of_the_wrong_timeline_is_cancelled_and_one_of_the_right_timeline_is_told),
    BOTH_MODES(on_a_terrible_link_every_final_event_reaches_every_client_exactly_once),
    BOTH_MODES(there_is_one_stone_whether_its_input_reaches_the_server_early_or_late),
    BOTH_MODES(a_stone_keeps_its_identity_and_path_when_a_rollback_changes_its_handle_and_others_spawn_too),
    BOTH_MODES(a_new_level_gets_through_behind_a_storm_of_events), CASE(a_storm_of_events_is_not_all_predicted))
