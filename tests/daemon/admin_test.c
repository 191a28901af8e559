/* The admin API, and retick ctl. */
#include "server/admin/admin.h"
#include "server/admin/request.h"
#include "tests/games/moody.h"
#include "tests/support/crowd.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static Daemon start_guarded(const char* folder, const char* more)
{
    char options[1024];
    free(program_wait(program_start("retick keygen %s", scratch_path("key"))));
    (void)snprintf(options, sizeof options, "--key %s %s", scratch_path("key"), more);
    return start_daemon(folder, with_game("moody", options));
}

static void finish(const Daemon* daemon)
{
    dismiss_guests();
    free(stop_daemon(daemon, SIGINT));
}

TEST(no_call_works_without_the_token)
{
    Daemon daemon = start_guarded("guarded", "");
    ask(&daemon, "POST /v1/matches {'match': 'm'}");
    char nearly[sizeof daemon.token + 1], longer[sizeof daemon.token + 1];
    (void)snprintf(nearly, sizeof nearly, "%.*s", (int)strlen(daemon.token) - 1, daemon.token);
    (void)snprintf(longer, sizeof longer, "%sx", daemon.token);
    const char* tokens[] = { NULL, "", "wrong", nearly, longer };
    for (const Route* route = ROUTES; route->method; route++) {
        char path[128];
        (void)snprintf(path, sizeof path, "%s", route->path);
        if (strchr(path, '*'))
            *strchr(path, '*') = 'm';
        bool is_public = strcmp(path, "/") == 0 || strcmp(path, "/healthz") == 0 || strcmp(path, "/readyz") == 0;
        for (size_t i = 0; i < COUNT_OF(tokens); i++) {
            Bytes answer = { 0 };
            rtk_error error = { .message = "" };
            request_bytes(&(Request) { route->method, daemon.url, path, tokens[i], NULL, 20000 }, &answer, &error);
            assert_contains(error.message, is_public ? "" : "HTTP 401");
            assert_true(!is_public || !error.message[0]);
            ARRAY_FREE(answer);
        }
    }
    assert_string_equal(text_at(ask(&daemon, "GET /v1/status"), "phase"), "serving");
    assert_int_equal(number_at(ask(&daemon, "GET /v1/status"), "matches"), 1);
    struct stat status;
    assert_true(stat(scratch_path("guarded/admin-token"), &status) == 0 && (status.st_mode & 077) == 0);
    assert_null(strstr(daemon_log(&daemon), daemon.token));
    finish(&daemon);
}

TEST(a_backend_runs_a_match_from_creation_to_result)
{
    Daemon daemon = start_guarded("backend", "");
    json_t* made = ask(&daemon,
        "POST /v1/matches {'match': 'a/b <&> ..', 'game': 'moody', 'settings': {'tick_rate': 120, 'bots': 3}, "
        "'parameters': {'waste_us': 2}, 'scene': {'bodies': [{'type': 'static', 'position': [0, -9], 'shapes': "
        "[{'box': [5, 1]}]}]}}");
    char id[64], recording[200];
    const char* path = "/v1/matches/a%2Fb%20%3C%26%3E%20..";
    (void)snprintf(id, sizeof id, "%s", text_at(made, "id"));
    (void)snprintf(recording, sizeof recording, "%s", text_at(made, "recording"));
    assert_string_equal(text_at(made, "address"), daemon.address);
    Guest* guests[3];
    for (int i = 0; i < 3; i++)
        guests[i] = seat_guest(&daemon,
            (rtk_client_desc) {
                .token = text_at(
                    ask(&daemon, "POST /v1/tokens {'match': 'a/b <&> ..', 'account': 'a%d', 'data': {'rank': %d}}", i,
                        10 + i),
                    "token") });
    const MoodyPlayer* data = rtk_player_data(rtk_client_match(guests[2]->client), 1);
    assert_true(data->rank == 11 && strcmp(data->account, "a1") == 0
        && rtk_client_get_stats(guests[0]->client).tick_rate == 120);

    json_t* match = ask(&daemon, "GET %s", path);
    assert_true(number_at(match, "bodies") == 4 && number_at(match, "parameters.waste_us") == 2
        && number_at(match, "seats.2.player") == 2);
    assert_true(number_at(match, "seats.2.rtt_ms") > 0 && strcmp(text_at(match, "seats.2.account"), "a2") == 0);
    AWAIT(number_at(ask(&daemon, "GET /v1/matches"), "matches.0.players") == 3);
    ask(&daemon, "POST %s/kick {'account': 'a1', 'reason': 'too good'}", path);
    await_farewell(guests[1], RTK_ERROR_REFUSED, "too good");
    ask(&daemon, "POST %s/kick {'player': 2}", path);
    await_farewell(guests[2], RTK_ERROR_REFUSED, "operator");
    ask(&daemon, "POST %s/command {'number': 12}", path);
    ask(&daemon, "POST %s/command {'number': 30, 'mood': %d}", path, MOOD_END);
    await_farewell(guests[0], RTK_ENDED, "it was told to end");

    const char* late = text_at(ask(&daemon, "POST /v1/tokens {'match': 'a/b <&> ..', 'account': 'late'}"), "token");
    await_farewell(invite(&daemon, (rtk_client_desc) { .token = late }), RTK_ENDED, "it was told to end");
    assert_contains(ask_in_vain(&daemon, "GET %s", path), "HTTP 404");
    assert_string_equal(text_at(ask(&daemon, "GET /v1/recordings"), "recordings.0.name"), recording);
    restart_daemon(&daemon, with_game("moody", ""));
    json_t* result = ask(&daemon, "GET /v1/results/%s", id);
    assert_true(number_at(result, "result.notes") == 42 && json_is_true(json_at(result, "is_finished")));
    finish(&daemon);
    assert_int_equal(verify_recordings(&daemon, test_game_path("moody")), 1);
}

TEST(a_bad_request_names_its_fault_and_changes_nothing)
{
    static const char* const cases[][2] = {
        { "POST /v1/matches {'match': 'm'}", "already (HTTP 409)" },
        { "POST /v1/matches {'match': 'two\\nlines'}", "printable" },
        { "POST /v1/matches {'match': 7}", "HTTP 400" },
        { "POST /v1/matches {'gmae': 'moody'}", "gmae" },
        { "POST /v1/matches {'game': 'chess'}", "does not host \"chess\"" },
        { "POST /v1/matches {'game': 'moody', 'version': 'one'}", "HTTP 400" },
        { "POST /v1/matches {'settings': {'tick_rate': 1000}}", "tick_rate" },
        { "POST /v1/matches {'settings': 4}", "settings" },
        { "POST /v1/matches {'parameters': {'waste_us': -1}}", "waste_us" },
        { "POST /v1/matches {'parameters': {'lives': 3}}", "lives" },
        { "POST /v1/matches {'scene': '../../etc/passwd'}", "--levels" },
        { "POST /v1/matches {'scene': {'bodies': [{'shapes': [{'circle': -1}]}]}}", "bodies[0]" },
        { "POST /v1/matches [1]", "must be a JSON object" },
        { "POST /v1/matches/m/command {'mood': 99}", "mood" },
        { "POST /v1/matches/m/kick {}", "either" },
        { "POST /v1/matches/m/kick {'player': 3}", "HTTP 404" },
        { "POST /v1/matches/m/move {'to': 'file:///etc/passwd', 'token': 't'}", "stays here" },
        { "POST /v1/tokens {'match': 'm'}", "account" },
        { "POST /v1/tokens {'match': 'm', 'account': 'a', 'seconds': 0}", "lasts from 1" },
        { "POST /v1/imports {'match': 'n', 'spec': {}, 'parcel': 'AAAA', 'keys': [], 'needs_token': true, "
          "'has_address': true}",
            "HTTP 400" },
        { "DELETE /v1/matches/nowhere", "HTTP 404" },
        { "GET /v1/matches/m%00", "HTTP 404" },
        { "GET /v1/recordings/admin-token", "HTTP 404" },
        { "GET /v1/incidents/..%2Fadmin-token", "HTTP 404" },
        { "GET /v1/results/..%2Flive", "HTTP 404" },
        { "PUT /v1/matches", "HTTP 405" },
    };
    Daemon daemon = start_guarded("picky", "");
    ask(&daemon, "POST /v1/matches {'match': 'm'}");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(ask_in_vain(&daemon, "%s", cases[i][0]), cases[i][1]);
    assert_true(metric_of(&daemon, "retick_matches") == 1 && metric_of(&daemon, "retick_worker_restarts_total") == 0);
    finish(&daemon);
}

TEST(matches_go_to_the_least_loaded_worker_and_are_refused_before_others_suffer)
{
    Daemon daemon = start_daemon("loaded", with_game("moody", "--workers 2 --max-load 20"));
    double busy =
        number_at(ask(&daemon, "POST /v1/matches {'match': 'heavy', 'parameters': {'waste_us': 2500}}"), "worker");
    AWAIT(number_at(ask(&daemon, "GET /v1/status"), busy == 0 ? "workers.0.load" : "workers.1.load") > 0.12);
    for (int i = 0; i < 3; i++)
        assert_true(number_at(ask(&daemon, "POST /v1/matches"), "worker") != busy);
    ask(&daemon, "POST /v1/matches {'parameters': {'waste_us': 4000}}");
    AWAIT(number_at(ask(&daemon, "GET /v1/status"), busy == 0 ? "workers.1.load" : "workers.0.load") > 0.2);
    assert_contains(ask_in_vain(&daemon, "POST /v1/matches"), "too busy to start another match");
    await_farewell(invite(&daemon, (rtk_client_desc) { .match = "new" }), RTK_ERROR_REFUSED, "too busy");
    seat_guest(&daemon, (rtk_client_desc) { .match = "heavy" });
    finish(&daemon);
}

TEST(the_limit_of_matches_holds_across_workers)
{
    Daemon daemon = start_daemon("limited", with_game("moody", "--workers 3 --max-matches 4"));
    assert_contains(ask_in_vain(&daemon, "POST /v1/matches {'game': 'chess'}"), "HTTP 400");
    for (int i = 0; i < 4; i++)
        ask(&daemon, "POST /v1/matches {'match': 'm%d'}", i);
    assert_contains(ask_in_vain(&daemon, "POST /v1/matches"), "its limit of 4 (HTTP 503)");
    await_farewell(invite(&daemon, (rtk_client_desc) { 0 }), RTK_ERROR_REFUSED, "its limit of 4");
    ask(&daemon, "DELETE /v1/matches/m0");
    seat_guest(&daemon, (rtk_client_desc) { 0 });
    finish(&daemon);
}

TEST(metrics_count_what_happened_and_pass_promtool)
{
    Daemon daemon = start_guarded("measured", "");
    Guest* guest = seat_guest(&daemon,
        (rtk_client_desc) {
            .token = text_at(ask(&daemon, "POST /v1/tokens {'match': 'm', 'account': 'a'}"), "token") });
    await_farewell(invite(&daemon, (rtk_client_desc) { 0 }), RTK_ERROR_REFUSED, "only those who have a connect token");
    AWAIT(metric_of(&daemon, "retick_ticks_total") > 60);
    assert_true(metric_of(&daemon, "retick_clients") == 1
        && metric_of(&daemon, "retick_drops_total{reason=\"bad_token\"}") >= 1);
    assert_true(metric_of(&daemon, "retick_tick_seconds_count") > 50
        && metric_of(&daemon, "retick_tick_lateness_seconds_count") > 50);
    assert_true(metric_of(&daemon, "retick_sent_bytes_total") > 1000 && metric_of(&daemon, "retick_inputs_total") > 10);
    kill(worker_of(&daemon, "m"), SIGKILL);
    await_play(guest, 1);
    assert_true(
        metric_of(&daemon, "retick_ticks_total") > 60 && metric_of(&daemon, "retick_worker_restarts_total") == 1);
    char command[3 * PATH_MAX];
    (void)snprintf(command, sizeof command, "'%s' ctl metrics --data '%s' | promtool check metrics",
        built("bin/retick"), daemon.folder);
    assert_int_equal(system(command), 0); // NOLINT(cert-env33-c)
    finish(&daemon);
}

#define CTL(daemon, words, ...) program_start("retick ctl --data %s " words, (daemon).folder, ##__VA_ARGS__)

static void expect_output(Program* program, const char* words)
{
    if (program_wait(program)->status != 0)
        fail_msg("%s", program->errors);
    assert_contains(program->out, words);
    free(program);
}

TEST(ctl_does_all_of_it_from_a_shell)
{
    Daemon daemon = start_guarded("shell", ""), other = start_guarded("other", "");
    expect_output(
        CTL(daemon, "create match=123 scene=@tools/scenes/playground.json settings.bots=2 parameters.waste_us=3"),
        "\"match\": \"123\"");
    expect_output(CTL(daemon, "matches"), "\n123    moody  1  ");
    json_t* token = program_json(CTL(daemon, "token match=123 account=007 data.rank=4 --json"), 0);
    Guest* guest = seat_guest(&daemon, (rtk_client_desc) { .token = text_at(token, "token") });
    json_decref(token);
    expect_output(CTL(daemon, "inspect 123"), "\"account\": \"007\"");
    expect_output(CTL(daemon, "command 123 number=6"), "\"tick\"");
    expect_output(CTL(daemon, "move 123 to=%s token=@%s/admin-token", other.url, other.folder), other.address);
    await_play(guest, 1);
    expect_output(CTL(other, "kick 123 account=007"), "007");
    await_farewell(guest, RTK_ERROR_REFUSED, "operator");
    expect_output(CTL(other, "end 123 reason=enough"), "\"notes\": 6");
    expect_output(
        program_start("retick ctl results --admin %s --admin-token-file %s/admin-token", other.url, other.folder),
        "enough");

    char name[200], here[PATH_MAX];
    (void)snprintf(name, sizeof name, "%s", text_at(ask(&daemon, "GET /v1/recordings"), "recordings.0.name"));
    assert_true(getcwd(here, sizeof here) && chdir(scratch_path("")) == 0);
    Program* fetch = CTL(daemon, "recording %s", name);
    expect_bad_input((program_wait(fetch), free(fetch), CTL(daemon, "recording %s", name)), "here already");
    assert_int_equal(chdir(here), 0);
    expect_output(program_start("retick verify %s --game %s", scratch_path(name), test_game_path("moody")), "ok: ");

    expect_bad_input(CTL(daemon, "inspect"), "needs the name of a match");
    expect_bad_input(CTL(daemon, "inspect 123"), "there is no running match \"123\"");
    expect_bad_input(CTL(daemon, "create bots"), "\"bots\" is not KEY=VALUE");
    expect_bad_input(CTL(daemon, "create game=a game=b"), "game is given twice");
    expect_bad_input(CTL(daemon, "create scene=@README.md"), "README.md is not JSON: line 1");
    expect_bad_input(CTL(daemon, "dance"), "not a verb");
    finish(&daemon);
    finish(&other);
    expect_bad_input(CTL(daemon, "status"), "found no running daemon");
}

RUN_TESTS(CASE(no_call_works_without_the_token), CASE(a_backend_runs_a_match_from_creation_to_result),
    CASE(a_bad_request_names_its_fault_and_changes_nothing),
    CASE(matches_go_to_the_least_loaded_worker_and_are_refused_before_others_suffer),
    CASE(the_limit_of_matches_holds_across_workers), CASE(metrics_count_what_happened_and_pass_promtool),
    CASE(ctl_does_all_of_it_from_a_shell))
