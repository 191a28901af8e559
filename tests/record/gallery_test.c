/* Planted bugs, each traced by the real commands to its tick and field. */
#include "tests/support/daemons.h"
#include "tests/support/scratch.h"
#include "tests/support/sims.h"

#include <signal.h>

static const json_t* first_field(const json_t* finding)
{
    return json_array_get(json_object_get(finding, "fields"), 0);
}

static void expect_culprit(const json_t* finding, double tick, const char* cause, const char* entity, const char* field)
{
    assert_int_equal(json_number_at(finding, "first_tick"), tick);
    assert_int_equal(json_number_at(finding, "last_agreed_tick"), tick - 1);
    assert_string_equal(text_at(finding, "cause"), cause);
    assert_string_equal(text_at(first_field(finding), "entity"), entity);
    assert_string_equal(text_at(first_field(finding), "field"), field);
}

/* As the game itself noted it. */
static double bug_tick_in(const char* recording)
{
    json_t* dump = program_json(program_start("retick dump %s", recording), 0);
    double tick =
        json_number_at(json_array_get(json_object_get(json_object_get(dump, "tables"), "match"), 0), "bug_tick");
    json_decref(dump);
    return tick;
}

static void trace_in_one_process(const char* bug, const char* entity, const char* field)
{
    char game[4200], pattern[64];
    (void)snprintf(game, sizeof game, "--game %s", built("tests/games/buggy.so"));
    (void)snprintf(pattern, sizeof pattern, "%s/incidents/*.rtk", bug);
    setenv("BUG", bug, 1);
    json_decref(program_json(
        program_start("retick sim %s --mode exact --clients 1 --rtt 120 --loss 5 --ticks 200 --record %s --json", game,
            scratch_path(bug)),
        1));
    double tick = bug_tick_in(only_match(pattern));
    for (int has_game = 0; has_game < 2; has_game++) {
        json_t* finding =
            program_json(program_start("retick diff %s %s --json", only_match(pattern), has_game ? game : ""), 1);
        expect_culprit(finding, tick, "simulation", entity, field);
        assert_int_equal(json_number_at(finding, "field_count"), 1);
        json_decref(finding);
    }
    json_t* result = program_json(program_start("retick synctest %s --json", game), 1);
    /* Leftovers differ only in a match that has been loaded afresh. */
    assert_between(json_number_at(result, "first_tick"), 60, strcmp(bug, "uninitialised") == 0 ? 600 : 60);
    assert_contains(text_at(result, "difference"), field);
    json_decref(result);
    unsetenv("BUG");
}

TEST(a_static_variable)
{
    trace_in_one_process("static", "player 0", "serial");
}

TEST(a_call_of_rand)
{
    trace_in_one_process("rand", "body 0 \"comet\"", "velocity.x");
}

TEST(the_wall_clock)
{
    trace_in_one_process("clock", "match", "stamp");
}

TEST(uninitialised_data)
{
    trace_in_one_process("uninitialised", "gem 0", "owner_tag");
}

/* A real daemon with the sound game, and a real client with the bug. Returns what diff makes of the incident. */
static json_t* trace_over_udp(const char* folder, const char* bug, const char* clients_module)
{
    char game[4200], pattern[64];
    (void)snprintf(game, sizeof game, "--game %s", built("tests/games/buggy.so"));
    (void)snprintf(pattern, sizeof pattern, "%s/incidents/*.rtk", folder);
    Daemon daemon = start_daemon(folder, game);
    setenv("BUG", bug, 1);
    json_decref(program_json(program_start("retick bots %s --game %s --mode exact --count 1 --seconds 3 --json",
                                 daemon.address, built(clients_module)),
        1));
    unsetenv("BUG");
    Program* log = stop_daemon(&daemon, SIGTERM);
    double tick = bug_tick_in(only_match(pattern));
    char line[700];
    (void)snprintf(line, sizeof line,
        "player 0 (exact) diverged at tick %.0f, and is being repaired; see: retick diff %s\n", tick,
        only_match(pattern));
    assert_contains(log->errors, line);
    free(log);
    json_t* finding = program_json(program_start("retick diff %s %s --json", only_match(pattern), game), 1);
    expect_culprit(finding, tick, "simulation", "body 0 \"comet\"", "velocity.x");
    assert_string_equal(text_at(finding, "odd_one_out"), "player 0");
    return finding;
}

TEST(a_nudge_of_one_ulp)
{
    json_t* finding = trace_over_udp("ulp", "ulp", "tests/games/buggy.so");
    assert_int_equal(json_number_at(first_field(finding), "ulps"), 1);
    assert_string_equal(
        json_string_value(json_array_get(json_object_get(first_field(finding), "bits"), 1)), "40400001");
    assert_int_equal(json_object_size(json_object_get(finding, "build_differences")), 0);
    json_decref(finding);
}

TEST(a_different_game_build)
{
    json_t* finding = trace_over_udp("build", "none", "tests/games/buggy_rebuilt.so");
    assert_near(json_number_value(json_array_get(json_object_get(first_field(finding), "values"), 1)), 3.5, 0);
    assert_int_equal(json_object_size(json_object_get(json_object_get(finding, "build_differences"), "game_hash")), 2);
    json_decref(finding);
}

TEST(an_altered_input)
{
    ServerConfig config = server_defaults();
    config.archive = archive_open(scratch_path("input"), NULL);
    Sim* sim = start_sim_with(config, (Conditions) { .rtt_ms = 150 }, 1);
    add_player(sim);
    SimClient* client = await_state(sim, add_client_with(sim, (rtk_client_desc) { .mode = RTK_EXACT }), RTK_PLAYING);
    sim_run(sim, SECOND);
    Predictor* predictor = client->client->play->predictor;
    uint32_t tick = predictor->confirmed_tick + 1;
    ((WorkshopInput*)predictor->script.last.inputs)->move = 0.5f;
    sim_run(sim, 3 * SECOND);
    stop_sim(sim);
    archive_close(config.archive);
    json_t* finding = program_json(program_start("retick diff %s --json", only_match("input/incidents/*")), 1);
    expect_culprit(finding, tick, "inputs", "input of player 0", "move");
    assert_string_equal(text_at(finding, "odd_one_out"), "player 1");
    json_decref(finding);
}

TEST(an_injected_desync_is_reported_where_it_began_and_not_where_it_was_noticed)
{
    const char* links[] = { "--rtt 0", "--rtt 300 --jitter 40 --loss 20", "--rtt 100 --send-rate 10",
        "--rtt 100 --outage 900 --outage-every 4000" };
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        char folder[512];
        (void)snprintf(folder, sizeof folder, "%s%zu", scratch_path("injected"), i);
        json_decref(program_json(
            program_start("retick sim --mode exact --clients 2 --ticks 400 --inject-desync 245 %s --record %s --json",
                links[i], folder),
            1));
        json_t* finding =
            program_json(program_start("retick diff %s/server.rtk %s/client-0.rtk --json", folder, folder), 1);
        assert_true(json_number_at(finding, "first_tick") == 245 && json_number_at(finding, "fields_tick") == 245);
        assert_string_equal(text_at(first_field(finding), "field"), "position.x");
        json_decref(finding);
        json_decref(program_json(program_start("retick diff %s/server.rtk %s/client-1.rtk --json", folder, folder), 0));
    }
}

TEST(a_thin_clients_incident_holds_the_view_that_it_decoded_and_the_one_that_was_sent)
{
    json_decref(program_json(
        program_start("retick sim --clients 2 --ticks 400 --rtt 150 --inject-desync 245 --record %s --json",
            scratch_path("thin")),
        1));
    const char* commands[][2] = { { only_match("thin/incidents/*"), "" },
        { scratch_path("thin/server.rtk"), scratch_path("thin/client-0.rtk") } };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        json_t* finding = program_json(program_start("retick diff %s %s --json", commands[i][0], commands[i][1]), 1);
        const json_t* values = json_object_get(first_field(finding), "values");
        assert_true(json_number_at(finding, "first_tick") == 245 && json_number_at(finding, "field_count") == 1);
        assert_string_equal(text_at(finding, "cause"), "view");
        assert_near(json_number_value(json_array_get(values, 1)) - json_number_value(json_array_get(values, 0)),
            8.0 / 1024, 0.0006);
        json_decref(finding);
    }
    json_t* finding = program_json(
        program_start("retick diff %s %s --json", scratch_path("thin/server.rtk"), scratch_path("thin/client-1.rtk")),
        0);
    assert_between(json_number_at(finding, "compared_ticks"), 300, 500);
    json_decref(finding);
}

RUN_TESTS(CASE(a_static_variable), CASE(a_call_of_rand), CASE(the_wall_clock), CASE(uninitialised_data),
    CASE(a_nudge_of_one_ulp), CASE(a_different_game_build), CASE(an_altered_input),
    CASE(an_injected_desync_is_reported_where_it_began_and_not_where_it_was_noticed),
    CASE(a_thin_clients_incident_holds_the_view_that_it_decoded_and_the_one_that_was_sent))
