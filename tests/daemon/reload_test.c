/* New builds of a game in running matches, and several games on one daemon. */
#include "tests/games/moody.h"
#include "tests/support/crowd.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <unistd.h>

static void install(const char* build)
{
    Text module = read_whole(test_game_path(build));
    write_scratch("game.so", module.items, module.count);
    ARRAY_FREE(module);
}

static Daemon start_moody(const char* folder, const char* more)
{
    char options[1024];
    install("moody");
    (void)snprintf(options, sizeof options, "--game %s %s", scratch_path("game.so"), more);
    return start_daemon(folder, options);
}

static rtk_client_desc built_as(const char* build, rtk_mode mode)
{
    return (
        rtk_client_desc) { .game = test_game(build)->game, .mode = mode, .game_hash = test_game(build)->module_hash };
}

static MoodyMatch seen_by(const Guest* guest)
{
    rtk_match* match = rtk_client_match(guest->client);
    return match ? *(const MoodyMatch*)rtk_match_data(match) : (MoodyMatch) { 0 };
}

static void finish(const Daemon* daemon)
{
    dismiss_guests();
    free(stop_daemon(daemon, SIGINT));
}

static double verified(const char* path, const char* build, const char* key)
{
    json_t* verdict = program_json(program_start("retick verify %s --game %s --json", path, test_game_path(build)), 0);
    double number = number_at(verdict, key);
    json_decref(verdict);
    return number;
}

/* With the second build, for ticks of the first. */
static void expect_hint_to_work(const char* command, const char* path, const char* options)
{
    Program* first =
        program_wait(program_start("retick %s %s %s --game %s", command, path, options, test_game_path("moody_tuned")));
    const char* hint = strstr(first->errors, ": add --game /");
    assert_non_null(hint);
    hint += strlen(": add ");
    json_decref(program_json(
        program_start("retick %s %s %s --json %.*s", command, path, options, (int)strcspn(hint, "\n"), hint), 0));
    free(first);
}

TEST(thin_clients_play_on_and_an_exact_one_comes_back_with_the_new_code)
{
    Daemon daemon = start_moody("tuned", "");
    Guest *thin = seat_guest(&daemon, built_as("moody", RTK_THIN)),
          *exact = seat_guest(&daemon, built_as("moody", RTK_EXACT));
    ask(&daemon, "POST /v1/matches/m/command {'number': 5}");
    assert_true(json_is_false(json_at(ask(&daemon, "POST /v1/reload"), "has_changed")));
    install("moody_tuned");
    assert_int_equal(number_at(ask(&daemon, "POST /v1/reload"), "reloaded"), 1);
    await_farewell(exact, RTK_ERROR_VERSION, "connect again with the new build");
    AWAIT(seen_by(thin).step == 2);
    assert_true(seen_by(thin).notes == 5 && rtk_client_get_stats(thin->client).reconnects == 0);

    rtk_client_desc again = built_as("moody_tuned", RTK_EXACT);
    again.resume = rtk_client_resume_token(exact->client);
    exact = seat_guest(&daemon, again);
    assert_true(rtk_client_player(exact->client) == 1 && seen_by(exact).step == 2);
    kill(worker_of(&daemon, "m"), SIGKILL);
    await_play(exact, 1);
    assert_true(seen_by(exact).step == 2 && metric_of(&daemon, "retick_desyncs_total") == 0);
    finish(&daemon);

    const char* path = only_match("tuned/*.rtk");
    assert_true(verified(path, "moody", "ticks") > 20 && verified(path, "moody_tuned", "ticks") > 20);
    assert_int_equal(verified(path, "moody", "ticks"), verified(path, "moody_tuned", "skipped_ticks"));
    expect_hint_to_work("verify", path, "");
    expect_hint_to_work("dump", path, "--tick 9");
}

TEST(data_moves_by_field_name_when_the_tables_change)
{
    Daemon daemon = start_moody("grown", "");
    Guest* old = seat_guest(&daemon, built_as("moody", RTK_THIN));
    ask(&daemon, "POST /v1/matches/m/command {'number': -17}");
    AWAIT(seen_by(old).notes == -17);
    uint32_t ticks = old->server_tick;
    install("moody_grown");
    kill(daemon.program->pid, SIGHUP);
    await_farewell(old, RTK_ERROR_VERSION, "has other field tables");
    await_farewell(invite(&daemon, built_as("moody", RTK_THIN)), RTK_ERROR_VERSION, "different field tables");
    seat_guest(&daemon, built_as("moody_grown", RTK_EXACT));
    json_t* ended = ask(&daemon, "DELETE /v1/matches/m");
    assert_true(number_at(ended, "result.notes") == -17 && number_at(ended, "result.ticks") == number_at(ended, "ticks")
        && number_at(ended, "ticks") > ticks);
    finish(&daemon);
}

TEST(a_bad_module_leaves_the_old_one_running)
{
    Daemon daemon = start_moody("steady", "");
    Guest* guest = seat_guest(&daemon, built_as("moody", RTK_EXACT));
    Text module = read_whole(test_game_path("moody_tuned"));
    for (size_t size = 0; size < 20000; size = size * 8 + 10) {
        write_scratch("game.so", module.items, size);
        assert_contains(ask_in_vain(&daemon, "POST /v1/reload"), "HTTP 400");
    }
    ARRAY_FREE(module);
    install("moody_broken");
    assert_contains(ask_in_vain(&daemon, "POST /v1/reload"), "it crashed when it was tried");
    install("leaky");
    assert_contains(ask_in_vain(&daemon, "POST /v1/reload"), "it is the game \"leaky\", not \"moody\"");
    unlink(scratch_path("game.so"));
    assert_contains(ask_in_vain(&daemon, "POST /v1/reload"), "No such file");
    await_play(guest, 0);
    assert_true(metric_of(&daemon, "retick_worker_restarts_total") == 0 && count_matches("steady/modules/*") == 1);
    finish(&daemon);
}

TEST(a_build_that_fails_only_in_real_matches_is_taken_back_and_closes_none)
{
    Daemon daemon = start_moody("betrayed", "--workers 2");
    Guest* guests[4];
    for (size_t i = 0; i < COUNT_OF(guests); i++)
        guests[i] = invite(&daemon, (rtk_client_desc) { .match = (const char*[]) { "a", "b", "c", "d" }[i] });
    for (size_t i = 0; i < COUNT_OF(guests); i++)
        AWAIT(guests[i]->server_tick > 30);
    install("moody_treacherous");
    ask(&daemon, "POST /v1/reload");
    AWAIT(strstr(daemon_log(&daemon), "goes back to the build"));
    /* One worker may be given the old build back before it has tried the new, and its guests then never leave. */
    uint64_t reconnects = 0;
    for (size_t i = 0; i < COUNT_OF(guests); i++) {
        await_play(guests[i], 0);
        reconnects += rtk_client_get_stats(guests[i]->client).reconnects;
    }
    assert_true(reconnects > 0);
    json_t* matches = json_at(ask(&daemon, "GET /v1/matches"), "matches");
    for (size_t i = 0; i < COUNT_OF(guests); i++)
        assert_int_equal(number_at(json_array_get(matches, i), "crashes"), 0);
    finish(&daemon);
}

TEST(watch_reloads_whenever_the_file_is_rewritten)
{
    Daemon daemon = start_moody("watched", "--watch");
    Guest* guest = seat_guest(&daemon, built_as("moody", RTK_THIN));
    write_scratch("game.so", "\177ELF", 4);
    AWAIT(strstr(daemon_log(&daemon), "was not reloaded"));
    for (uint32_t step = 2; step > 0; step--) {
        unlink(scratch_path("game.so"));
        install(step == 2 ? "moody_tuned" : "moody");
        AWAIT(seen_by(guest).step == step);
    }
    finish(&daemon);
}

TEST(one_daemon_hosts_several_games_and_versions)
{
    char config[4096];
    int size = snprintf(config, sizeof config,
        "bots = 2\n[game old]\ngame = %s\n[game new]\ngame = %s\n[game arena]\ngame = arena\n", test_game_path("moody"),
        test_game_path("moody_second"));
    (void)snprintf(config, sizeof config, "--config %s", write_scratch("games.conf", config, (size_t)size));
    Daemon daemon = start_daemon("varied", config);
    const char* builds[] = { "moody", "moody_second", "arena" };
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        seat_guest(&daemon, (rtk_client_desc) { test_game(builds[i])->game, .match = builds[i] });
        json_t* match = ask(&daemon, "GET /v1/matches/%s", builds[i]);
        assert_string_equal(text_at(match, "game"), test_game(builds[i])->game->name);
        assert_int_equal(number_at(match, "version"), test_game(builds[i])->game->version);
    }
    await_farewell(invite(&daemon, (rtk_client_desc) { .match = "moody_second" }), RTK_ERROR_VERSION, "runs version 2");
    assert_int_equal(number_at(ask(&daemon, "POST /v1/matches {'game': 'moody', 'version': 2}"), "version"), 2);
    assert_contains(ask_in_vain(&daemon, "POST /v1/matches {'game': 'moody', 'version': 3}"), "in that version");
    assert_contains(ask_in_vain(&daemon, "POST /v1/reload {'game': 'moody'}"), "give the game and version");
    finish(&daemon);
}

TEST(a_reloaded_match_is_not_taken_up_as_another_version_that_the_daemon_hosts)
{
    char text[4096];
    install("moody_second");
    int size =
        snprintf(text, sizeof text, "[game old]\ngame = %s\n[game new]\ngame = ./game.so\n", test_game_path("moody"));
    (void)snprintf(text, sizeof text, "--config %s", write_scratch("two.conf", text, (size_t)size));
    Daemon daemon = start_daemon("renumbered", text);
    ask(&daemon, "POST /v1/matches {'match': 'm', 'version': 2, 'game': 'moody'}");
    install("moody_third");
    ask(&daemon, "POST /v1/reload {'version': 2}");
    Guest* guest = seat_guest(&daemon, built_as("moody_third", RTK_THIN));
    kill(worker_of(&daemon, "m"), SIGKILL);
    await_play(guest, 1);
    restart_daemon(&daemon, text);
    await_play(guest, 2);
    assert_int_equal(number_at(ask(&daemon, "POST /v1/reload {'version': 1}"), "reloaded"), 0);
    install("moody_second");
    ask(&daemon, "POST /v1/reload {'version': 3}");
    assert_int_equal(number_at(ask(&daemon, "GET /v1/matches"), "matches.0.version"), 2);
    finish(&daemon);
}

RUN_TESTS(CASE(thin_clients_play_on_and_an_exact_one_comes_back_with_the_new_code),
    CASE(data_moves_by_field_name_when_the_tables_change), CASE(a_bad_module_leaves_the_old_one_running),
    CASE(a_build_that_fails_only_in_real_matches_is_taken_back_and_closes_none),
    CASE(watch_reloads_whenever_the_file_is_rewritten), CASE(one_daemon_hosts_several_games_and_versions),
    CASE(a_reloaded_match_is_not_taken_up_as_another_version_that_the_daemon_hosts))
