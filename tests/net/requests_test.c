/* Commands, messages, and the view times that come with shots. */
#include "tests/support/agreement.h"
#include "tests/support/news_log.h"

TEST(commands_arrive_once_and_in_order_on_a_terrible_link)
{
    Sim* sim =
        start_sim((Conditions) { 200, 80, 30, .duplicate_percent = 20, .outage_ms = 3000, .outage_every_ms = 9000 }, 1);
    SimClient* client = add_player(sim);
    for (uint32_t number = 1; number <= 400; number++) {
        command(client, DEED_NOTE, number);
        sim_run(sim, SECOND / 20);
    }
    heal_and_expect_convergence(sim);
    assert_int_equal(data_of(sim, client)->notes, 400);
    stop_sim(sim);
}

TEST(a_command_lands_on_the_tick_of_the_next_input_and_is_clamped)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 150 }, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, SECOND);
    uint32_t tick = stats_of(client).tick;
    command(client, DEED_NOTE, 70000);
    sim_run(sim, SECOND);
    assert_true(data_of(sim, client)->note_tick == tick + 1 && data_of(sim, client)->last_note == 1000);
    stop_sim(sim);
}

TEST(requests_over_their_limits_fail_with_the_reason)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    rtk_client *early = add_client(sim, "other")->client, *client = NULL;
    rtk_error error;
    assert_false(rtk_client_say(early, "x", 1, &error));
    assert_contains(error.message, "not in a match");
    client = add_player(sim)->client;
    uint32_t commands = 0, messages = 0;
    while (commands < 1000 && rtk_client_command(client, &(WorkshopCommand) { 0 }, &error))
        commands++;
    assert_contains(error.message, "20 a second");
    while (messages < 1000 && rtk_client_say(client, "x", 1, &error))
        messages++;
    assert_true(commands == 40 && messages == 8 && error.code == RTK_ERROR_LIMIT);
    assert_false(rtk_client_say(client, (char[257]) { 0 }, 257, &error) || rtk_client_say(client, NULL, 1, &error));
    assert_contains(error.message, "1 to 256 bytes");
    assert_false(rtk_client_spectate(client, 8, &error));
    assert_contains(error.message, "no slot 8");
    assert_false(rtk_client_command(add_spectator(sim)->client, &(WorkshopCommand) { 0 }, &error));
    assert_contains(error.message, "only a player");
    assert_false(
        rtk_client_command(NULL, NULL, NULL) || rtk_client_command(client, NULL, NULL) || rtk_client_play(NULL, NULL));
    stop_sim(sim);
}

TEST(a_client_that_gets_round_its_own_limit_is_sent_away)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient *spammer = add_player(sim), *listener = add_player(sim);
    NewsLog* log = keep_news(listener);
    for (int i = 0; i < 200 && spammer->state == RTK_PLAYING; i++) {
        spammer->client->sayings = (Allowance) { 0 };
        rtk_client_say(spammer->client, "spam", 4, NULL);
        hold(sim, spammer, NO_INPUT, 1);
    }
    expect_closed(spammer, RTK_ERROR_REFUSED, "more than 4 messages a second");
    assert_between(count_news(log, RTK_NEWS_MESSAGE, ANY_TYPE), 40, 60);
    stop_sim(sim);
    free_news(log);
}

static uint64_t play_and_talk(bool talks)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 100 }, 1);
    NewsLog* logs[4];
    for (int i = 0; i < 4; i++)
        logs[i] = keep_news(i < 3 ? add_player(sim) : add_spectator(sim));
    if (talks) {
        assert_true(rtk_client_say(sim->clients.items[2]->client, "team\0!", 6, NULL));
        assert_true(rtk_client_say(sim->clients.items[3]->client, "hello", 5, NULL));
    }
    sim_run(sim, SECOND);
    for (uint32_t i = 0; talks && i < 4; i++) {
        assert_int_equal(count_news(logs[i], RTK_NEWS_MESSAGE, ANY_TYPE), i % 2 ? 1 : 2);
        FOR_EACH (news, logs[i]->items)
            if (news->kind == RTK_NEWS_MESSAGE)
                assert_memory_equal(news->text, news->player == 2 ? "team\0!" : "hello", news->player == 2 ? 7 : 6);
    }
    uint64_t hash = final_hash_at(sim, server_tick(sim) - 10);
    stop_sim(sim);
    for (int i = 0; i < 4; i++)
        free_news(logs[i]);
    return hash;
}

TEST(messages_go_where_the_game_routes_them_and_are_no_part_of_the_match)
{
    assert_int_equal(play_and_talk(true), play_and_talk(false));
}

/* ---- View times ---- */

typedef struct {
    rtk_body target;
    uint32_t frames;
    double extra_age_ticks;
} Marksman;

static void zap_the_target_as_drawn(void* context, SimClient* client, Input* input)
{
    Marksman* marksman = context;
    if (++marksman->frames % 7 != 0)
        return;
    *(WorkshopInput*)input = (WorkshopInput) { .zap = true, .zap_x = drawn(client, marksman->target).position.x };
    client->client->play->predictor->presenter.interpolated_ticks -= marksman->extra_age_ticks;
}

static void run_if_second(rtk_match* match, rtk_player player, const void* input)
{
    if (player == 1)
        rtk_body_set_velocity(match->world, rtk_player_body(match, player), vec(20, 0));
    WORKSHOP.control(match, player, input);
}

static WorkshopPlayer shoot_at_a_runner(Conditions conditions, double extra_age_ticks, uint64_t* refused)
{
    rtk_game game = WORKSHOP;
    game.control = run_if_second;
    Sim* sim = start_sim_of(&game, conditions, 1);
    SimClient *shooter = add_player(sim), *runner = add_player(sim);
    sim_run(sim, 2 * SECOND);
    Marksman marksman = { body_of(sim, runner), .extra_age_ticks = extra_age_ticks };
    shooter->before_frame = zap_the_target_as_drawn;
    shooter->hook_context = &marksman;
    sim_run(sim, 20 * SECOND);
    /* A late joiner's snapshot must bring the past with it. */
    add_client_with(sim, (rtk_client_desc) { .mode = RTK_EXACT, .spectates = true });
    sim_run(sim, 20 * SECOND);
    WorkshopPlayer result = *data_of(sim, shooter);
    *refused = sim->server->counts.views_refused;
    assert_true(sim->server->counts.resyncs == 0 && result.zaps > 300);
    stop_sim(sim);
    return result;
}

TEST(shots_at_what_is_drawn_hit_on_the_server)
{
    const Conditions links[] = { { .rtt_ms = 0 }, BAD_LINK, { .rtt_ms = 250, .jitter_ms = 20, .loss_percent = 10 } };
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        uint64_t refused = 0;
        WorkshopPlayer result = shoot_at_a_runner(links[i], 0, &refused);
        assert_between(result.hits, 0.99 * result.zaps, result.zaps);
        assert_int_equal(refused, 0);
    }
}

TEST(a_view_time_that_the_connection_cannot_explain_is_refused)
{
    const double ages[] = { 22, -6 };
    for (size_t i = 0; i < COUNT_OF(ages); i++) {
        uint64_t refused = 0;
        WorkshopPlayer result = shoot_at_a_runner((Conditions) { .rtt_ms = 10 }, ages[i], &refused);
        assert_int_equal(result.viewed_zaps, 0);
        assert_true(ages[i] < 0 || refused >= result.zaps);
    }
}

TEST(a_command_fails_rather_than_vanishes_before_a_new_slot_is_entered)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient *player = add_player(sim), *watcher = add_spectator(sim);
    rtk_client_hold(watcher->client, true);
    command(player, DEED_CHANGE_LEVEL, 1);
    sim_run(sim, SECOND);
    assert_true(rtk_client_play(watcher->client, NULL));
    sim_run(sim, SECOND);
    rtk_error error;
    assert_false(rtk_client_command(watcher->client, &(WorkshopCommand) { DEED_NOTE, 1 }, &error));
    assert_contains(error.message, "has entered the match");
    stop_sim(sim);
}

RUN_TESTS(BOTH_MODES(commands_arrive_once_and_in_order_on_a_terrible_link),
    BOTH_MODES(a_command_lands_on_the_tick_of_the_next_input_and_is_clamped),
    CASE(requests_over_their_limits_fail_with_the_reason), CASE(a_client_that_gets_round_its_own_limit_is_sent_away),
    BOTH_MODES(messages_go_where_the_game_routes_them_and_are_no_part_of_the_match),
    BOTH_MODES(shots_at_what_is_drawn_hit_on_the_server),
    BOTH_MODES(a_view_time_that_the_connection_cannot_explain_is_refused),
    CASE(a_command_fails_rather_than_vanishes_before_a_new_slot_is_entered))
