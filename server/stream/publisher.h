/* Turns each tick that is sent into versions of the units that changed, once for all of a match's thin clients. */
#pragma once

#include "proto/game/match.h"
#include "proto/wire/lookout.h"
#include "proto/wire/tracks.h"

/* What ranking a body takes, in one place. */
typedef struct {
    rtk_vec2 position, velocity;
    float extent, speed;
    uint32_t speeds[MOTION_WORDS - POSE_WORDS];
} Spot;

/* How far ahead a body's reach allows for its speed. */
#define REACH_SECONDS 0.3f

static inline float spot_reach(const Spot* spot)
{
    return spot->extent + REACH_SECONDS * spot->speed;
}

/* A page of spots as columns, since each client measures its distance from every one. */
typedef struct {
    float x[PAGE_SLOTS], y[PAGE_SLOTS], reach[PAGE_SLOTS];
} SpotColumns;

typedef struct {
    rtk_match* match;
    Lookout lookout;
    Tracks tracks; /* a track's `heard` has the ticks of its versions */
    uint32_t tick;
    IdSet* news; /* for each stream, the units that this tick changed */
    IdSet* known; /* and those that have any version */
    IdSet* bodiless; /* and, in a kind's first stream, the entities that have no body */

    IdSet bodies;
    IdSet level; /* static, and with no entity */
    IdSet unindexed; /* the bodies that the broad phase cannot find; kept only for a sight radius */
    IdSet moving;
    IdSet always_predicted;
    ARRAY(Spot) spots; /* by id */
    ARRAY(SpotColumns) columns; /* by page */
} Publisher;

void publisher_init(Publisher* publisher, const Schema* schema, rtk_match* match);
void publisher_free(Publisher* publisher);

/* The match has just been saved, at a later tick than last time. */
void publish(Publisher* publisher);

/* Which spots of a page come within a distance of a point, with their reach. The page has had a motion. */
uint32_t spots_within(const Publisher* publisher, uint32_t page, rtk_vec2 point, float distance);

/* The bodies that a unit is of or on, as the match is now. Returns how many: none if it is of the match as a whole,
 * and NO_ID if it is gone. */
uint32_t unit_bodies(const Publisher* publisher, Unit unit, uint32_t bodies[2]);
