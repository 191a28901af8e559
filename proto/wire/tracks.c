#include "proto/wire/tracks.h"

#include "box2d/base/hash.h"

void tracks_init(Tracks* tracks, const Schema* schema, uint32_t tick_rate)
{
    *tracks = (Tracks) { schema, tick_rate, memory_zeroed(schema->streams.count * sizeof(TrackPages)) };
}

void tracks_free(Tracks* tracks)
{
    for (uint32_t stream = 0; tracks->streams && stream < tracks->schema->streams.count; stream++) {
        FOR_EACH (page, tracks->streams[stream]) {
            for (uint32_t slot = 0; *page && slot < PAGE_SLOTS; slot++)
                memory_free((*page)[slot].versions);
            memory_free(*page);
        }
        ARRAY_FREE(tracks->streams[stream]);
    }
    memory_free(tracks->streams);
    tracks->streams = NULL;
}

uint32_t track_search(const Track* track, uint32_t tick)
{
    /* A unit has at most one version a tick, so if it has not rested the place is known. */
    uint32_t newest = track_version(track, 0)->tick, age = newest - MIN(tick, newest), back = 0;
    if (age < track->count && track_version(track, age > 0)->tick + 1 == newest
        && track_version(track, age)->tick == tick)
        return age;
    while (back < track->count && track_version(track, back)->tick > tick)
        back++;
    return back;
}

/* Half a second of changes on every tick, and no fewer than a straggler needs. An older baseline only costs a larger
 * delta. */
static bool may_grow(const Tracks* tracks, const Track* track)
{
    return track->capacity < MAX((uint32_t)RECENT_SPAN, tracks->tick_rate / 2);
}

static size_t words_size(const Track* track)
{
    return track->stride * sizeof(uint32_t) - sizeof(Version);
}

Track* tracks_add(Tracks* tracks, Unit unit, uint32_t tick, const uint32_t* words)
{
    TrackPages* pages = &tracks->streams[unit.stream];
    if (unit.id / PAGE_SLOTS >= pages->count)
        ARRAY_RESIZE(*pages, unit.id / PAGE_SLOTS + 1);
    if (!pages->items[unit.id / PAGE_SLOTS])
        pages->items[unit.id / PAGE_SLOTS] = memory_zeroed(PAGE_SLOTS * sizeof(Track));
    Track* track = &pages->items[unit.id / PAGE_SLOTS][unit.id % PAGE_SLOTS];
    /* It stops growing before it first wraps, so growing never has to reorder it. */
    if (track->count == track->capacity && may_grow(tracks, track)) {
        uint32_t capacity = track->capacity;
        track->stride =
            (uint16_t)(sizeof(Version) / sizeof(uint32_t) + tracks->schema->streams.items[unit.stream].kept_words);
        track->versions =
            memory_grow(track->versions, &capacity, MAX(1U, 2 * capacity), track->stride * sizeof(uint32_t));
        track->capacity = (uint16_t)capacity;
    }
    track->newest = track->count == 0 ? 0 : (uint16_t)((track->newest + 1U) & (track->capacity - 1U));
    track->count = (uint16_t)MIN(track->count + 1, track->capacity);
    Version* version = track_version(track, 0);
    version->tick = version->leaves = tick;
    memcpy(version->words, words, words_size(track));
    return track;
}

static bool holds(const Track* track, const Version* version, const uint32_t* words)
{
    return version && memcmp(version->words, words, words_size(track)) == 0;
}

static void insert(Tracks* tracks, Unit unit, uint32_t tick, const uint32_t* words)
{
    uint32_t spare[sizeof(Version) / sizeof(uint32_t) + MAX_WORDS];
    const Track* track = tracks_add(tracks, unit, tick, words);
    size_t size = track->stride * sizeof(uint32_t);
    for (uint32_t back = 1; back < track->count && track_version(track, back)->tick > tick; back++) {
        memcpy(spare, track_version(track, back), size);
        memcpy(track_version(track, back), track_version(track, back - 1), size);
        memcpy(track_version(track, back - 1), spare, size);
    }
}

/* The server may take any acknowledged tick as a baseline, so every tick that was heard must still give its words. */
static void hear_straggler(Tracks* tracks, Unit unit, Track* track, uint32_t tick, const uint32_t* words)
{
    uint32_t later = recent_after(track->heard, tick), resumed[MAX_WORDS];
    Version* next = (Version*)track_at(track, later);
    if (!next)
        return;
    if (next->tick == later && holds(track, next, words)) {
        next->tick = tick;
        return;
    }
    bool interrupts = next->tick < tick;
    memcpy(resumed, next->words, words_size(track));
    insert(tracks, unit, tick, words);
    if (interrupts)
        insert(tracks, unit, later, resumed);
}

bool tracks_hear(Tracks* tracks, Unit unit, uint32_t tick, const uint32_t* words)
{
    Track* track = tracks_find(tracks, unit.stream, unit.id);
    bool is_new = !track || (tick > track->heard.latest && !holds(track, track_version(track, 0), words));
    if (is_new)
        track = tracks_add(tracks, unit, tick, words);
    else if (recent_up_to(track->heard, tick) != tick && !holds(track, track_at(track, tick), words))
        hear_straggler(tracks, unit, track, tick, words);
    recent_add(&track->heard, tick);
    return is_new;
}

uint32_t unit_hash(const Schema* schema, Unit unit, const uint32_t* words)
{
    return (uint32_t)hash_bytes(
        words, schema->streams.items[unit.stream].kept_words * sizeof *words, (uint64_t)unit.stream << 32 | unit.id);
}
