/* The latest versions of every unit, exactly as they were sent. The ring cannot serve as baselines, since a rollback
 * rewrites ticks that clients have already seen. The server keeps one set for a match, and a client its own. */
#pragma once

#include "proto/wire/schema.h"

typedef struct {
    uint32_t tick; /* when it was first sent; never 0 */
    uint32_t hash;
    uint32_t words[];
} Version;

typedef struct {
    uint32_t* versions; /* circular */
    uint16_t count, capacity, newest, stride;
    uint32_t heard_tick; /* on a client: the latest tick whose datagrams carried this unit */
} Track;

typedef ARRAY(Track*) TrackPages;

typedef struct {
    const Schema* schema;
    uint32_t tick_rate;
    TrackPages* streams;
} Tracks;

void tracks_init(Tracks* tracks, const Schema* schema, uint32_t tick_rate);
void tracks_free(Tracks* tracks);

/* NULL if the unit has no version, in which case it is all zeros. */
static inline Track* tracks_find(const Tracks* tracks, uint32_t stream, uint32_t id)
{
    const TrackPages* pages = &tracks->streams[stream];
    Track* page = id / PAGE_SLOTS < pages->count ? pages->items[id / PAGE_SLOTS] : NULL;
    return page && page[id % PAGE_SLOTS].count > 0 ? &page[id % PAGE_SLOTS] : NULL;
}

/* `back` is 0 for the newest, and less than the count. */
static inline const Version* track_version(const Track* track, uint32_t back)
{
    return (
        const Version*)(track->versions + (size_t)((track->newest - back) & (track->capacity - 1U)) * track->stride);
}

/* How far back the version that held at `tick` is. The count, if it is no longer kept. */
uint32_t track_search(const Track* track, uint32_t tick);

/* The newest version's words, or zeros. */
const uint32_t* tracks_newest(const Tracks* tracks, uint32_t stream, uint32_t id);

/* The tick is later than that of any version that the unit has. */
Track* tracks_add(Tracks* tracks, uint32_t stream, uint32_t id, uint32_t tick, const uint32_t* words, uint32_t hash);

uint32_t unit_hash(const Schema* schema, uint32_t stream, uint32_t id, const uint32_t* words);

extern const uint32_t ZERO_WORDS[MAX_WORDS];
