/* Each mistake that a new game is likely to make leads to its cause. */
#include "tests/support/daemons.h"
#include "tests/support/scratch.h"
#include "tests/support/shell.h"

#include <signal.h>
#include <stdio.h>

#define GAME " --game \"$BUILD/tests/games/blunders.so\""
#define SYNCTEST " \"$BUILD/bin/retick\" synctest --ticks 200" GAME
#define SIM " \"$BUILD/bin/retick\" sim --ticks 200 --clients 2" GAME

static size_t count_in(const char* text, const char* part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}

TEST(a_static_variable_that_setup_sets_is_named)
{
    assert_contains(shell(0, SYNCTEST), "ok: 200 ticks");
    assert_contains(shell(1, "BLUNDER=static" SYNCTEST), "by tick 0, the game wrote to static variables: kept_cup\n");
    assert_contains(shell(1, "BLUNDER=static" SYNCTEST " --allow-statics"),
        "tick 70 came out differently: match: total is 100 against 0 after loading a snapshot");
    assert_contains(shell(0, "BLUNDER=static" SIM " --mode exact"), "would not share: kept_cup\n");
}

TEST(each_distinct_failed_call_is_reported_once_and_nothing_passes)
{
    const char* tools[] = { SYNCTEST, SIM };
    for (size_t i = 0; i < 2; i++) {
        const char* said = shell(1, "BLUNDER=calls %s", tools[i]);
        assert_contains(said, "at tick 20, in after_step: rtk_body_set_velocity: body 20 of generation 7");
        assert_contains(said, "at tick 30, in after_step: rtk_match_emit: there is no event type 3");
        assert_int_equal(count_in(said, "a call by the game failed"), 2);
    }
    assert_contains(shell(1, "BLUNDER=calls" SYNCTEST " --json 2>/dev/null"), "\"ok\": false");
    assert_contains(shell(1, "BLUNDER=bot" SIM), "in bot on a thin client: rtk_body_position: the body handle is null");
}

TEST(sims_clients_give_commands_on_a_bad_link)
{
    assert_contains(shell(1, "BLUNDER=obey" SIM " --ticks 600 --rtt 150 --loss 10"), "in obey: rtk_player_body");
}

TEST(a_crash_says_where_it_was)
{
    const char* tools[] = { SYNCTEST " --players 2", SIM };
    for (size_t i = 0; i < 2; i++) {
        const char* said = shell(0, "ulimit -c 0; ! BLUNDER=crash %s", tools[i]);
        assert_contains(said, "rtk_player_data had just given NULL for a free slot");
        assert_contains(said, "the game crashed at tick 40, in after_step: Segmentation fault");
        assert_contains(said, "the last call to fail was at tick 40, in after_step: rtk_entity_data");
    }
}

TEST(a_level_that_is_not_there_is_named_with_those_that_are)
{
    shell(0, "mkdir levels && echo {} >levels/hole1.json && echo {} >levels/hole2.json");
    const char* complaint = "rtk_match_change_level: there is no level \"hole_2\"";
    assert_contains(shell(0, "BLUNDER=nothing" SYNCTEST " --levels levels"), "1 changes of level");
    assert_contains(shell(1, "BLUNDER=level" SYNCTEST " --levels levels"), "--levels has hole1, hole2");
    assert_contains(shell(1, "BLUNDER=level" SIM " --scene levels/hole1.json"), complaint);
    /* With no scenes at all, the game must be building its own. */
    shell(0, "BLUNDER=level" SYNCTEST);
}

TEST(the_tools_take_parameters_and_tickets)
{
    assert_contains(
        shell(0, SIM " --parameters '{\"number\": 90}' --ticket '{\"number\": 7}'"), "total 114 at tick 90");
    assert_contains(shell(0, SYNCTEST " --parameters '{\"number\": 50}'"), "3 endings");
    char without[256];
    (void)snprintf(without, sizeof without, "%s", shell(0, SYNCTEST " --ticket {}"));
    assert_string_not_equal(shell(0, SYNCTEST " --ticket '{\"number\": 7}'"), without);
    assert_contains(shell(2, SIM " --parameters '{\"numbr\": 1}'"), "--parameters: there is no field \"numbr\"");
    assert_contains(shell(2, SYNCTEST " --ticket number=1"), "--ticket: it is not JSON");
    assert_contains(shell(2, "\"$BUILD/bin/retick\" bots 127.0.0.1:1 --ticket {}"), "needs the server's --key");
}

TEST(a_ticket_is_checked_as_its_token_is_made_and_bots_carry_one)
{
    char options[1024];
    shell(0, "\"$BUILD/bin/retick\" keygen key");
    assert_contains(shell(2, "\"$BUILD/bin/retick\" token --key key --account a --data '{\"nam\": 1}'" GAME),
        "--data: there is no field \"nam\"");
    (void)snprintf(
        options, sizeof options, "--game %s --key %s", built("tests/games/blunders.so"), scratch_path("key"));
    Daemon daemon = start_daemon("tickets", options);
    for (int is_running = 0; is_running < 2; is_running++) {
        assert_contains(ask_in_vain(&daemon, "POST /v1/tokens {'match': 'm', 'account': 'a', 'data': {'nam': 1}}"),
            "there is no field \"nam\"; there is: number (HTTP 400)");
        text_at(ask(&daemon, "POST /v1/tokens {'match': 'm', 'account': 'a', 'data': {'number': 1}}"), "token");
        if (!is_running)
            ask(&daemon, "POST /v1/matches {'match': 'm', 'parameters': {'number': 120}}");
    }
    shell(0, "\"$BUILD/bin/retick\" bots %s --match m --count 1 --seconds 30 --key key --ticket '{\"number\": 7}'" GAME,
        daemon.address);
    Program* program = stop_daemon(&daemon, SIGINT);
    assert_contains(program->errors, "total 107 at tick 120");
    free(program);
}

/* A client in another process has its own copy of the variable. */
TEST(diff_does_not_blame_the_server_for_a_static_variable)
{
    char options[1024];
    setenv("BLUNDER", "static", 1);
    (void)snprintf(options, sizeof options, "--game %s", built("tests/games/blunders.so"));
    Daemon daemon = start_daemon("it's-static", options);
    ask(&daemon, "POST /v1/matches {'match': 'default', 'parameters': {'number': 120}}");
    shell(1, "\"$BUILD/bin/retick\" bots %s --count 1 --seconds 30 --mode exact" GAME, daemon.address);
    free(stop_daemon(&daemon, SIGINT));

    const char* said = shell(1, "\"$BUILD/bin/retick\" diff it*/incidents/*.rtk" GAME);
    assert_contains(said, "Odd one out: unknown. Only the server gets its result");
    assert_contains(said, "a static variable that setup sets");
    assert_contains(
        shell(1, "\"$BUILD/bin/retick\" diff it*/incidents/*.rtk 2>hint"), "pass the game's module with --game");
    assert_contains(shell(1, "eval \"\\\"$BUILD/bin/retick\\\" diff it*/incidents/*.rtk $(sed 's/.*: add //' hint)\""),
        "Only the server gets its result");
    unsetenv("BLUNDER");
}

TEST(maths_that_differs_between_machines_gets_a_warning)
{
    shell(0,
        "printf '%%s\\n' '#include <retick/game.h>' '#include <math.h>'"
        " 'float wave(float x) { return sinf(x) + sqrtf(x) + atan2f(x, 2); }'"
        " 'const rtk_game GAME = { .name = \"wavy\" };' 'RTK_EXPORT_GAME(GAME);'"
        " | cc -I\"$BUILD/include\" -shared -fPIC -o wavy.so -x c - -lm");
    const char* said = shell(0, "\"$BUILD/bin/retick\" synctest --ticks 5 --game wavy.so");
    assert_true(strstr(said, "warning: the module calls") && strstr(said, "sinf") && strstr(said, "atan2f"));
    assert_null(strstr(said, "sqrtf"));
    assert_null(strstr(shell(0, "\"$BUILD/bin/retick\" synctest --ticks 5"), "warning"));
}

TEST(dump_shows_an_owner_as_a_player_or_null)
{
    shell(0, "\"$BUILD/bin/retick\" sim --game platformer --ticks 60 --record run");
    json_t* dump = program_json(program_start("retick dump %s", scratch_path("run/server.rtk")), 0);
    assert_int_equal(number_at(dump, "tables.player.1.owner"), 1);
    assert_true(json_is_null(json_at(dump, "entities.coin.0.owner")));
    json_decref(dump);
}

RUN_TESTS(CASE(a_static_variable_that_setup_sets_is_named),
    CASE(each_distinct_failed_call_is_reported_once_and_nothing_passes), CASE(sims_clients_give_commands_on_a_bad_link),
    CASE(a_crash_says_where_it_was), CASE(a_level_that_is_not_there_is_named_with_those_that_are),
    CASE(the_tools_take_parameters_and_tickets), CASE(a_ticket_is_checked_as_its_token_is_made_and_bots_carry_one),
    CASE(diff_does_not_blame_the_server_for_a_static_variable),
    CASE(maths_that_differs_between_machines_gets_a_warning), CASE(dump_shows_an_owner_as_a_player_or_null))
