/* The latest versions of every unit, exactly as they were sent. The ring cannot serve as baselines, since a rollback
 * rewrites ticks that clients have already seen. The server keeps one set for a match, and a client its own. */
#pragma once

#include "proto/wire/recent.h"
#include "proto/wire/schema.h"

typedef struct {
    uint32_t tick; /* when it was first published, or first heard; never 0 */
    union {
        uint32_t hash; /* on the server */
        uint32_t leaves; /* on a client: the tick from which a body is shown on its way to the next version */
    };
    uint32_t words[];
} Version;

typedef struct {
    uint32_t* versions; /* circular */
    uint16_t count, capacity, newest, stride;
    Recent heard; /* on a client, the ticks whose messages carried this unit; on the server, those of its versions */
} Track;

typedef ARRAY(Track*) TrackPages;

typedef struct {
    const Schema* schema;
    uint32_t tick_rate;
    TrackPages* streams;
} Tracks;

void tracks_init(Tracks* tracks, const Schema* schema, uint32_t tick_rate);
void tracks_free(Tracks* tracks);

/* NULL if none of its units has a version. */
static inline Track* tracks_page(const Tracks* tracks, uint32_t stream, uint32_t page)
{
    return page < tracks->streams[stream].count ? tracks->streams[stream].items[page] : NULL;
}

/* NULL if the unit has no version, in which case it is all zeros. */
static inline Track* tracks_find(const Tracks* tracks, uint32_t stream, uint32_t id)
{
    Track* page = tracks_page(tracks, stream, id / PAGE_SLOTS);
    return page && page[id % PAGE_SLOTS].count > 0 ? &page[id % PAGE_SLOTS] : NULL;
}

/* `back` is 0 for the newest, and less than the count. */
static inline Version* track_version(const Track* track, uint32_t back)
{
    return (Version*)(track->versions + (size_t)((track->newest - back) & (track->capacity - 1U)) * track->stride);
}

/* Each track's versions lie apart, so to go through a page's units would wait on memory for each in turn. This asks
 * for the newest of those that are about to be read, all at once. */
static inline void tracks_prefetch(const Tracks* tracks, uint32_t stream, uint32_t page, uint32_t slots, uint32_t depth)
{
    const Track* first = tracks_page(tracks, stream, page);
    FOR_EACH_BIT (slot, first ? slots : 0)
        for (uint32_t back = 0; back < MIN(depth, first[slot].count); back += 2)
            __builtin_prefetch(track_version(&first[slot], back));
}

/* How far back the version that held at `tick` is. The count, if it is no longer kept. */
uint32_t track_search(const Track* track, uint32_t tick);

/* That version, or NULL. */
static inline const Version* track_at(const Track* track, uint32_t tick)
{
    uint32_t back = track_search(track, tick);
    return back < track->count ? track_version(track, back) : NULL;
}

/* The newest version's words, or zeros. */
static inline const uint32_t* tracks_newest(const Tracks* tracks, uint32_t stream, uint32_t id)
{
    const Track* track = tracks_find(tracks, stream, id);
    return track ? track_version(track, 0)->words : ZERO_WORDS;
}

/* The tick is later than that of any version that the unit has. */
Track* tracks_add(Tracks* tracks, Unit unit, uint32_t tick, const uint32_t* words);

/* Takes in what a unit was at a tick, which may be among its last RECENT_SPAN, since messages overtake each other.
 * Returns whether it has a new newest version. */
bool tracks_hear(Tracks* tracks, Unit unit, uint32_t tick, const uint32_t* words);

uint32_t unit_hash(const Schema* schema, Unit unit, const uint32_t* words);
