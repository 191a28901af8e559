/* Matches that outlive their worker or their daemon, and games that bring a worker down. */
#include "tests/games/moody.h"
#include "tests/support/crowd.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static int32_t notes_seen_by(const Guest* guest)
{
    rtk_match* match = rtk_client_match(guest->client);
    return match ? ((const MoodyMatch*)rtk_match_data(match))->notes : -1;
}

static void finish(const Daemon* daemon, size_t recordings)
{
    dismiss_guests();
    free(stop_daemon(daemon, SIGINT));
    assert_int_equal(verify_recordings(daemon, test_game_path("moody")), recordings);
}

static void expect_the_same_seat(Guest* guest, rtk_player player, uint64_t reconnects)
{
    await_play(guest, reconnects);
    const MoodyPlayer* data = rtk_player_data(rtk_client_match(guest->client), player);
    assert_true(rtk_client_player(guest->client) == player && data->rank == 7 && data->joined_tick < 600);
    assert_int_equal(notes_seen_by(guest), 42);
    assert_int_equal(rtk_client_get_stats(guest->client).hash_mismatches, 0);
}

TEST(a_match_outlives_its_worker_and_its_daemon_with_its_seats_data_and_settings)
{
    char options[2048];
    free(program_wait(program_start("retick keygen %s", scratch_path("key"))));
    (void)snprintf(options, sizeof options, "%s %s", with_game("moody", "--key"), scratch_path("key"));
    Daemon daemon = start_daemon("survivor", options);
    char id[64], spent[1200];
    (void)snprintf(id, sizeof id, "%s",
        text_at(ask(&daemon, "POST /v1/matches {'match': 'm', 'settings': {'client_kbits': 300}}"), "id"));
    Guest* guests[2];
    for (int i = 0; i < 2; i++) {
        (void)snprintf(spent, sizeof spent, "%s",
            text_at(ask(&daemon, "POST /v1/tokens {'match': 'm', 'account': 'a%d', 'data': {'rank': 7}}", i), "token"));
        guests[i] = seat_guest(&daemon, (rtk_client_desc) { .token = spent, .mode = (rtk_mode)i });
    }
    ask(&daemon, "POST /v1/matches/m/command {'number': 42}");
    AWAIT(notes_seen_by(guests[0]) == 42);
    run_guests_for(400);

    uint32_t tick = guests[0]->server_tick;
    kill(worker_of(&daemon, "m"), SIGKILL);
    for (rtk_player i = 0; i < 2; i++)
        expect_the_same_seat(guests[i], i, 1);
    assert_true(taken_up_at(&daemon, "m") + 15 >= tick);
    restart_daemon(&daemon, options);
    for (rtk_player i = 0; i < 2; i++)
        expect_the_same_seat(guests[i], i, 2);

    json_t* match = ask(&daemon, "GET /v1/matches/m");
    assert_string_equal(text_at(match, "id"), id);
    assert_true(number_at(match, "settings.client_kbits") == 300 && number_at(match, "crashes") == 0);
    await_farewell(invite(&daemon, (rtk_client_desc) { .token = spent }), RTK_ERROR_REFUSED, "used already");
    finish(&daemon, 1);
}

TEST(a_game_that_fails_twice_loses_that_match_alone)
{
    static const struct {
        Mood mood;
        const char* words;
    } cases[] = { { MOOD_CRASH, "the game crashed (Segmentation fault)" }, { MOOD_HANG, "the game hung" },
        { MOOD_RECURSE, "the game crashed (Segmentation fault)" }, { MOOD_EXIT, "the game exited with status 3" } };
    Daemon daemon = start_daemon("moods", with_game("moody", "--workers 1"));
    Guest* bystander = seat_guest(&daemon, (rtk_client_desc) { .match = "calm" });
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Guest* victim = seat_guest(&daemon, (rtk_client_desc) { .match = "m" });
        ask(&daemon, "POST /v1/matches/m/command {'mood': %d}", cases[i].mood);
        await_play(victim, 1);
        assert_int_equal(number_at(ask(&daemon, "GET /v1/matches/m"), "crashes"), 1);
        ask(&daemon, "POST /v1/matches/m/command {'mood': %d}", cases[i].mood);
        await_farewell(victim, RTK_ERROR_SYSTEM, cases[i].words);
        assert_contains(text_at(ask(&daemon, "GET /v1/results/m"), "outcome"), cases[i].words);
        await_play(bystander, 0);
    }
    assert_int_equal(number_at(ask(&daemon, "GET /v1/matches/calm"), "crashes"), 0);
    assert_true(
        metric_of(&daemon, "retick_game_crashes_total") == 8 && metric_of(&daemon, "retick_matches_closed_total") == 4);
    finish(&daemon, 5);
}

TEST(what_a_crash_leaves_crashes_again_when_it_is_replayed)
{
    Daemon daemon = start_daemon("doomed", with_game("moody", ""));
    ask(&daemon, "POST /v1/matches {'match': 'm', 'parameters': {'crash_tick': 40}}");
    AWAIT(!ask_in_vain(&daemon, "GET /v1/results/m")[0]);
    const char* hint = strstr(daemon_log(&daemon), "retick verify");
    assert_non_null(hint);
    Program* replay = program_wait(program_start("%.*s", (int)strcspn(hint, "\n"), hint));
    assert_int_equal(json_array_size(json_at(ask(&daemon, "GET /v1/incidents"), "incidents")), 2);
    assert_contains(replay->errors, "the game crashed at tick 40");
    assert_int_equal(replay->status, 128 + SIGABRT);
    free(replay);
    finish(&daemon, 1);
}

TEST(a_match_that_cannot_be_taken_up_is_closed_and_its_players_learn_no_path)
{
    Daemon daemon = start_daemon("damaged", with_game("moody", ""));
    Guest *guest = seat_guest(&daemon, (rtk_client_desc) { 0 }),
          *other = seat_guest(&daemon, (rtk_client_desc) { .match = "whole" });
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s", only_match("damaged/*-m-*.rtk"));
    run_guests_for(2200);
    kill(worker_of(&daemon, "m"), SIGSTOP);
    write_scratch(strstr(path, "damaged/"), "not a recording", 15);
    write_scratch("damaged/live/stray.json", "{", 1);
    restart_daemon(&daemon, with_game("moody", ""));
    await_farewell(guest, RTK_ERROR_SYSTEM, "could not take the match up again");
    assert_null(strchr(rtk_client_error(guest->client)->message, '/'));
    await_play(other, 1);
    assert_contains(daemon_log(&daemon), path);
    assert_contains(daemon_log(&daemon), "stray.json describes no match");
    assert_int_equal(count_matches("damaged/*-m-*.rtk"), 1);
    dismiss_guests();
    free(stop_daemon(&daemon, SIGINT));
}

TEST(without_recordings_players_are_told_that_the_match_is_lost)
{
    Daemon daemon = start_daemon("forgetful", with_game("moody", "--no-record"));
    Guest* guest = seat_guest(&daemon, (rtk_client_desc) { 0 });
    kill(worker_of(&daemon, "m"), SIGKILL);
    await_farewell(guest, RTK_ERROR_SYSTEM, "keeps no recording");
    finish(&daemon, 0);
}

TEST(sigterm_lets_matches_finish_and_starts_no_more)
{
    Daemon daemon = start_daemon("draining", with_game("moody", ""));
    ask(&daemon, "POST /v1/matches {'match': 'm'}");
    kill(daemon.program->pid, SIGTERM);
    AWAIT(strstr(ask_in_vain(&daemon, "GET /readyz"), "HTTP 503"));
    kill(daemon.program->pid, SIGTERM);
    Guest* guest = seat_guest(&daemon, (rtk_client_desc) { 0 });
    ask(&daemon, "GET /healthz");
    assert_contains(ask_in_vain(&daemon, "POST /v1/matches"), "shutting down");
    await_farewell(invite(&daemon, (rtk_client_desc) { .match = "new" }), RTK_ERROR_REFUSED, "shutting down");
    kill(worker_of(&daemon, "m"), SIGKILL);
    await_play(guest, 1);
    seat_guest(&daemon, (rtk_client_desc) { 0 });
    ask(&daemon, "POST /v1/matches/m/command {'mood': %d}", MOOD_END);
    await_farewell(guest, RTK_ENDED, "it was told to end");
    run_guests_for(300);
    ask(&daemon, "GET /v1/results/m");
    free(stop_daemon(&daemon, 0));
    assert_true(count_matches("draining/results/*.json") == 1 && count_matches("draining/live/*.json") == 0);
    dismiss_guests();
}

TEST(a_drain_ends_at_its_timeout)
{
    Daemon daemon = start_daemon("impatient", with_game("moody", "--drain-timeout 1"));
    Guest* guest = seat_guest(&daemon, (rtk_client_desc) { 0 });
    assert_string_equal(text_at(ask(&daemon, "POST /v1/drain"), "phase"), "draining");
    await_farewell(guest, RTK_ERROR_NETWORK, "shutting down");
    free(stop_daemon(&daemon, 0));
    dismiss_guests();
}

TEST(a_match_that_has_had_no_player_keeps_its_id_and_its_wait)
{
    Daemon daemon = start_daemon("awaiting", with_game("moody", "--empty-timeout 0"));
    char id[64];
    (void)snprintf(id, sizeof id, "%s", text_at(ask(&daemon, "POST /v1/matches {'match': 'm'}"), "id"));
    AWAIT(number_at(ask(&daemon, "GET /v1/matches/m"), "tick") > 20);
    restart_daemon(&daemon, with_game("moody", ""));
    AWAIT(number_at(ask(&daemon, "GET /v1/matches/m"), "tick") > taken_up_at(&daemon, "m") + 5);

    /* As if it had been killed before anything was written. */
    kill(worker_of(&daemon, "m"), SIGSTOP);
    write_scratch(strstr(only_match("awaiting/*.rtk"), "awaiting/"), "", 0);
    restart_daemon(&daemon, with_game("moody", ""));
    assert_string_equal(rtk_client_match_id(seat_guest(&daemon, (rtk_client_desc) { 0 })->client), id);
    kill(worker_of(&daemon, "m"), SIGKILL);
    AWAIT(taken_up_at(&daemon, "m") > 0);
    finish(&daemon, 1);
}

TEST(a_daemon_that_cannot_write_where_it_listens_still_takes_its_matches_up)
{
    Daemon daemon = start_daemon("cramped", with_game("moody", ""));
    Guest* guest = seat_guest(&daemon, (rtk_client_desc) { 0 });
    run_guests_for(400);
    assert_int_equal(mkdir(scratch_path("cramped/admin.new"), 0700), 0);
    restart_daemon(&daemon, with_game("moody", ""));
    await_play(guest, 1);
    assert_contains(daemon_log(&daemon), "cannot write");
    finish(&daemon, 1);
}

RUN_TESTS(CASE(a_match_outlives_its_worker_and_its_daemon_with_its_seats_data_and_settings),
    CASE(a_game_that_fails_twice_loses_that_match_alone), CASE(what_a_crash_leaves_crashes_again_when_it_is_replayed),
    CASE(a_match_that_cannot_be_taken_up_is_closed_and_its_players_learn_no_path),
    CASE(without_recordings_players_are_told_that_the_match_is_lost),
    CASE(sigterm_lets_matches_finish_and_starts_no_more), CASE(a_drain_ends_at_its_timeout),
    CASE(a_match_that_has_had_no_player_keeps_its_id_and_its_wait),
    CASE(a_daemon_that_cannot_write_where_it_listens_still_takes_its_matches_up))
