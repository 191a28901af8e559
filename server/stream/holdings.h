/* Which units a thin client should have, and which versions of them it is known to have. A unit is pending until its
 * newest version, or the fact that it is hidden, has been acknowledged. */
#pragma once

#include "proto/wire/delta.h"
#include "server/stream/sight.h"

typedef struct {
    Recent acknowledged; /* the ticks of messages that carried it */
    uint32_t turned_at; /* when it was last shown or hidden; earlier messages no longer count */
    uint32_t waiting_since; /* when it became pending or was last sent */
    uint32_t sent_at; /* like the last, kept up only in rounds that go by urgency */
} Holding;

typedef struct {
    IdSet shown, pending;
    IdSet unseen; /* was there when the epoch began, and has never been acknowledged */
    ARRAY(Holding*) pages;
} StreamHoldings;

typedef struct {
    const Publisher* publisher;
    Sight sight;
    bool has_begun;
    StreamHoldings* streams;
    Recent acknowledged; /* ticks, by any of their messages */
} Holdings;

/* Starts from nothing. */
void holdings_init(Holdings* holdings, const Publisher* publisher);
void holdings_free(Holdings* holdings);

/* Must follow every publish, between match_begin_asking and match_end_asking. */
void holdings_follow(Holdings* holdings, rtk_player player, rtk_player followed);

/* Of a unit that has been pending. */
static inline Holding* holding_of(const Holdings* holdings, Unit unit)
{
    return &holdings->streams[unit.stream].pages.items[unit.id / PAGE_SLOTS][unit.id % PAGE_SLOTS];
}

void holdings_make_pending(Holdings* holdings, uint32_t stream, uint32_t page, uint32_t mask);

/* The baseline that most units can use, and the best for one that is shown. */
Baseline holdings_usual_baseline(const Holdings* holdings);
Baseline holdings_baseline(const Holdings* holdings, Unit unit, Baseline usual, Versions* versions);

/* A unit in one word. They rise by stream, and then by id. */
static inline uint32_t key_of(Unit unit)
{
    return unit.stream * MAX_IDS + unit.id;
}

static inline Unit unit_of(uint32_t key)
{
    return (Unit) { key / MAX_IDS, key % MAX_IDS };
}

/* A message of that tick has arrived, with the units that have these keys. */
void holdings_acknowledge(Holdings* holdings, const IdList* keys, uint32_t tick);

/* Whether the client has all of the world that it could see when the epoch began. */
bool holdings_are_loaded(const Holdings* holdings);
