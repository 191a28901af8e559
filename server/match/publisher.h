/* Turns each new tick into versions of the units that changed, once for all of a match's clients. */
#pragma once

#include "proto/wire/tracks.h"

typedef struct {
    Tracks tracks;
    uint32_t tick;
    IdSet* news; /* for each stream, the units that this tick changed */
    IdSet* known; /* and those that have any version */
} Publisher;

void publisher_init(Publisher* publisher, const Schema* schema, uint32_t tick_rate);
void publisher_free(Publisher* publisher);

/* The world has just been saved, at a later tick than last time. */
void publish(Publisher* publisher, rtk_world* world);
