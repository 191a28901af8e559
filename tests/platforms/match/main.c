/* match record MODE FILE, and match verify MODE FILE...: records a match of arena, or replays recordings of that game
 * from any build. host_mode.h names the modes. */
#include "proto/record/replay.h"
#include "tests/platforms/golden/host_mode.h"
#include "tests/platforms/match/play.h"

#include <stdio.h>
#include <stdlib.h>

extern const rtk_module rtk_game_module;

static bool write_file(const char* path, const Bytes* bytes, rtk_error* error)
{
    FILE* file = fopen(path, "wb");
    bool is_written = file && fwrite(bytes->items, 1, bytes->count, file) == bytes->count;
    return (file && fclose(file) == 0 && is_written) || FAIL(error, RTK_ERROR_SYSTEM, "it cannot be written");
}

static bool read_file(const char* path, Bytes* bytes, rtk_error* error)
{
    FILE* file = fopen(path, "rb");
    uint8_t piece[4096];
    for (size_t size = 0; file && (size = fread(piece, 1, sizeof piece, file)) > 0;)
        bytes_append(bytes, piece, size);
    bool is_read = file && !ferror(file);
    return (file && fclose(file) == 0 && is_read) || FAIL(error, RTK_ERROR_SYSTEM, "it cannot be read");
}

static bool record(const Rules* rules, const char* path, rtk_error* error)
{
    Bytes bytes = { 0 };
    bool is_recorded = play_and_record(rules, &bytes, error) && write_file(path, &bytes, error);
    ARRAY_FREE(bytes);
    return is_recorded;
}

/* A replay that stopped early must not pass. Only the tick that a recording starts from is not run. */
static bool replays_whole(Recording* recording, const Rules* rules, rtk_error* error)
{
    Replay replay;
    Verdict verdict;
    replay_init(&replay, recording, rules);
    bool is_good = replay_verify(&replay, 0, &verdict, NULL, error)
        && (!verdict.first_bad || FAIL(error, RTK_ERROR_STATE, "first differs at tick %u", verdict.first_bad->row.tick))
        && ((recording->has_end && verdict.ticks > 0 && verdict.ticks + 1 == recording->ticks.count)
            || FAIL(error, RTK_ERROR_FORMAT, "it is not whole: %u ticks were replayed", verdict.ticks));
    replay_free(&replay);
    return is_good;
}

static bool verify(const Rules* rules, const char* path, rtk_error* error)
{
    Bytes bytes = { 0 };
    Recording recording = { 0 };
    bool is_good = read_file(path, &bytes, error) && recording_read(&recording, bytes.items, bytes.count, error)
        && replays_whole(&recording, rules, error);
    recording_free(&recording);
    ARRAY_FREE(bytes);
    return is_good;
}

static int quit(const char* reason)
{
    (void)fprintf(stderr, "%s\n", reason);
    return EXIT_FAILURE;
}

int main(int argc, char** argv)
{
    bool is_recording = argc == 4 && strcmp(argv[1], "record") == 0;
    if (!is_recording && (argc < 4 || strcmp(argv[1], "verify") != 0))
        return quit("usage: match record MODE FILE, or match verify MODE FILE...");
    const char* mode = argv[2];
    if (!host_mode_set(mode))
        return quit("there is no such floating-point mode here");

    rtk_error error;
    Rules* rules = rules_create(rtk_game_module.game, &error);
    bool is_good = rules != NULL;
    for (int i = 3; is_good && i < argc; i++)
        is_good = (is_recording ? record : verify)(rules, argv[i], &error) || FAIL_AT(&error, "%s", argv[i]);
    rules_destroy(rules);
    if (!is_good)
        return quit(error.message);
    return strcmp(host_mode_in_effect(), mode) == 0 ? EXIT_SUCCESS : quit("the host's mode was not kept");
}
