/* A reliable stream of bytes that rides on unreliable messages. New bytes go out several times running, so a loss
 * costs a tick, where one on ENet's reliable channel would cost a round trip. */
#pragma once

#include "box2d/base/memory.h"

enum {
    FEED_WINDOW_BYTES = 128 << 10, /* how far past the first unacknowledged byte a writer sends */
    FEED_REPEATS = 5, /* at most */
};

typedef struct {
    uint64_t from, to;
} Span;

/* In order, and with gaps between them. */
typedef ARRAY(Span) Spans;

typedef struct {
    bool is_present; /* if not, and it is the last, the reader has acknowledged everything */
    bool is_last; /* it ends where the stream does so far */
    uint64_t offset;
    uint32_t size;
    const uint8_t* bytes;
} FeedPiece;

typedef struct {
    Bytes bytes; /* those that are not known to have arrived, from `start` on; append to it */
    uint64_t start, sent;
    uint64_t overdue; /* what was sent before this should have been acknowledged by now */
    uint64_t retried; /* how far the latest pass over what is overdue has come */
    uint64_t sent_before[FEED_REPEATS]; /* before each of the latest rounds, newest first */
    Spans arrived;
} FeedWriter;

void feed_writer_free(FeedWriter* feed);

static inline uint64_t feed_end(const FeedWriter* feed)
{
    return feed->start + feed->bytes.count;
}

/* Starts a round of sending with the new bytes, and what fits of those that have gone out fewer than `repeats` times.
 */
FeedPiece feed_first_piece(FeedWriter* feed, uint32_t room, uint32_t repeats);

/* `retried` starts each round at 0, and keeps it from going round twice. The piece is empty when there is nothing more
 * to send. The second gives any new bytes first. */
FeedPiece feed_overdue_piece(FeedWriter* feed, uint32_t room, uint64_t* retried);
FeedPiece feed_next_piece(FeedWriter* feed, uint32_t room, uint64_t* retried);

bool feed_has_overdue(const FeedWriter* feed);

void feed_acknowledge(FeedWriter* feed, Span span);

typedef struct {
    Bytes bytes; /* from `start` on */
    uint64_t start;
    uint64_t whole; /* everything before this has arrived */
    Spans arrived;
} FeedReader;

void feed_reader_free(FeedReader* feed);

/* Returns false for a piece that no writer would send. */
bool feed_receive(FeedReader* feed, FeedPiece piece);

/* Forgets the first of the bytes, which have been read. */
void feed_consume(FeedReader* feed, uint32_t size);
