#include "tools/cli/inspect.h"
#include "tools/inspect/values.h"

static json_t* keyframe_ticks(const Witness* witness)
{
    json_t* ticks = json_array();
    FOR_EACH (keyframe, witness->recording.keyframes)
        json_array_append_new(ticks, json_integer(keyframe->tick));
    return ticks;
}

/* The last that can be had, which with no game is the last keyframe. */
static uint32_t default_tick(Witness* witness, const Rules* rules)
{
    uint32_t tick = witness_last_tick(witness), last_stored = witness_first_tick(witness);
    FOR_EACH (keyframe, witness->recording.keyframes)
        last_stored = witness_stores(witness, keyframe->tick) ? MAX(last_stored, keyframe->tick) : last_stored;
    return witness_state(witness, tick, rules, NULL) ? tick : last_stored;
}

static void name_nearest_keyframes(const Witness* witness, uint32_t tick, rtk_error* error)
{
    uint32_t before = 0, after = UINT32_MAX;
    FOR_EACH (keyframe, witness->recording.keyframes) {
        before = keyframe->tick < tick ? MAX(before, keyframe->tick) : before;
        after = keyframe->tick > tick ? MIN(after, keyframe->tick) : after;
    }
    rtk_error cause = *error;
    if (cause.code == RTK_ERROR_VERSION)
        error_set(error, cause.code, "%s. The nearest keyframe, which needs no replay, is tick %u", cause.message,
            after - tick < tick - before ? after : before);
}

static bool dump(Witness* witness, uint32_t tick, const Rules* rules, bool is_compact, rtk_error* error)
{
    const Still* still = witness_state(witness, tick, rules, error);
    if (!still)
        return name_nearest_keyframes(witness, tick, error), FAIL_AT(error, "%s", witness->path);
    const Description* description = still->description;
    json_t* json = json_pack("{s:I, s:o, s:I, s:I, s:o, s:o, s:o}", "tick", (json_int_t)tick, "hash",
        json_hash(still->hash), "first_tick", (json_int_t)witness_first_tick(witness), "last_tick",
        (json_int_t)witness_last_tick(witness), "about", json_of_facts(&description->about), "build",
        json_of_facts(&description->build), "settings", json_of_facts(&description->settings));
    json_object_set_new(json, "keyframes", keyframe_ticks(witness));
    TickInput input;
    row_inputs_init(&input);
    const StoredTick* stored = witness_tick(witness, tick);
    if (recording_read_inputs(&witness->recording, stored, &input, NULL)
        && recording_description(&witness->recording, stored->epoch, NULL) == description)
        json_add_inputs(json, still, &input);
    tick_input_free(&input);
    json_add_still(json, still);
    (void)json_dumpf(json, stdout, JSON_REAL_PRECISION(9) | (is_compact ? 0 : JSON_INDENT(1)));
    putchar('\n');
    json_decref(json);
    return true;
}

int command_dump(int argc, char** argv)
{
    Inspection it = { 0 };
    uint32_t tick = UINT32_MAX;
    bool is_compact = false;
    const Option options[] = {
        { "tick", "N", "The tick to print; by default the last", .whole = &tick, .max = MAX_TICK },
        REPLAY_GAME_OPTION(it),
        SIDE_OPTION(it),
        { "json", NULL, "Print it on one line", .flag = &is_compact },
    };
    const CommandLine command = { "retick dump",
        "Prints a tick's state and inputs as JSON. A keyframe needs no game. Any other tick is replayed, which takes "
        "the game "
        "and the simulation version that recorded it.",
        "RECORDING", it.paths, options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    Witness* witness = inspection_open_one(&it, false, &error);
    tick = witness && tick == UINT32_MAX ? default_tick(witness, it.rules) : tick;
    int status = witness && dump(witness, tick, it.rules, is_compact, &error) ? 0 : report_error(command.name, &error);
    if (status != 0 && witness && witness_tick(witness, tick))
        inspection_suggest_module(&it, witness, witness_tick(witness, tick)->epoch);
    inspection_close(&it);
    return status;
}
