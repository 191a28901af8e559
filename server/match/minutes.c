#include "server/match/minutes.h"

#include "server/archive/retention.h"
#include "server/match/roster.h"

#include <stdio.h>

/* A crash of the process loses what has not been handed to the archive. */
enum { HANDOVERS_PER_SECOND = 15, RESTART_SECONDS = 5 };

void minutes_open(Room* room, const char* file, size_t size, const uint32_t* last_tick)
{
    const ServerConfig* config = room->config;
    Minutes* minutes = &room->minutes;
    /* A match that moves away and back has a file for each stay. */
    char ending[32] = "";
    if (room->timeline.final_tick > 0)
        (void)snprintf(ending, sizeof ending, "-from-%u", room->timeline.final_tick);
    FileName name = file_name_for(&room->label, ending);
    if (config->archive)
        minutes->file = archive_create(config->archive,
            file                         ? file
                : config->recording_name ? config->recording_name
                                         : name.text,
            file ? size : 0);
    minutes->recorder = (Recorder) { .is_streamed = minutes->file != NULL,
        .abridges = true,
        .has_row = last_tick != NULL,
        .tick = last_tick ? *last_tick : 0 };
    minutes_begin_epoch(room);
}

void minutes_close(Room* room)
{
    Recorder* recorder = &room->minutes.recorder;
    if (room->minutes.file) {
        if (recorder->keyframe_tick != recorder->tick)
            recorder_add_keyframe(recorder, &room->match->world->ring, recorder->tick);
        archive_append(room->minutes.file, &recorder->fresh);
        archive_finish(room->minutes.file);
    }
    recorder_free(recorder);
}

/* The seats come before the keyframe, so that a file which has that has them. */
void minutes_begin_epoch(Room* room)
{
    Recorder* recorder = &room->minutes.recorder;
    Bytes seats = { 0 };
    recorder->preface = (Preface) { room->match->rules, room->label, room->config->game_hash, "server" };
    roster_write_all(&seats, room);
    recorder_begin_with(recorder, &room->match->world->ring, room->timeline.final_tick, &seats);
    ARRAY_FREE(seats);
    if (room->minutes.file)
        archive_append(room->minutes.file, &recorder->fresh);
}

void minutes_add_tick(Room* room, const TickInput* input)
{
    Minutes* minutes = &room->minutes;
    uint32_t tick = room->timeline.final_tick, tick_rate = room->config->tick_rate;
    recorder_add_tick(&minutes->recorder, &room->match->world->ring, tick, input);
    if (!minutes->file || tick % (tick_rate / HANDOVERS_PER_SECOND) != 0)
        return;
    if (archive_append(minutes->file, &minutes->recorder.fresh)) {
        minutes->restart_tick = 0;
    } else if (minutes->restart_tick == 0) {
        minutes->restart_tick = tick + RESTART_SECONDS * tick_rate;
    } else if (tick >= minutes->restart_tick) {
        minutes->restart_tick = 0;
        minutes_begin_epoch(room);
    }
}

void minutes_note_seat(const Seat* seat, bool is_gone)
{
    Minutes* minutes = &seat->room->minutes;
    if (!minutes->file)
        return;
    roster_write_seat(&minutes->recorder.fresh, seat, is_gone);
    archive_append(minutes->file, &minutes->recorder.fresh);
}

void minutes_note_outcome(Room* room)
{
    if (room->minutes.file)
        roster_write_outcome(&room->minutes.recorder.fresh, room);
}
