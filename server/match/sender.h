/* What one client has been sent and has acknowledged. A unit is sent on every tick until its newest version is. */
#pragma once

#include "proto/wire/delta.h"
#include "proto/wire/inputs.h"
#include "server/match/publisher.h"

enum { PARTS_PER_TICK = 4 };

/* A stream's number and an id, in the order of sending. */
typedef uint32_t UnitKey;

typedef struct {
    uint32_t sequence, tick;
    IdList units;
} SentMessage;

typedef struct {
    IdSet pending;
    IdSet unseen; /* existed when the epoch began, and never acknowledged */
    IdList acknowledged_ticks; /* by id */
} StreamState;

typedef struct {
    const Publisher* publisher;
    uint8_t epoch;
    uint32_t next_sequence;
    UnitKey resume_at; /* where the last tick ran out of room */
    StreamState* streams;
    ARRAY(SentMessage) sent; /* circular: two seconds' worth, which is longer than any round trip that can be played */
    ARRAY(IdList) spare_lists;
} Sender;

/* Starts from nothing acknowledged. */
void sender_init(Sender* sender, const Publisher* publisher, uint8_t epoch);
void sender_free(Sender* sender);

/* Must follow every publish. `header` brings the input report and echo. The motion of `own_body`, an id or NO_ID,
 * goes first when not everything fits. */
void sender_send_tick(Sender* sender, Connection* connection, StateHeader header, uint32_t own_body);

void sender_acknowledge(Sender* sender, Acks acks);

/* Whether the client has all of the world that there was when the epoch began. */
bool sender_is_loaded(const Sender* sender);
