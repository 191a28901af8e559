/* What servers and clients keep, and what becomes of it when the disk or a client misbehaves. */
#include "server/archive/retention.h"
#include "tests/support/agreement.h"
#include "tests/support/scratch.h"
#include "tools/inspect/finding.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static char log_text[1 << 16];

static void keep_log(void* context, const char* line)
{
    (void)context;
    size_t used = strlen(log_text);
    (void)snprintf(log_text + used, sizeof log_text - used, "%s\n", line);
}

static uint32_t count_in_log(const char* words)
{
    uint32_t count = 0;
    for (const char* at = log_text; (at = strstr(at, words)) != NULL; at++)
        count++;
    return count;
}

static Sim* start_recording(const char* folder, const char* name, Conditions conditions)
{
    ServerConfig config = server_defaults();
    config.archive = archive_open(scratch_path(folder), NULL);
    config.recording_name = name;
    config.utc_offset_us = 1798761600LL * 1000000;
    config.empty_seconds = 1;
    config.log = keep_log;
    log_text[0] = '\0';
    return start_sim_with(config, conditions, 1);
}

static void stop_recording(Sim* sim)
{
    Archive* archive = sim->server->config.archive;
    stop_sim(sim);
    archive_close(archive);
}

/* The virtual clock would otherwise run far ahead of the disk. */
static void run_with_the_disk(Sim* sim, uint32_t seconds)
{
    for (uint32_t step = 0; step < 10 * seconds; step++) {
        sim_run(sim, SECOND / 10);
        archive_drain(sim->server->config.archive);
    }
}

static Witnesses open_files(const char* first, const char* second)
{
    Witnesses witnesses = { 0 };
    rtk_error error;
    if (!witnesses_add_file(&witnesses, first, &error) || (second && !witnesses_add_file(&witnesses, second, &error)))
        fail_msg("%s", error.message);
    return witnesses;
}

/* Returns how many ticks were replayed. */
static uint32_t expect_to_verify(const char* path)
{
    Rules* rules = rules_create(&WORKSHOP, NULL);
    Witnesses witnesses = open_files(path, NULL);
    Verdict verdict;
    replay_init(&witnesses.items[0]->replay, &witnesses.items[0]->recording, rules);
    assert_true(replay_verify(&witnesses.items[0]->replay, 0, &verdict, NULL, NULL) && !verdict.first_bad);
    witnesses_free(&witnesses);
    rules_destroy(rules);
    return verdict.ticks;
}

/* Returns how many ticks were compared. */
static uint32_t expect_to_agree(const char* first, const char* second)
{
    Rules* rules = rules_create(&WORKSHOP, NULL);
    Witnesses witnesses = open_files(first, second);
    Finding finding;
    assert_true(find_divergence(&witnesses, rules, &finding, NULL));
    assert_int_equal(finding.cause, CAUSE_NONE);
    assert_string_equal(
        fact_of(&witnesses.items[0]->about, "match_id"), fact_of(&witnesses.items[1]->about, "match_id"));
    finding_free(&finding);
    witnesses_free(&witnesses);
    rules_destroy(rules);
    return finding.shared_ticks;
}

TEST(recordings_of_both_ends_agree_and_replay_across_rollbacks_levels_and_a_reconnect)
{
    Sim* sim =
        start_recording("both", "server.rtk", (Conditions) { .rtt_ms = 200, .jitter_ms = 30, .loss_percent = 15 });
    SimClient* client =
        add_client_with(sim, (rtk_client_desc) { .mode = test_mode, .record_path = scratch_path("client.rtk") });
    SimClient* other = add_player(sim);
    other->held_input = NULL;
    sim_run(sim, 12 * SECOND);
    command(other, DEED_CHANGE_LEVEL, 1);
    assert_true(rtk_client_say(other->client, "a secret word", 13, NULL));
    sim_run(sim, 4 * SECOND);
    client->host->conditions = &(Conditions) { .loss_percent = 100 };
    sim_run(sim, 12 * SECOND);
    heal_and_expect_convergence(sim);
    uint32_t ticks = room_of(sim)->timeline.final_tick;
    rtk_resume_token token = rtk_client_resume_token(client->client);
    assert_true(sim->server->counts.timeline.rollbacks > 0 && stats_of(client).reconnects == 1);
    assert_int_equal(strlen(rtk_client_match_id(client->client)), 32);
    assert_contains(log_text, rtk_client_match_id(client->client));
    stop_recording(sim);

    assert_int_equal(expect_to_verify(scratch_path("both/server.rtk")), ticks);
    assert_between(expect_to_agree(scratch_path("both/server.rtk"), scratch_path("client.rtk")), 700, ticks - 600);
    if (test_mode == RTK_EXACT)
        assert_between(expect_to_verify(scratch_path("client.rtk")), 1000, ticks - 600);
    Text file = read_whole(scratch_path("both/server.rtk"));
    assert_true(
        !memmem(file.items, file.count, "secret word", 11) && !memmem(file.items, file.count, &token, sizeof token));
    ARRAY_FREE(file);
}

TEST(a_report_holds_the_last_seconds_and_no_more)
{
    Sim* sim = start_recording("report", "server.rtk", CLEAN_LINK);
    SimClient* client = add_client(sim, "m");
    rtk_error error;
    assert_false(rtk_client_save_report(client->client, scratch_path("report.rtk"), &error));
    assert_contains(error.message, "not been sent a tick");
    sim_run(sim, 63 * SECOND);
    assert_false(rtk_client_save_report(client->client, scratch_path("nowhere/report.rtk"), &error));
    assert_contains(error.message, "nowhere/report.rtk: No such file");
    command(client, DEED_END, 0);
    await_state(sim, client, RTK_CLOSED);
    assert_true(rtk_client_save_report(client->client, scratch_path("report.rtk"), &error));
    stop_recording(sim);
    uint32_t least = test_mode == RTK_EXACT ? 600 : 300;
    assert_between(
        expect_to_agree(scratch_path("report/server.rtk"), scratch_path("report.rtk")), least, 2 * least + 1);
}

TEST(a_full_disk_is_reported_once_stops_no_match_and_leaves_only_a_gap)
{
    Sim* sim = start_recording("full", "server.rtk", CLEAN_LINK);
    SimClient* client = add_client(sim, "m");
    run_with_the_disk(sim, 3);
    struct stat status;
    struct rlimit usual;
    assert_true(stat(scratch_path("full/server.rtk"), &status) == 0 && getrlimit(RLIMIT_FSIZE, &usual) == 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit) { (rlim_t)status.st_size + 1000, usual.rlim_max }), 0);
    run_with_the_disk(sim, 14);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_true(client->state == RTK_PLAYING && count_in_log("server.rtk: File too large. The match goes on") == 1);
    run_with_the_disk(sim, 10);
    assert_int_equal(count_in_log("is being written again"), 1);
    stop_recording(sim);
    assert_between(expect_to_verify(scratch_path("full/server.rtk")), 8 * 60, 14 * 60);
}

TEST(a_client_whose_disk_is_full_is_told_so)
{
    rtk_error error;
    assert_null(rtk_client_open(
        &(rtk_client_desc) { .game = &WORKSHOP, .address = "localhost", .record_path = "/dev/full" }, &error));
    assert_contains(error.message, "cannot write /dev/full: No space");
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* client =
        add_client_with(sim, (rtk_client_desc) { .mode = test_mode, .record_path = scratch_path("doomed.rtk") });
    sim_run(sim, SECOND);
    assert_false(stats_of(client).has_recording_failed);
    int full = open("/dev/full", O_WRONLY);
    assert_true(dup2(full, fileno(client->client->follower.evidence.file)) >= 0 && close(full) == 0);
    sim_run(sim, SECOND);
    assert_true(stats_of(client).has_recording_failed && client->state == RTK_PLAYING);
    stop_sim(sim);
}

/* To open a named pipe blocks until someone reads it. */
TEST(a_disk_that_hangs_holds_up_no_tick_and_loses_nothing)
{
    Sim* sim = start_recording("hung", "pipe", CLEAN_LINK);
    assert_int_equal(mkfifo(scratch_path("hung/pipe"), 0600), 0);
    add_client(sim, "m");
    sim_run(sim, 5 * SECOND);
    uint32_t ticks = room_of(sim)->timeline.final_tick;
    int pipe = open(scratch_path("hung/pipe"), O_RDWR | O_NONBLOCK);
    static char bytes[1 << 18];
    assert_true(fcntl(pipe, F_SETPIPE_SZ, sizeof bytes) > 0);
    stop_recording(sim);
    ssize_t size = read(pipe, bytes, sizeof bytes);
    assert_true(size > 0 && close(pipe) == 0 && ticks > 280);
    assert_int_equal(expect_to_verify(write_scratch("piped.rtk", bytes, (size_t)size)), ticks);
}

TEST(a_limit_deletes_only_our_oldest_files_that_are_not_in_use)
{
    const char* names[] = { "first", "second", "third", "../../up and <out>" };
    Sim* sim = start_recording("kept", NULL, CLEAN_LINK);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        SimClient* client = add_client(sim, names[i]);
        run_with_the_disk(sim, 5);
        sim_remove_client(client);
        run_with_the_disk(sim, 2);
        usleep(20000);
    }
    stop_recording(sim);
    assert_int_equal(count_matches("kept/20270101T0000*Z-*.rtk"), 4);
    write_scratch("kept/keepsake.rtk", "x", 1);
    struct stat status;
    FileName first;
    (void)snprintf(first.text, sizeof first.text, "%s", strrchr(only_match("kept/*-first-*"), '/') + 1);
    assert_int_equal(stat(only_match("kept/*-third-*"), &status), 0);
    assert_int_equal(prune_archive(scratch_path("kept"), (uint64_t)status.st_size * 5 / 2, &first, 1), 2);
    only_match("kept/*-first-*");
    only_match("kept/*Z-______up_and__out_-*.rtk");
    only_match("kept/keepsake.rtk");
}

static void claim_a_mismatch(const SimClient* client)
{
    connection_send_control(&client->client->uplink.connection,
        &(Control) { CONTROL_RESYNC, .resync = { client->client->play->inbox.epoch, UINT64_MAX, UINT64_MAX } });
}

TEST(a_client_that_cries_wolf_fills_no_disk)
{
    Sim* sim = start_recording("wolf", NULL, CLEAN_LINK);
    SimClient* client = add_player(sim);
    for (int cry = 0; cry < 25; cry++) {
        claim_a_mismatch(client);
        sim_run(sim, 2 * SECOND);
    }
    assert_true(client->state == RTK_PLAYING && count_in_log("no incident is kept") >= 21);
    stop_recording(sim);
    assert_between(count_matches("wolf/incidents/*"), 1, 4);
    assert_int_equal(remove(only_match("wolf/*.rtk")), 0);
    for (size_t left = count_matches("wolf/incidents/*"); left > 0; left--) {
        char pattern[64];
        (void)snprintf(pattern, sizeof pattern, "wolf/incidents/*-incident-%zu-*", left);
        assert_int_equal(remove(only_match(pattern)), 0);
    }
}

TEST(a_handover_that_is_too_large_or_is_nonsense_leaves_the_servers_side_readable)
{
    Sim* sim = start_recording("nonsense", NULL, CLEAN_LINK);
    for (uint64_t total = 4; total <= MAX_HANDOVER_BYTES + 4; total += MAX_HANDOVER_BYTES) {
        SimClient* client = add_player(sim);
        claim_a_mismatch(client);
        connection_send_control(&client->client->uplink.connection,
            &(Control) { CONTROL_HANDOVER, .handover = { total, blob_of("junk", 4) } });
        sim_run(sim, SECOND);
        assert_null(seat_of(sim, client)->incident.file);
    }
    stop_recording(sim);
    Witnesses witnesses =
        open_files(only_match("nonsense/incidents/*-incident-1-*"), only_match("nonsense/incidents/*-incident-2-*"));
    assert_true(witnesses.count == 2 && witnesses.items[0]->recording.enclosure.size == 4
        && !witnesses.items[1]->recording.enclosure.kind);
    witnesses_free(&witnesses);
}

RUN_TESTS(BOTH_MODES(recordings_of_both_ends_agree_and_replay_across_rollbacks_levels_and_a_reconnect),
    BOTH_MODES(a_report_holds_the_last_seconds_and_no_more),
    CASE(a_full_disk_is_reported_once_stops_no_match_and_leaves_only_a_gap),
    BOTH_MODES(a_client_whose_disk_is_full_is_told_so), CASE(a_disk_that_hangs_holds_up_no_tick_and_loses_nothing),
    CASE(a_limit_deletes_only_our_oldest_files_that_are_not_in_use), BOTH_MODES(a_client_that_cries_wolf_fills_no_disk),
    CASE(a_handover_that_is_too_large_or_is_nonsense_leaves_the_servers_side_readable))
