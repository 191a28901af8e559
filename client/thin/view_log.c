#include "client/thin/view_log.h"

enum { HALF_SECONDS = 5, MAX_HALF_WORDS = 1 << 20 };

/* An entry is a stream, an id and the words; or one of these, and a tick. */
enum { MARK_TICK = 1 << 30, MARK_COMPARABLE_TICK, MARK_CLEAR };

void view_log_free(ViewLog* log)
{
    ARRAY_FREE(log->halves[0]);
    ARRAY_FREE(log->halves[1]);
}

static uint32_t* add_entry(ViewLog* log, uint32_t first, uint32_t second, uint32_t word_count)
{
    IdList* half = &log->halves[1];
    uint32_t start = half->count;
    ARRAY_RESIZE(*half, start + 2 + word_count);
    half->items[start] = first;
    half->items[start + 1] = second;
    return half->items + start + 2;
}

void view_log_add(ViewLog* log, const Schema* schema, Unit unit, const uint32_t* words)
{
    uint32_t count = schema->streams.items[unit.stream].kept_words;
    memcpy(add_entry(log, unit.stream, unit.id, count), words, count * sizeof *words);
}

void view_log_end_tick(ViewLog* log, uint32_t tick, bool is_comparable)
{
    if (tick <= log->ended_tick)
        return;
    add_entry(log, is_comparable ? MARK_COMPARABLE_TICK : MARK_TICK, tick, 0);
    log->ended_tick = tick;
}

void view_log_clear(ViewLog* log)
{
    add_entry(log, MARK_CLEAR, 0, 0);
}

void view_log_trim(ViewLog* log, const Tracks* tracks)
{
    /* To start a half costs all of the view, so that waits until as much has changed. */
    uint32_t added = log->halves[1].count - log->began_count;
    if (added < log->began_count
        || (log->ended_tick - log->began_tick < HALF_SECONDS * tracks->tick_rate && added < MAX_HALF_WORDS))
        return;
    IdList spare = log->halves[0];
    log->halves[0] = log->halves[1];
    log->halves[1] = (IdList) { spare.items, 0, spare.capacity };
    for (uint32_t stream = 0; stream < tracks->schema->streams.count; stream++)
        for (uint32_t page = 0; page < tracks->streams[stream].count; page++)
            for (uint32_t id = page * PAGE_SLOTS; tracks_page(tracks, stream, page) && id < (page + 1) * PAGE_SLOTS;
                 id++)
                if (tracks_find(tracks, stream, id))
                    view_log_add(log, tracks->schema, (Unit) { stream, id }, tracks_newest(tracks, stream, id));
    log->began_tick = log->ended_tick;
    log->began_count = log->played = log->halves[1].count;
}

static void play(const IdList* half, uint32_t at, uint32_t from_tick, ViewRecorder* recorder)
{
    for (; at < half->count; at += 2) {
        const uint32_t* entry = half->items + at;
        if (entry[0] < MARK_TICK) {
            view_recorder_put(recorder, (Unit) { entry[0], entry[1] }, entry + 2);
            at += recorder->schema->streams.items[entry[0]].kept_words;
        } else if (entry[0] == MARK_CLEAR) {
            view_recorder_clear(recorder);
        } else if (entry[1] >= from_tick) {
            view_recorder_end_tick(recorder, entry[1], entry[0] == MARK_COMPARABLE_TICK);
        }
    }
}

void view_log_play_new(ViewLog* log, ViewRecorder* recorder)
{
    play(&log->halves[1], log->played, 0, recorder);
    log->played = log->halves[1].count;
}

void view_log_play_all(const ViewLog* log, uint32_t from_tick, ViewRecorder* recorder)
{
    uint32_t longest = 2 * HALF_SECONDS * recorder->recorder.preface.label.tick_rate;
    from_tick = MAX(from_tick, log->ended_tick - MIN(log->ended_tick, longest));
    play(&log->halves[0], 0, from_tick, recorder);
    play(&log->halves[1], 0, from_tick, recorder);
}
