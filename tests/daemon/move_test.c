/* A live match that goes from one daemon to another. */
#include "tests/games/moody.h"
#include "tests/support/crowd.h"
#include "tests/support/scratch.h"

#include <signal.h>

static Daemon start_with_key(const char* folder, const char* game, const char* key, const char* more)
{
    char options[1024];
    free(program_wait(program_start("retick keygen %s", scratch_path(key))));
    (void)snprintf(options, sizeof options, "--key %s %s", scratch_path(key), more);
    return start_daemon(folder, with_game(game, options));
}

static const char* token_for(const Daemon* daemon, const char* account)
{
    return text_at(
        ask(daemon, "POST /v1/tokens {'match': 'm', 'account': '%s', 'data': {'rank': 3}}", account), "token");
}

static const char* move(const Daemon* from, const Daemon* to)
{
    return ask_in_vain(from, "POST /v1/matches/m/move {'to': '%s', 'token': '%s'}", to->url, to->token);
}

TEST(players_follow_a_match_there_and_back_and_lose_no_tick)
{
    Daemon daemons[2] = { start_with_key("here", "moody", "key", ""),
        start_with_key("there", "moody", "key", "--listen [::1]:0") };
    ask(daemons,
        "POST /v1/matches {'match': 'm', 'settings': {'tick_rate': 30, 'bots': 4}, 'parameters': {'waste_us': 1}}");
    ask(daemons, "POST /v1/matches/m/command {'number': 9}");
    Guest* guests[3] = { seat_guest(daemons, (rtk_client_desc) { .token = token_for(daemons, "thin") }),
        seat_guest(daemons, (rtk_client_desc) { .token = token_for(daemons, "exact"), .mode = RTK_EXACT }),
        seat_guest(daemons, (rtk_client_desc) { .token = token_for(daemons, "watcher"), .spectates = true }) };
    for (uint32_t trip = 1; trip <= 2; trip++) {
        const Daemon *from = &daemons[1 - trip % 2], *to = &daemons[trip % 2];
        assert_string_equal(move(from, to), "");
        assert_int_equal(taken_up_at(to, "m"), number_at(ask(from, "GET /v1/results/m"), "ticks"));
        for (rtk_player i = 0; i < 3; i++) {
            await_play(guests[i], trip);
            assert_int_equal(rtk_client_player(guests[i]->client), i < 2 ? i : RTK_NOBODY);
            assert_true(((const MoodyMatch*)rtk_match_data(rtk_client_match(guests[i]->client)))->notes == 9);
        }
        assert_string_equal(text_at(ask(from, "GET /v1/results/m"), "moved_to"), to->address);
        json_t* match = ask(to, "GET /v1/matches/m");
        assert_string_equal(text_at(match, "id"), rtk_client_match_id(guests[0]->client));
        assert_true(number_at(match, "settings.tick_rate") == 30 && number_at(match, "parameters.waste_us") == 1);
        Guest* latecomer = seat_guest(from, (rtk_client_desc) { .token = token_for(from, "late") });
        assert_string_equal(rtk_client_match_id(latecomer->client), rtk_client_match_id(guests[0]->client));
        dismiss_guest(latecomer);
    }
    kill(worker_of(daemons, "m"), SIGKILL);
    await_play(guests[1], 3);
    assert_int_equal(rtk_client_get_stats(guests[1]->client).hash_mismatches, 0);
    dismiss_guests();
    for (size_t i = 0; i < 2; i++) {
        free(stop_daemon(&daemons[i], SIGINT));
        assert_int_equal(verify_recordings(&daemons[i], test_game_path("moody")), 2 - i);
    }
}

TEST(a_move_that_fails_leaves_the_match_where_it_was)
{
    Daemon home = start_with_key("home", "moody", "key", "");
    Guest* guest = seat_guest(&home, (rtk_client_desc) { .token = token_for(&home, "stayer") });
    Daemon others[] = { start_with_key("locked", "moody", "other-key", ""),
        start_with_key("foreign", "leaky", "key", ""), start_with_key("newer", "moody_second", "key", ""),
        start_with_key("taken", "moody", "key", "") };
    const char* reasons[] = { "keys differ", "does not host \"moody\"", "another version",
        "there is a match \"m\" already" };
    ask(&others[3], "POST /v1/matches {'match': 'm'}");
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_contains(move(&home, &others[i]), reasons[i]);
        others[i].token[0] ^= 1;
        assert_contains(move(&home, &others[i]), "HTTP 401");
        free(stop_daemon(&others[i], SIGINT));
        assert_contains(move(&home, &others[i]), "the match stays here");
    }
    assert_contains(move(&home, &home), "already");
    await_play(guest, 0);
    assert_int_equal(rtk_client_get_stats(guest->client).reconnects, 0);
    dismiss_guests();
    free(stop_daemon(&home, SIGINT));
    assert_int_equal(verify_recordings(&home, test_game_path("moody")), 1);
}

RUN_TESTS(
    CASE(players_follow_a_match_there_and_back_and_lose_no_tick), CASE(a_move_that_fails_leaves_the_match_where_it_was))
