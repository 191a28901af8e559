/* A snapshot on its way to an exact client. It is compressed a slice at a time, as the link takes it, so that no tick
 * pays for all of it. */
#pragma once

#include "box2d/world/world.h"
#include "proto/wire/feed.h"

typedef struct {
    Bytes snapshot;
    uint32_t sliced;
} Keyframe;

/* The tick is in the ring. */
void keyframe_take(Keyframe* keyframe, rtk_world* world, uint32_t tick);

/* Adds a slice, if the feed is about to run dry. */
void keyframe_feed(Keyframe* keyframe, FeedWriter* feed);
