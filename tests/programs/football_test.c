/* The bundled car football. */
#include "tests/support/bout.h"
#include "tests/support/programs.h"
#include "tools/games/football/football.h"

static FootballMatch* game_of(Bout* bout)
{
    return rtk_match_data(bout->match);
}

static const FootballPlayer* driver_of(Bout* bout, rtk_player who)
{
    return rtk_player_data(bout->match, who);
}

static void await_play(Bout* bout)
{
    for (int tick = 0; tick < 600 && game_of(bout)->phase != FOOTBALL_PLAY; tick++)
        bout_run(bout, 1);
    assert_int_equal(game_of(bout)->phase, FOOTBALL_PLAY);
}

static void place_ball(Bout* bout, rtk_vec2 at, rtk_vec2 velocity)
{
    rtk_body_teleport(bout->world, game_of(bout)->ball, at, 0);
    rtk_body_set_velocity(bout->world, game_of(bout)->ball, velocity);
}

static void place_car(Bout* bout, rtk_vec2 at, float angle)
{
    rtk_body hull = rtk_player_body(bout->match, 0);
    for (int i = 0; i < 2; i++) {
        rtk_body wheel = rtk_joint_describe(bout->world, driver_of(bout, 0)->axles[i]).b;
        rtk_vec2 hub =
            rtk_rotate(rtk_body_local_point(bout->world, hull, rtk_body_position(bout->world, wheel)), angle);
        rtk_body_teleport(bout->world, wheel, (rtk_vec2) { at.x + hub.x, at.y + hub.y }, 0);
    }
    rtk_body_teleport(bout->world, hull, at, angle);
}

/* One car on the left of an empty pitch. */
static Bout* start_practice(FootballInput** input)
{
    Bout* bout = bout_start((BoutDesc) { "football", .people = 1 });
    await_play(bout);
    rtk_body_set_enabled(bout->world, game_of(bout)->ball, false);
    *input = bout_input(bout, 0);
    return bout;
}

static float speed_of(Bout* bout)
{
    return rtk_body_velocity(bout->world, rtk_player_body(bout->match, 0)).x;
}

static float tilt_of(Bout* bout)
{
    return rtk_body_angle(bout->world, rtk_player_body(bout->match, 0));
}

static void press_jump(Bout* bout, FootballInput* input)
{
    input->jump = true;
    bout_run(bout, 1);
    input->jump = false;
}

/* ---- Cars ---- */

TEST(wheels_bring_a_car_to_speed_turn_it_back_and_stop_it)
{
    FootballInput* input = NULL;
    Bout* bout = start_practice(&input);
    input->move = 1;
    bout_run(bout, 45);
    assert_near(speed_of(bout), 8, 0.5);
    input->boost = true;
    bout_run(bout, 30);
    assert_near(speed_of(bout), 13, 0.5);
    *input = (FootballInput) { .move = -1 };
    bout_run(bout, 60);
    assert_near(speed_of(bout), -8, 0.5);
    input->move = 0;
    bout_run(bout, 60);
    assert_near(speed_of(bout), 0, 0.1);
    assert_near(tilt_of(bout), 0, 0.05);
    bout_stop(bout);
}

TEST(a_car_jumps_flips_once_and_lands_on_its_wheels)
{
    FootballInput* input = NULL;
    Bout* bout = start_practice(&input);
    float floor = bout_position(bout, 0).y, most_tilt = 0;
    press_jump(bout, input);
    bout_run(bout, 35);
    assert_between(bout_position(bout, 0).y - floor, 2.3, 2.8);
    for (int tick = 0; tick < 40; tick++) {
        press_jump(bout, input);
        most_tilt = MAX(most_tilt, fabsf(tilt_of(bout)));
    }
    bout_run(bout, 60);
    assert_int_equal(bout->event_counts[FOOTBALL_FLIP], 1);
    assert_between(most_tilt, 3, 3.2);
    assert_near(tilt_of(bout), 0, 0.05);
    assert_near(bout_position(bout, 0).y, floor, 0.05);
    bout_stop(bout);
}

TEST(a_car_flies_on_boost_until_its_tank_is_dry)
{
    FootballInput* input = NULL;
    Bout* bout = start_practice(&input);
    press_jump(bout, input);
    input->boost = true;
    bout_run(bout, 80);
    assert_between(bout_position(bout, 0).y, 6, 13);
    bout_run(bout, 15);
    assert_false(driver_of(bout, 0)->is_boosting);
    input->boost = false;
    bout_run(bout, 185);
    assert_near(driver_of(bout, 0)->fuel, 1, 0);
    bout_stop(bout);
}

TEST(a_car_rights_itself_from_any_angle)
{
    for (int eighth = -4; eighth <= 4; eighth++) {
        FootballInput* input = NULL;
        Bout* bout = start_practice(&input);
        place_car(bout, (rtk_vec2) { 0, abs(eighth) == 4 ? 0.46f : 1.2f }, (float)eighth * RTK_PI / 4);
        bout_run(bout, 90);
        assert_near(tilt_of(bout), 0, 0.05);
        bout_stop(bout);
    }
}

TEST(teams_stay_even_and_a_player_takes_its_wheels_with_it)
{
    Bout* bout = bout_start((BoutDesc) { "football", .people = 4 });
    uint32_t bodies = rtk_world_profile(bout->world).bodies;
    bout_notify(bout, NOTICE_LEAVE, 1);
    bout_run(bout, 1);
    assert_int_equal(rtk_world_profile(bout->world).bodies, bodies - 3);
    bout_notify(bout, NOTICE_JOIN, 4);
    bout_notify(bout, NOTICE_TICKET, 5);
    bout->input.notices.items[1].data[sizeof(TicketHeader) + offsetof(FootballTicket, side)] = 2;
    bout_notify(bout, NOTICE_JOIN, 5);
    bout_run(bout, 1);
    assert_int_equal(driver_of(bout, 0)->team + driver_of(bout, 2)->team, 0);
    assert_int_equal(driver_of(bout, 3)->team + driver_of(bout, 4)->team + driver_of(bout, 5)->team, 3);
    bout_stop(bout);
}

/* ---- The rules ---- */

static void score_in(Bout* bout, float side)
{
    await_play(bout);
    place_ball(bout, (rtk_vec2) { 19 * side, 4 }, (rtk_vec2) { 10 * side, 0 });
    bout_run(bout, 30);
}

TEST(a_goal_counts_once_for_the_last_touch_and_goals_decide_the_match)
{
    Bout* bout = bout_start((BoutDesc) { "football", .people = 2, .parameters = &(FootballParameters) { 1, 2 } });
    await_play(bout);
    place_ball(bout, (rtk_vec2) { bout_position(bout, 0).x, 3 }, (rtk_vec2) { 0, -8 });
    bout_run(bout, 20);
    assert_int_equal(bout->event_counts[FOOTBALL_KICK], 1);
    score_in(bout, 1);
    score_in(bout, -1);
    assert_int_equal(driver_of(bout, 0)->score, 1);
    assert_int_equal(driver_of(bout, 1)->score, 0);
    assert_int_equal(bout->event_counts[FOOTBALL_ROUND_OVER], 0);
    score_in(bout, -1);
    assert_memory_equal(
        rtk_match_result(bout->match), (&(FootballResult) { { 0, 1 }, { 1, 2 } }), sizeof(FootballResult));
    bout_run(bout, 180);
    assert_string_equal(bout->outcome, "the right wins");
    bout_stop(bout);
}

TEST(a_tie_at_full_time_goes_to_the_next_goal)
{
    Bout* bout = bout_start((BoutDesc) { "football", .people = 2 });
    bout_run(bout, 100 * 60);
    assert_int_equal(bout->event_counts[FOOTBALL_ROUND_OVER], 0);
    score_in(bout, 1);
    assert_int_equal(bout->event_counts[FOOTBALL_ROUND_OVER], 1);
    await_play(bout);
    assert_int_equal(game_of(bout)->round, 2);
    assert_int_equal(game_of(bout)->team_score[0], 0);
    bout_stop(bout);
}

/* ---- Bots ---- */

static FootballResult play_for_three_minutes(uint32_t bots)
{
    Bout* bout = bout_start((BoutDesc) { "football", .bots = bots });
    bout_run(bout, 180 * 60);
    FootballResult result = *(const FootballResult*)rtk_match_result(bout->match);
    bout_stop(bout);
    return result;
}

TEST(bots_score_at_the_right_end_and_at_a_good_pace)
{
    FootballResult alone = play_for_three_minutes(1), teams = play_for_three_minutes(4);
    assert_between(alone.goals[0], 7, 30);
    assert_between(alone.goals[1], 0, 1);
    assert_between(teams.goals[0], 2, 12);
    assert_between(teams.goals[1], 2, 12);
}

/* ---- On a bad link ---- */

static double corrections_with(const char* options)
{
    json_t* report = program_json(
        program_start("retick sim --game football --ticks 1200 --rtt 150 --jitter 20 --loss 5 --json %s", options), 0);
    double corrections = json_number_at(report, "client_corrections");
    json_decref(report);
    return corrections;
}

TEST(only_other_cars_cause_corrections_and_fewer_in_exact_mode)
{
    assert_int_equal(corrections_with("--mode exact --clients 1"), 0);
    assert_between(corrections_with("--mode exact"), 1, corrections_with("--mode thin") - 1);
    json_decref(program_json(program_start("retick synctest --game football --json"), 0));
}

RUN_TESTS(CASE(wheels_bring_a_car_to_speed_turn_it_back_and_stop_it),
    CASE(a_car_jumps_flips_once_and_lands_on_its_wheels), CASE(a_car_flies_on_boost_until_its_tank_is_dry),
    CASE(a_car_rights_itself_from_any_angle), CASE(teams_stay_even_and_a_player_takes_its_wheels_with_it),
    CASE(a_goal_counts_once_for_the_last_touch_and_goals_decide_the_match),
    CASE(a_tie_at_full_time_goes_to_the_next_goal), CASE(bots_score_at_the_right_end_and_at_a_good_pace),
    CASE(only_other_cars_cause_corrections_and_fewer_in_exact_mode))
