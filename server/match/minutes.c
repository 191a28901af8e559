#include "server/match/minutes.h"

#include "server/archive/retention.h"

/* A crash of the process loses what has not been handed to the archive. */
enum { HANDOVERS_PER_SECOND = 10, RESTART_SECONDS = 5 };

void minutes_open(Minutes* minutes, const ServerConfig* config, const MatchLabel* label, const rtk_match* match)
{
    *minutes = (Minutes) { .recorder = { { match->rules, *label, config->game_hash, "server" },
                               .is_streamed = config->archive != NULL } };
    if (config->archive)
        minutes->file = archive_create(
            config->archive, config->recording_name ? config->recording_name : file_name_for(label, "").text);
    minutes_begin_level(minutes, match);
}

void minutes_close(Minutes* minutes, const rtk_match* match)
{
    Recorder* recorder = &minutes->recorder;
    if (minutes->file) {
        if (recorder->keyframe_tick != recorder->tick)
            recorder_add_keyframe(recorder, &match->world->ring, recorder->tick);
        archive_append(minutes->file, &recorder->fresh);
        archive_finish(minutes->file);
    }
    recorder_free(recorder);
}

void minutes_add_tick(Minutes* minutes, const rtk_match* match, uint32_t tick, const TickInput* input)
{
    Recorder* recorder = &minutes->recorder;
    uint32_t tick_rate = recorder->preface.label.tick_rate;
    recorder_add_tick(recorder, &match->world->ring, tick, input);
    if (!minutes->file || tick % (tick_rate / HANDOVERS_PER_SECOND) != 0)
        return;
    if (archive_append(minutes->file, &recorder->fresh)) {
        minutes->restart_tick = 0;
    } else if (minutes->restart_tick == 0) {
        minutes->restart_tick = tick + RESTART_SECONDS * tick_rate;
    } else if (tick >= minutes->restart_tick) {
        minutes->restart_tick = 0;
        recorder_begin(recorder, &match->world->ring, tick, 0);
    }
}

void minutes_begin_level(Minutes* minutes, const rtk_match* match)
{
    recorder_begin(&minutes->recorder, &match->world->ring, match_tick_number(match), 0);
}
