#include "proto/wire/tracks.h"

#include "box2d/base/hash.h"

const uint32_t ZERO_WORDS[MAX_WORDS];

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
    /* A unit has at most one version a tick, so it is no further back than this; if it never rests, exactly there. */
    uint32_t newest = track_version(track, 0)->tick, back = tick >= newest ? 0 : MIN(newest - tick, track->count - 1U);
    if (track_version(track, back)->tick > tick)
        return track->count;
    while (back > 0 && track_version(track, back - 1)->tick <= tick)
        back--;
    return back;
}

const uint32_t* tracks_newest(const Tracks* tracks, uint32_t stream, uint32_t id)
{
    const Track* track = tracks_find(tracks, stream, id);
    return track ? track_version(track, 0)->words : ZERO_WORDS;
}

/* Half a second of changes on every tick, and no fewer than 32. An older baseline only costs a larger delta. */
static bool may_grow(const Tracks* tracks, const Track* track)
{
    return track->capacity < MAX(32U, tracks->tick_rate / 2);
}

Track* tracks_add(Tracks* tracks, uint32_t stream, uint32_t id, uint32_t tick, const uint32_t* words, uint32_t hash)
{
    TrackPages* pages = &tracks->streams[stream];
    if (id / PAGE_SLOTS >= pages->count)
        ARRAY_RESIZE(*pages, id / PAGE_SLOTS + 1);
    if (!pages->items[id / PAGE_SLOTS])
        pages->items[id / PAGE_SLOTS] = memory_zeroed(PAGE_SLOTS * sizeof(Track));
    Track* track = &pages->items[id / PAGE_SLOTS][id % PAGE_SLOTS];
    uint32_t word_count = tracks->schema->streams.items[stream].packer.count;
    /* It stops growing before it first wraps, so growing never has to reorder it. */
    if (track->count == track->capacity && may_grow(tracks, track)) {
        uint32_t capacity = track->capacity;
        track->stride = (uint16_t)(sizeof(Version) / sizeof(uint32_t) + word_count);
        track->versions =
            memory_grow(track->versions, &capacity, MAX(1U, 2 * capacity), track->stride * sizeof(uint32_t));
        track->capacity = (uint16_t)capacity;
    }
    track->newest = track->count == 0 ? 0 : (uint16_t)((track->newest + 1U) & (track->capacity - 1U));
    track->count = (uint16_t)MIN(track->count + 1, track->capacity);
    Version* version = (Version*)track_version(track, 0);
    version->tick = tick;
    version->hash = hash;
    memcpy(version->words, words, word_count * sizeof *words);
    return track;
}

uint32_t unit_hash(const Schema* schema, uint32_t stream, uint32_t id, const uint32_t* words)
{
    return (uint32_t)hash_bytes(
        words, schema->streams.items[stream].packer.count * sizeof *words, (uint64_t)stream << 32 | id);
}
