/* Flags, the config file, keys, addresses and the log. */
#include "tests/support/crowd.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static const char* write_text(const char* name, const char* text)
{
    return write_scratch(name, text, strlen(text));
}

TEST(a_config_file_gives_options_and_flags_take_precedence)
{
    char options[1024];
    write_text("floor.json", "{\"bodies\": [{\"type\": \"static\", \"shapes\": [{\"box\": [9, 1]}]}]}");
    const char* path = write_text("good.conf",
        "\xEF\xBB\xBF# ours\r\ntick-rate = 30 ; slow\r\n  bots=2\r\nlog = \"json\"\r\nscene = floor.json\r\nno-record "
        "= yes");
    (void)snprintf(options, sizeof options, "--bots 0 --config %s", path);
    Daemon daemon = start_daemon("configured", with_game("moody", options));
    ask(&daemon, "POST /v1/matches {'match': 'm\\\\ é'}");
    json_t* match = ask(&daemon, "GET /v1/matches/m%%5C%%20%%C3%%A9");
    assert_true(number_at(match, "settings.tick_rate") == 30 && number_at(match, "settings.bots") == 0
        && number_at(match, "bodies") == 1 && !json_at(match, "recording"));
    Program* log = stop_daemon(&daemon, SIGINT);
    size_t about_the_match = 0;
    for (char *rest = log->errors, *line = NULL; (line = strsep(&rest, "\n"))[0];) {
        json_t* entry = json_loads(line, 0, NULL);
        assert_true(text_at(entry, "time")[10] == 'T' && text_at(entry, "message")[0]);
        about_the_match += json_at(entry, "match") && strcmp(text_at(entry, "match"), "m\\ é") == 0;
        json_decref(entry);
    }
    assert_int_equal(about_the_match, 2);
    free(log);
}

TEST(a_bad_config_is_refused_with_its_line_before_anything_is_made)
{
    static const char* const cases[][2] = {
        { "bots = 1\ntickrate = 30\n", "line 2: there is no option \"tickrate\"" },
        { "tick-rate = fast\n", "line 1: --tick-rate must be a whole number" },
        { "\n\nopen\n", "line 3: it is not NAME = VALUE" },
        { "open = maybe\n", "true or false" },
        { "[server]\nbots = 1\n", "[server] is no section" },
        { "[game a]\nscene = x.json\n", "lacks its line game" },
        { "[game a]\ngame = arena\n[game b]\ngame = arena\n", "are both version" },
        { "scene = missing.json\n", "missing.json: No such file" },
        { "key = bad.conf\n", "line 1 is not a whole key" },
        { "listen = 0.0.0.0\n", "add --key" },
        { "listen = [::]:7777\n", "add --key" },
        { "admin = 0.0.0.0:8000\n", "--admin-open" },
        { "log = xml\n", "text or json" },
        { "admin-token-file = missing\n", "missing: No such file" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_bad_input(program_start("retickd --check --data %s --config %s", scratch_path("unmade"),
                             write_text("bad.conf", cases[i][0])),
            cases[i][1]);
    Program* check = program_wait(
        program_start("retickd --check --data %s --config %s", scratch_path("unmade"), write_text("empty.conf", "")));
    assert_true(check->status == 0 && strstr(check->out, "it would serve arena") && count_matches("unmade") == 0);
    free(check);
}

TEST(two_daemons_never_share_a_folder)
{
    Daemon daemon = start_daemon("shared", "");
    expect_bad_input(program_start("retickd --port 0 --data %s", daemon.folder), "another daemon is using");
    assert_int_equal(count_matches("shared/address"), 1);
    free(stop_daemon(&daemon, SIGINT));
}

TEST(keygen_and_token_let_a_bot_in_over_ipv6_and_only_once)
{
    char options[1024], key[PATH_MAX];
    struct stat status;
    (void)snprintf(key, sizeof key, "%s", scratch_path("game.key"));
    free(program_wait(program_start("retick keygen %s", key)));
    assert_true(stat(key, &status) == 0 && (status.st_mode & 077) == 0);
    expect_bad_input(program_start("retick keygen %s", key), "never overwritten");
    expect_bad_input(program_start("retick token --key %s", key), "--account is missing");
    expect_bad_input(program_start("retick token --key %s --account a --data {rank}", key), "--data is not JSON");
    (void)snprintf(options, sizeof options, "--listen [::1]:0 --key %.900s", key);
    Daemon daemon = start_daemon("keyed", options);
    json_t* token = program_json(program_start("retick token --key %s --match final --account 7 --json", key), 0);
    Program* crowd = program_start("retick bots %s --key %s --seconds 2 --json", daemon.address, key);
    json_decref(program_json(program_start("retick bots %s --count 1 --seconds 2 --json --token %s", daemon.address,
                                 text_at(token, "token")),
        0));
    json_decref(program_json(crowd, 0));
    expect_bad_input(
        program_start("retick bots %s --count 1 --token %s", daemon.address, text_at(token, "token")), "used already");
    expect_bad_input(program_start("retick bots %s", daemon.address), "only those who have a connect token");
    assert_contains(daemon_log(&daemon), "match \"final\": player 0 joined as \"7\"");
    assert_null(strstr(daemon_log(&daemon), "rtk1."));
    json_decref(token);
    free(stop_daemon(&daemon, SIGINT));
}

TEST(keep_mb_deletes_old_files_but_not_a_running_matchs)
{
    static char filler[700000];
    assert_int_equal(mkdir(scratch_path("tidy"), 0700), 0);
    write_scratch("tidy/20200101T000000Z-old-00000000.rtk", filler, sizeof filler);
    usleep(20000);
    write_scratch("tidy/20200101T000001Z-newer-00000000.rtk", filler, sizeof filler);
    write_scratch("tidy/notes.rtk", filler, sizeof filler);
    Daemon daemon = start_daemon("tidy", with_game("moody", "--keep-mb 1"));
    ask(&daemon, "POST /v1/matches {'match': 'm'}");
    AWAIT(strstr(daemon_log(&daemon), "deleted the oldest 1 of its files"));
    assert_true(count_matches("tidy/*.rtk") == 3 && count_matches("tidy/*-old-*") == 0);
    free(stop_daemon(&daemon, SIGINT));
}

RUN_TESTS(CASE(a_config_file_gives_options_and_flags_take_precedence),
    CASE(a_bad_config_is_refused_with_its_line_before_anything_is_made), CASE(two_daemons_never_share_a_folder),
    CASE(keygen_and_token_let_a_bot_in_over_ipv6_and_only_once),
    CASE(keep_mb_deletes_old_files_but_not_a_running_matchs))
