/* The command line's contract: its JSON keys, exit statuses and errors. */
#include "tests/support/programs.h"

#define SCENE "tools/scenes/playground.json"

TEST(step_prints_the_same_state_at_every_lane_width)
{
    json_t* first = NULL;
    for (const char* const* lanes = (const char* const[]) { "4", "8", "16", NULL }; *lanes; lanes++) {
        setenv("RETICK_LANES", *lanes, 1);
        json_t* result = program_json(program_start("retick step " SCENE " --ticks 200 --json"), 0);
        unsetenv("RETICK_LANES");
        first = first ? first : json_incref(result);
        assert_true(json_equal(result, first));
        json_decref(result);
    }
    const char *hash = NULL, *name = NULL, *type = NULL;
    double x = 0, y = 0, unused = 0, spin = 0;
    int is_asleep = 1;
    assert_int_equal(json_unpack(first, "{s:s}", "hash", &hash), 0);
    assert_int_equal(json_unpack(json_array_get(json_object_get(first, "bodies"), 2),
                         "{s:s, s:s, s:[FF], s:F, s:[FF], s:F, s:b !}", "name", &name, "type", &type, "position", &x,
                         &y, "angle", &unused, "velocity", &unused, &unused, "spin", &spin, "asleep", &is_asleep),
        0);
    assert_true(strlen(hash) == 16 && strcmp(name, "paddle") == 0 && strcmp(type, "dynamic") == 0 && !is_asleep);
    assert_near(x + y + spin, 14 + 3.5 + 1, 1e-3);
    json_decref(first);
}

static json_t* simulate(int seed)
{
    return program_json(
        program_start(
            "retick sim --clients 8 --ticks 400 --mode thin --rtt 150 --jitter 20 --loss 5 --seed %d --json", seed),
        0);
}

TEST(sim_plays_arena_on_a_bad_link_and_repeats_exactly_for_a_seed)
{
    json_t *first = simulate(1), *again = simulate(1), *other = simulate(2);
    assert_true(json_equal(first, again));
    assert_false(json_equal(json_object_get(first, "final_hash"), json_object_get(other, "final_hash")));
    assert_true(json_number_at(first, "connected") == 8 && json_number_at(first, "hash_mismatches") == 0);
    assert_between(json_number_at(first, "inputs_lost_percent"), 0, 0.1);
    assert_between(json_number_at(first, "down_bytes_per_tick"), 60, 500);
    assert_true(json_number_at(first, "client_rollbacks") > json_number_at(first, "server_rollbacks"));
    json_decref(first);
    json_decref(again);
    json_decref(other);
}

TEST(synctest_passes_arena_and_catches_a_static_variable)
{
    json_t* sound = program_json(program_start("retick synctest --scene " SCENE " --players 64 --ticks 200 --json"), 0);
    json_t* leaky = program_json(program_start("retick synctest --game %s --json", built("tests/games/leaky.so")), 1);
    assert_true(json_is_true(json_object_get(sound, "ok")) && json_is_false(json_object_get(leaky, "ok")));
    assert_int_equal(json_number_at(leaky, "first_tick"), 25);
    assert_contains(json_string_value(json_object_get(leaky, "difference")), "match: laps is 1 against 2");
    json_decref(sound);
    json_decref(leaky);
}

static void check_survey_figure(const json_t* figure)
{
    const char *name = NULL, *unit = NULL;
    json_t *usual = NULL, *large = NULL, *growth = NULL, *baseline = NULL;
    int follows_size = 0;
    assert_int_equal(
        json_unpack((json_t*)figure, "{s:s, s:s, s:[oo!], s:b, s:o, s?o !}", "name", &name, "unit", &unit, "values",
            &usual, &large, "follows_size", &follows_size, "growth", &growth, "baseline", &baseline),
        0);
    /* So few frames may all be of one kind. */
    if (!strstr(name, ": update"))
        assert_true(json_is_real(usual) && json_is_real(large) && json_real_value(usual) >= 0);
    if (json_is_real(growth) && !follows_size)
        assert_near(json_real_value(growth) * json_real_value(usual), json_real_value(large), 1e-3);
    if (baseline)
        assert_int_equal(
            json_unpack(baseline, "{s:s, s:[FF!] !}", "name", &name, "values", &(double) { 0 }, &(double) { 0 }), 0);
}

TEST(each_survey_reports_its_figures_at_two_sizes)
{
    static const char* const surveys[][2] = { { "queries", "ray" }, { "client", "brawl, thin: update" },
        { "join", "thin: server" }, { "spawn", "create a body with a box" },
        { "loading", "JSON scene: read and check" }, { "recording", "a tick, on its thread" }, { "asleep", "step" },
        { "memory", "thin: memory" } };
    for (size_t i = 0; i < sizeof surveys / sizeof *surveys; i++) {
        json_t *result = program_json(program_start("retick bench %s --quick --json", surveys[i][0]), 0),
               *figures = NULL;
        const char* size_unit = NULL;
        int sizes[2] = { 0 };
        assert_int_equal(json_unpack(result, "{s:[ii!], s:s, s:o !}", "sizes", &sizes[0], &sizes[1], "size_unit",
                             &size_unit, "figures", &figures),
            0);
        assert_between((double)sizes[1] / sizes[0], 1.9, 2);
        assert_string_equal(json_string_value(json_object_get(json_array_get(figures, 0), "name")), surveys[i][1]);
        for (size_t number = 0; number < json_array_size(figures); number++)
            check_survey_figure(json_array_get(figures, number));
        json_decref(result);
    }
    Program* table = program_wait(program_start("retick bench queries --quick"));
    assert_contains(table->out, "stock RayCast");
    free(table);
}

static void expect_figures(const char* arguments, const char* list, const char* name, const char* const* keys)
{
    json_t* result = program_json(program_start("retick bench %s --json", arguments), 0);
    const json_t* first = json_array_get(json_object_get(result, list), 0);
    assert_string_equal(json_string_value(json_object_get(first, "name")), name);
    for (; *keys; keys++)
        assert_true(json_number_at(first, *keys) > 0);
    json_decref(result);
}

TEST(bench_reports_each_figure)
{
    const char* const physics[] = { "tick_us", "restore_us", "snapshot_bytes", "stock_step_us", NULL };
    expect_figures("physics --scene " SCENE, "scenes", SCENE, physics);
    expect_figures("physics --only vehicles --ticks 120", "scenes", "vehicles", physics);
    expect_figures("physics --only crowd --ticks 120", "scenes", "crowd", physics);
    expect_figures(
        "rollback --only duel", "scenes", "duel", (const char*[]) { "rollback_us", "tick_us", "reused_share", NULL });
    expect_figures(
        "threads --only duel --scale 2", "scenes", "duel", (const char*[]) { "threaded_tick_us", "speedup", NULL });
}

TEST(every_command_has_help)
{
    const char* commands[] = { "retickd", "retick", "retick step", "retick bots", "retick sim", "retick synctest",
        "retick replay", "retick bench", "retick relay", "retick hashes", "retick diff", "retick verify", "retick dump",
        "retick bench asleep" };
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        Program* program = program_wait(program_start("%s --help", commands[i]));
        assert_int_equal(program->status, 0);
        assert_contains(program->out, commands[i]);
        assert_true(strlen(program->out) > 300);
        free(program);
    }
}

TEST(bad_usage_gets_status_2_and_names_the_cause)
{
    static const char* const cases[][2] = {
        { "retick", "Usage" },
        { "retick stpe", "\"stpe\" is not a command" },
        { "retick step", "SCENE is missing" },
        { "retick step " SCENE " extra", "unexpected argument \"extra\"" },
        { "retick step " SCENE " --ticks -1", "--ticks must be a whole number" },
        { "retick step " SCENE " --ticks 1.5", "not \"1.5\"" },
        { "retick step " SCENE " --tocks 1", "--tocks" },
        { "retick step Makefile", "Makefile: line 1" },
        { "retick step tools", "tools: Is a directory" },
        { "retick sim --loss nan", "--loss must be a number from 0 to 100" },
        { "retick sim --seed -1", "--seed must be a whole number" },
        { "retick sim --loss 100", "no client could stay connected" },
        { "retick sim --burst 3", "--burst needs --loss" },
        { "retick sim --burst 1 --loss 60", "can lose at most 50%" },
        { "retick sim --queue 50", "--queue needs --down-kbits or --up-kbits" },
        { "retick sim --spike 100", "--spike needs --spike-every" },
        { "retick sim --spike 100 --spike-every 150", "more than the 200 ms that one lasts" },
        { "retick sim --outage-every 100", "--outage-every needs --outage" },
        { "retick relay 127.0.0.1:7777 --outage 500 --outage-every 500", "more than the 500 ms that one lasts" },
        { "retick relay 127.0.0.1:7778", "both the server and the relay" },
        { "retick relay 127.0.0.1:7777 --listen 0.0.0.0", "add --open" },
        { "retick synctest --game chess", "no bundled game \"chess\"" },
        { "retick synctest --game ./Makefile", "cannot load the game" },
        { "retick bots 127.0.0.1:port", "is not an address" },
        { "retick bench physics --only soup", "no scene \"soup\"; there are: duel brawl" },
        { "retick bench chemistry", "no benchmark \"chemistry\"" },
        { "retickd --tick-rate 14", "from 15 to 240" },
        { "retickd --listen 0.0.0.0", "or --open" },
        { "retickd --port 0 --scene missing.json", "missing.json: No such file" },
        { "retickd --port 0 --data Makefile/data", "--data: cannot write" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Program* program = program_wait(program_start("%s", cases[i][0]));
        assert_contains(program->errors, cases[i][1]);
        assert_int_equal(program->status, 2);
        assert_string_equal(program->out, "");
        free(program);
    }
}

RUN_TESTS(CASE(step_prints_the_same_state_at_every_lane_width),
    CASE(sim_plays_arena_on_a_bad_link_and_repeats_exactly_for_a_seed),
    CASE(synctest_passes_arena_and_catches_a_static_variable), CASE(bench_reports_each_figure),
    CASE(each_survey_reports_its_figures_at_two_sizes), CASE(every_command_has_help),
    CASE(bad_usage_gets_status_2_and_names_the_cause))
