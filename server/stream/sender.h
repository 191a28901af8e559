/* Fills a thin client's messages. When all that is pending fits, it goes in id order. When it does not, each unit has a
 * patience that grows steeply with its distance from the player, and those that have outwaited theirs most go first.
 * The bulk takes turns with a share of its own: what is still to be loaded, and after that every motion. That is the
 * only way for far bodies, which are too many to rank. */
#pragma once

#include "server/stream/holdings.h"
#include "server/stream/outlet.h"

enum { URGENCY_CLASSES = 16 };

typedef struct {
    uint32_t sequence, tick;
    uint32_t first_bit; /* of its delta */
    IdList units; /* as keys */
} Manifest;

/* One for all of a match's senders. */
typedef struct {
    IdList classes[URGENCY_CLASSES];
    IdSet with_speeds;
    IdSet far; /* of the pending motions */
} SenderScratch;

typedef struct {
    Holdings holdings;
    bool was_crowded; /* the last round left something out */
    bool was_blocked; /* and that was because one unit did not fit by itself */
    uint32_t complete_tick; /* of the last round that left nothing out */
    uint32_t next_turn; /* the key at which the bulk goes on */
    ARRAY(Manifest) manifests; /* circular, by sequence */
    ARRAY(IdList) spare_lists;
    uint64_t delta_bits; /* all that it has written, which is what follows each header and piece of the feed */
} Sender;

/* Starts from nothing acknowledged. */
void sender_init(Sender* sender, const Publisher* publisher, const Outlet* outlet);
void sender_free(Sender* sender);
void sender_scratch_free(SenderScratch* scratch);

/* After holdings_follow. */
void sender_fill(Sender* sender, Round* round, SenderScratch* scratch);

void sender_acknowledge(Sender* sender, Recent fresh_acks);
