/* Fills a thin client's messages. When all that is pending fits, it goes in id order. When it does not, each unit has a
 * patience that grows steeply with its distance from the player, and those that have outwaited theirs most go first. */
#pragma once

#include "server/stream/holdings.h"
#include "server/stream/outlet.h"

enum { URGENCY_CLASSES = 16 };

typedef struct {
    uint32_t sequence, tick;
    IdList units; /* each a stream's number times MAX_IDS, plus an id */
} Manifest;

/* One for all of a match's senders. */
typedef struct {
    IdList classes[URGENCY_CLASSES];
    IdSet with_speeds;
} SenderScratch;

typedef struct {
    Holdings holdings;
    bool was_crowded; /* the last round left something out */
    bool was_blocked; /* and that was because one unit did not fit by itself */
    ARRAY(Manifest) manifests; /* circular, by sequence */
    ARRAY(IdList) spare_lists;
} Sender;

/* Starts from nothing acknowledged. */
void sender_init(Sender* sender, const Publisher* publisher, const Outlet* outlet);
void sender_free(Sender* sender);
void sender_scratch_free(SenderScratch* scratch);

/* After holdings_follow. */
void sender_fill(Sender* sender, Round* round, SenderScratch* scratch);

void sender_acknowledge(Sender* sender, Recent fresh_acks);
