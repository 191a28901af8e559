/* The state messages of one connection: their numbers, the feed that rides on them, and the budget that they spend. */
#pragma once

#include "proto/link/connection.h"
#include "proto/wire/recent.h"
#include "proto/wire/state.h"
#include "server/stream/budget.h"

/* A feed that has grown to this belongs to a client that will never catch up. */
enum { MAX_BACKLOG_BYTES = 2 << 20 };

/* A header, and room for a thin client's part to end. */
enum { PART_FRAME_BYTES = MAX_STATE_HEADER_BYTES + 16 };

typedef struct {
    uint32_t sequence, tick, size;
    bool is_awaited;
    uint64_t sent_us;
    Span feed;
} SentMessage;

typedef struct {
    Connection* connection;
    bool is_exact;
    uint32_t send_rate;
    FeedWriter feed;
    bool owes_retry; /* the last round had no room for what is overdue, so the next starts with it */
    Budget budget;
    uint32_t next_sequence, next_due_sequence, latest_acknowledged;
    uint32_t told_loss; /* of what the client sends, per mille */
    uint64_t next_telling_us;
    uint64_t charged_bytes; /* of all that the connection has sent */
    ARRAY(SentMessage) sent; /* circular, and longer than any round trip that can be played */
} Outlet;

void outlet_init(
    Outlet* outlet, Connection* connection, bool is_exact, uint32_t kbits, uint32_t send_rate, uint64_t now_us);
void outlet_free(Outlet* outlet);

void outlet_post(Outlet* outlet, const Control* control);

/* The messages of one tick. None leaves until all are written, so a writer may start again. */
typedef struct {
    const Outlet* outlet;
    StateHeader header;
    uint32_t room, count;
    Bits parts[MAX_PARTS];
    Span feed[MAX_PARTS];
} Round;

/* Writes the parts that carry the feed, of which there is at least one. Returns false if there is no room yet for even
 * `least_size` bytes beside a header. */
bool outlet_begin_round(Outlet* outlet, Round* round, const StateHeader* header, uint32_t least_size, uint64_t now_us);

/* The size that the last part may grow to. */
uint32_t round_part_limit(const Round* round);

/* Starts another, unless there would be no room in it. */
bool round_add_part(Round* round);

void outlet_send_round(Outlet* outlet, const Round* round, uint64_t now_us);

/* Returns the bits of those messages that had not been acknowledged before. */
uint32_t outlet_acknowledge(Outlet* outlet, Recent acks, uint64_t now_us);
