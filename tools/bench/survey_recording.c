#include "proto/game/bot.h"
#include "proto/record/recorder.h"
#include "tools/bench/bench_game.h"
#include "tools/bench/scratch_archive.h"
#include "tools/bench/survey.h"
#include "tools/inspect/finding.h"

#include <time.h>

enum { TICKS = 1800, TICK_RATE = 60, PLAYERS_EACH = 8, TICKS_PER_HANDOVER = 4 };

typedef struct {
    Recorder recorder;
    ArchiveFile* file;
    char path[PATH_MAX];
} Reel;

static void reel_open(Reel* reel, Archive* archive, const char* name, const rtk_match* match)
{
    reel->recorder =
        (Recorder) { .preface = { match->rules, .label.tick_rate = TICK_RATE }, .is_streamed = true, .abridges = true };
    (void)snprintf(reel->recorder.preface.source, sizeof reel->recorder.preface.source, "%s", name);
    reel->file = archive_create(archive, name, 0);
    (void)snprintf(reel->path, sizeof reel->path, "%s", archive_path(reel->file));
    recorder_begin(&reel->recorder, &match->world->ring, 0, 0);
}

/* As a server does. */
static void reel_add_tick(Reel* reel, const rtk_match* match, const TickInput* input, bool hands_over)
{
    recorder_add_tick(&reel->recorder, &match->world->ring, match_tick_number(match), input);
    if (hands_over && match_tick_number(match) % TICKS_PER_HANDOVER == 0)
        archive_append(reel->file, &reel->recorder.fresh);
}

static void reel_close(Reel* reel, Archive* archive, const rtk_match* match)
{
    recorder_add_keyframe(&reel->recorder, &match->world->ring, match_tick_number(match));
    archive_append(reel->file, &reel->recorder.fresh);
    archive_finish(reel->file);
    archive_drain(archive);
    recorder_free(&reel->recorder);
}

static void choose_input(rtk_match* match, TickInput* input)
{
    input->notices.count = 0;
    for (rtk_player player = 0; player < PLAYERS_EACH; player++) {
        Input pushed = bot_input(match, player, 0);
        memcpy(input_of(input, match->rules, player), &pushed, match->rules->input.size);
        if (match_tick_number(match) == 0)
            ARRAY_PUSH(input->notices) = (Notice) { .kind = NOTICE_JOIN, .player = player };
    }
}

static double process_time_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* The second reel differs in its last tick, as if a client had gone astray there. Returns a tick's mean time. */
static double record(Sounding* sounding, rtk_match* match, Archive* archive, Reel reels[2])
{
    Samples ticks = { 0 }, recordings = { 0 };
    TickInput input;
    tick_input_init(&input, match->rules);
    double process_before_us = process_time_us();
    Stopwatch this_thread = stopwatch_start();
    for (uint32_t tick = 1; tick <= sounding->size; tick++) {
        choose_input(match, &input);
        TIME_INTO(ticks, match_tick(match, &input));
        TIME_INTO(recordings, reel_add_tick(&reels[0], match, &input, true));
        if (tick < sounding->size)
            reel_add_tick(&reels[1], match, &input, false);
    }
    reel_close(&reels[0], archive, match);
    double writer_us = (process_time_us() - process_before_us - stopwatch_us(this_thread)) / sounding->size;

    world_restore(match->world, sounding->size - 1);
    rtk_body_apply_impulse(match->world, rtk_player_body(match, 0), vec(1, 0));
    match_tick(match, &input);
    reel_add_tick(&reels[1], match, &input, false);
    reel_close(&reels[1], archive, match);
    tick_input_free(&input);

    double tick_us = summarise(&ticks).mean;
    ADD_FIGURE(sounding, "a tick, on its thread", summarise(&recordings).mean, .baseline_name = "the tick", tick_us);
    ADD_FIGURE(sounding, "a tick, on the writer's", writer_us, .baseline_name = "the tick", tick_us);
    return tick_us;
}

static bool time_verify(Sounding* sounding, const Rules* rules, const char* path, double tick_us, rtk_error* error)
{
    Witnesses witnesses = { 0 };
    Verdict verdict = { 0 };
    Stopwatch watch = stopwatch_start();
    bool is_good = witnesses_add_file(&witnesses, path, error);
    if (is_good) {
        Witness* witness = witnesses.items[0];
        replay_init(&witness->replay, &witness->recording, rules);
        is_good = replay_verify(&witness->replay, 0, &verdict, NULL, error)
            && (verdict.ticks == sounding->size || FAIL(error, RTK_ERROR_STATE, "the recording did not replay"));
        double each_us = lap_us(watch) / sounding->size;
        ADD_FIGURE(sounding, "a tick, in the file", (double)witness->file.count / sounding->size, "bytes");
        ADD_FIGURE(sounding, "verify, for each tick", each_us, .baseline_name = "the tick", tick_us);
    }
    witnesses_free(&witnesses);
    return is_good;
}

static bool time_diff(Sounding* sounding, const Rules* rules, const Reel reels[2], rtk_error* error)
{
    Witnesses witnesses = { 0 };
    Finding finding = { .cause = CAUSE_NONE };
    Stopwatch watch = stopwatch_start();
    bool is_good = witnesses_add_file(&witnesses, reels[0].path, error)
        && witnesses_add_file(&witnesses, reels[1].path, error) && find_divergence(&witnesses, rules, &finding, error)
        && (finding.first_tick == sounding->size || FAIL(error, RTK_ERROR_STATE, "the difference was not found"));
    double elapsed_us = lap_us(watch);
    ADD_FIGURE(sounding, "diff of two that part at the end", elapsed_us, .follows_size = true);
    finding_free(&finding);
    witnesses_free(&witnesses);
    return is_good;
}

static bool measure_with(Sounding* sounding, const Rules* rules, Archive* archive, rtk_error* error)
{
    rtk_world_desc desc = rules_world_desc(rules, rtk_world_defaults(), TICK_RATE, TICK_RATE);
    rtk_match* match = match_create(rules, &desc, error);
    if (!match)
        return false;
    match_begin(match, 1, 2, NULL);
    Reel reels[2];
    reel_open(&reels[0], archive, "server", match);
    reel_open(&reels[1], archive, "client", match);
    double tick_us = record(sounding, match, archive, reels);
    match_destroy(match);
    return time_verify(sounding, rules, reels[0].path, tick_us, error) && time_diff(sounding, rules, reels, error);
}

static bool measure(Sounding* sounding, rtk_error* error)
{
    sounding->size = repeats(sounding, TICKS) * sounding->scale;
    BenchGame game = bench_game(&REFERENCE_SCENES[SCENE_BRAWL], PLAYERS_EACH);
    ScratchArchive scratch;
    Rules* rules = scratch_archive_open(&scratch, error) ? rules_create(&game.game, error) : NULL;
    bool is_good = rules && measure_with(sounding, rules, scratch.archive, error);
    rules_destroy(rules);
    scratch_archive_close(&scratch);
    return is_good;
}

const Survey RECORDING_SURVEY = { "recording", "times recording a match, and then verify and diff",
    "Records brawl with 8 players into a temporary folder, handing ticks to the writer's thread 15 times a second of "
    "play. The figures for a tick are means, so they include its share of the keyframes.",
    "ticks", measure };
