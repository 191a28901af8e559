/* The real daemon and real clients, over UDP on loopback. */
#include "box2d/base/random.h"
#include "proto/link/udp.h"
#include "tests/support/daemons.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <unistd.h>

static void expect_good_play(Program* bots, int count)
{
    json_t* report = program_json(bots, 0);
    assert_int_equal(json_number_at(report, "connected"), count);
    assert_int_equal(json_number_at(report, "hash_mismatches"), 0);
    assert_true(json_number_at(report, "ticks") >= 30);
    json_decref(report);
}

static void send_garbage(const char* address_text)
{
    Udp udp;
    rtk_address address;
    assert_true(udp_parse_address(address_text, 0, false, &address, NULL) && udp_is_loopback(&address)
        && udp_open_towards(&udp, &address, NULL));
    Random random = { 1 };
    static uint8_t bytes[9000];
    for (int i = 0; i < 500; i++) {
        for (size_t at = 0; at < 64; at++)
            bytes[at] = (uint8_t)random_next(&random);
        udp.transport.send(&udp, &address, bytes, random_below(&random, i % 2 ? 200 : sizeof bytes));
        usleep(2000);
    }
    udp_close(&udp);
}

TEST(several_matches_play_at_once_while_garbage_arrives)
{
    Daemon daemon = start_daemon("busy", "--scene tools/scenes/playground.json");
    Program* early = program_start("retick bots %s --count 9 --matches 3 --seconds 5 --json", daemon.address);
    send_garbage(daemon.address);
    expect_good_play(program_start("retick bots %s --count 2 --match default-2 --seconds 3 --json", daemon.address), 2);
    expect_good_play(early, 9);
    Program* log = stop_daemon(&daemon, SIGINT);
    assert_contains(log->errors, "match \"default-2\": player 4 joined");
    assert_contains(log->errors, "stopped: matches=3 ");
    assert_contains(log->errors, "hash_mismatches=0 dropped_malformed=");
    assert_true(count_matches("busy/*.rtk") == 3);
    json_t* verdict = program_json(program_start("retick verify %s --json", only_match("busy/*-default-2-*")), 0);
    assert_true(json_number_at(verdict, "ticks") > 200);
    json_decref(verdict);
    free(log);
}

TEST(clients_are_told_of_another_game_and_of_a_shutdown)
{
    Daemon daemon = start_daemon("quiet", "--tick-rate 128 --empty-timeout 0 --no-record");
    Program* stranger =
        program_wait(program_start("retick bots %s --game %s", daemon.address, built("tests/games/leaky.so")));
    assert_int_equal(stranger->status, 2);
    assert_contains(stranger->errors, "the server runs the game \"arena\", not \"leaky\"");

    Program* taken = program_wait(program_start("retickd --listen %s", daemon.address));
    assert_int_equal(taken->status, 2);
    assert_contains(taken->errors, "Address already in use");

    Program* stayers = program_start("retick bots %s --count 2 --seconds 50", daemon.address);
    expect_good_play(program_start("retick bots %s --match brief --count 1 --seconds 2 --json", daemon.address), 1);
    usleep(300000);
    Program* log = stop_daemon(&daemon, SIGINT);
    assert_contains(log->errors, "(it stayed empty)");
    assert_int_equal(count_matches("quiet/*.rtk"), 0);
    assert_int_equal(program_wait(stayers)->status, 2);
    assert_contains(stayers->errors, "the server is shutting down");
    free(stranger);
    free(taken);
    free(stayers);
    free(log);
}

TEST(it_records_by_default_and_what_a_kill_leaves_verifies)
{
    setenv("XDG_STATE_HOME", scratch_path("state"), 1);
    Program* daemon = program_start("retickd --port 0");
    char address[80] = "", line[512] = "";
    for (int waits = 0; waits < 2000 && !strstr(line, "\n"); waits++)
        assert_true(usleep(10000) == 0 && pread(fileno(daemon->error_file), line, sizeof line - 1, 0) >= 0);
    assert_int_equal(sscanf(strstr(line, " Hz on "), " Hz on %79s", address), 1);
    expect_good_play(program_start("retick bots %s --mode mixed --seconds 2 --json", address), 4);
    kill(daemon->pid, SIGKILL);
    free(program_wait(daemon));
    json_t* verdict = program_json(program_start("retick verify %s --json", only_match("state/retick/*/*.rtk")), 0);
    assert_true(json_number_at(verdict, "ticks") > 60);
    json_decref(verdict);
}

RUN_TESTS(CASE(it_records_by_default_and_what_a_kill_leaves_verifies),
    CASE(several_matches_play_at_once_while_garbage_arrives), CASE(clients_are_told_of_another_game_and_of_a_shutdown))
