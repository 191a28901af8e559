/* A live match that goes from one daemon to another. */
#include "client/client.h"
#include "tests/games/moody.h"
#include "tests/support/crowd.h"
#include "tests/support/scratch.h"

#include <netinet/in.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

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
        assert_contains(ask_in_vain(to, "GET /v1/results/%s", text_at(match, "id")), "HTTP 404");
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

static void finish(const Daemon* from, const Daemon* to)
{
    dismiss_guests();
    free(stop_daemon(from, SIGINT));
    free(stop_daemon(to, SIGINT));
}

TEST(a_command_that_was_accepted_is_obeyed_before_a_move_or_an_end)
{
    Daemon from = start_daemon("hasty", with_game("moody", "")), to = start_daemon("brisk", with_game("moody", ""));
    for (int round = 0; round < 3; round++) {
        ask(&from, "POST /v1/matches {'match': 'm', 'settings': {'tick_rate': 15}}");
        ask(&from, "POST /v1/matches/m/command {'number': 1}");
        assert_string_equal(move(&from, &to), "");
        ask(&to, "POST /v1/matches/m/command {'number': 10}");
        assert_int_equal(number_at(ask(&to, "DELETE /v1/matches/m"), "result.notes"), 11);
    }
    finish(&from, &to);
}

TEST(a_client_that_is_halfway_in_follows_the_match_and_starts_no_other)
{
    Daemon from = start_daemon("left", with_game("moody", "")), to = start_daemon("reached", with_game("moody", ""));
    ask(&from, "POST /v1/matches {'match': 'm'}");
    Guest* guest = invite(&from, (rtk_client_desc) { 0 });
    AWAIT(guest->client->uplink.is_connected);
    assert_string_equal(move(&from, &to), "");
    await_play(guest, 0);
    assert_string_equal(rtk_client_match_id(guest->client), text_at(ask(&to, "GET /v1/matches/m"), "id"));
    finish(&from, &to);
}

TEST(a_drained_daemon_stays_to_send_latecomers_on)
{
    Daemon from = start_daemon("drained", with_game("moody", "")), to = start_daemon("fresh", with_game("moody", ""));
    ask(&from, "POST /v1/matches {'match': 'm', 'settings': {'empty_seconds': 0}}");
    ask(&from, "POST /v1/drain");
    assert_string_equal(move(&from, &to), "");
    run_guests_for(400);
    Guest* latecomer = seat_guest(&from, (rtk_client_desc) { 0 });
    assert_string_equal(rtk_client_match_id(latecomer->client), text_at(ask(&from, "GET /v1/results/m"), "id"));
    finish(&from, &to);
}

TEST(a_name_that_a_client_chose_is_free_again_after_a_move)
{
    Daemon from = start_daemon("chosen", with_game("moody", "")), to = start_daemon("freed", with_game("moody", ""));
    seat_guest(&from, (rtk_client_desc) { 0 });
    assert_string_equal(move(&from, &to), "");
    ask(&to, "DELETE /v1/matches/m");
    dismiss_guests();
    seat_guest(&to, (rtk_client_desc) { 0 });
    finish(&from, &to);
}

/* The kernel takes its connections, and nothing answers them. */
static int listen_in_silence(unsigned* port)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_true(bind(listener, (struct sockaddr*)&address, sizeof address) == 0 && listen(listener, 64) == 0
        && getsockname(listener, (struct sockaddr*)&address, &(socklen_t) { sizeof address }) == 0);
    *port = ntohs(address.sin_port);
    return listener;
}

static Program* begin_move(const Daemon* daemon, int match, unsigned port)
{
    ask(daemon, "POST /v1/matches {'match': '%d'}", match);
    Program* program =
        program_start("retick ctl --data %s move %d to=http://127.0.0.1:%u token=t", daemon->folder, match, port);
    AWAIT(strstr(ask_in_vain(daemon, "POST /v1/matches/%d/command", match), "being moved"));
    return program;
}

TEST(moves_that_wait_for_a_thread_share_their_limit_of_time)
{
    unsigned port = 0;
    int listener = listen_in_silence(&port);
    setenv("UV_THREADPOOL_SIZE", "1", 1);
    Daemon daemon = start_daemon("stuck", with_game("moody", ""));
    unsetenv("UV_THREADPOOL_SIZE");
    Program* moves[6];
    for (int i = 0; i < 6; i++)
        moves[i] = begin_move(&daemon, i, port);
    AWAIT(!ask_in_vain(&daemon, "POST /v1/matches/5/command")[0]);
    for (int i = 0; i < 6; i++)
        expect_bad_input(moves[i], "the match stays here");
    close(listener);
    free(stop_daemon(&daemon, SIGINT));
}

TEST(calls_that_come_as_the_daemon_stops_do_it_no_harm)
{
    unsigned port = 0;
    int listener = listen_in_silence(&port);
    Daemon daemon = start_daemon("stopping", with_game("moody", ""));
    struct sockaddr_in admin = { AF_INET, htons((uint16_t)strtoul(strrchr(daemon.url, ':') + 1, NULL, 10)),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    int caller = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(connect(caller, (struct sockaddr*)&admin, sizeof admin), 0);
    Program* pending = begin_move(&daemon, 0, port);
    kill(daemon.program->pid, SIGINT);
    AWAIT(count_matches("stopping/results/*.json") == 1);
    run_guests_for(1000);
    assert_true(dprintf(caller, "GET /v1/recordings HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n", daemon.token) > 0);
    close(listener);
    expect_bad_input(pending, "the match stays here");
    free(stop_daemon(&daemon, 0));
    close(caller);
}

RUN_TESTS(CASE(players_follow_a_match_there_and_back_and_lose_no_tick),
    CASE(a_move_that_fails_leaves_the_match_where_it_was),
    CASE(a_command_that_was_accepted_is_obeyed_before_a_move_or_an_end),
    CASE(a_client_that_is_halfway_in_follows_the_match_and_starts_no_other),
    CASE(a_drained_daemon_stays_to_send_latecomers_on), CASE(a_name_that_a_client_chose_is_free_again_after_a_move),
    CASE(moves_that_wait_for_a_thread_share_their_limit_of_time),
    CASE(calls_that_come_as_the_daemon_stops_do_it_no_harm))
