#include "proto/wire/feed.h"

#include <string.h>

/* A window's worth of small pieces, every other one lost. */
enum { MAX_SPANS = 4096 };

static void spans_remove(Spans* spans, uint32_t first, uint32_t count)
{
    spans->count -= count;
    memmove(spans->items + first, spans->items + first + count, (spans->count - first) * sizeof(Span));
}

/* Returns how far from `whole` on the stream then has no gap, and keeps only the spans beyond that. */
static uint64_t spans_add(Spans* spans, Span span, uint64_t whole)
{
    if (span.to <= whole || span.from == span.to)
        return whole;
    ARRAY_PUSH(*spans) = span;
    uint32_t at = spans->count - 1;
    for (; at > 0 && spans->items[at - 1].from > span.from; at--)
        spans->items[at] = spans->items[at - 1];
    spans->items[at] = span;
    at -= at > 0 && spans->items[at - 1].to >= span.from;
    while (at + 1 < spans->count && spans->items[at + 1].from <= spans->items[at].to) {
        spans->items[at].to = MAX(spans->items[at].to, spans->items[at + 1].to);
        spans_remove(spans, at + 1, 1);
    }
    if (spans->items[0].from > whole)
        return whole;
    whole = spans->items[0].to;
    spans_remove(spans, 0, 1);
    return whole;
}

void feed_writer_free(FeedWriter* feed)
{
    ARRAY_FREE(feed->bytes);
    ARRAY_FREE(feed->arrived);
}

static FeedPiece piece_of(const FeedWriter* feed, uint64_t from, uint64_t to)
{
    return (FeedPiece) { .is_present = feed->bytes.count > 0,
        .is_last = to == feed_end(feed),
        .offset = from,
        .size = (uint32_t)(to - from),
        .bytes = to > from ? feed->bytes.items + (from - feed->start) : NULL };
}

static uint64_t send_more(FeedWriter* feed, uint32_t room)
{
    feed->sent = MIN(feed->sent + room, MIN(feed_end(feed), feed->start + FEED_WINDOW_BYTES));
    return feed->sent;
}

FeedPiece feed_first_piece(FeedWriter* feed, uint32_t room, uint32_t repeats)
{
    memmove(feed->sent_before + 1, feed->sent_before, (FEED_REPEATS - 1) * sizeof *feed->sent_before);
    feed->sent_before[0] = feed->sent;
    uint64_t to = send_more(feed, room), from = MAX(feed->start, feed->sent_before[repeats - 1]);
    return piece_of(feed, to - MIN(to - from, room), to);
}

/* The first gap at or after `from`. It is empty if there is none among what is overdue. */
static Span overdue_gap(const FeedWriter* feed, uint64_t from)
{
    Span gap = { MAX(from, feed->start), feed->overdue };
    FOR_EACH (span, feed->arrived) {
        if (span->from > gap.from) {
            gap.to = MIN(gap.to, span->from);
            break;
        }
        gap.from = MAX(gap.from, span->to);
    }
    return gap.from < gap.to ? gap : (Span) { feed->start, feed->start };
}

bool feed_has_overdue(const FeedWriter* feed)
{
    return feed->overdue > feed->start;
}

FeedPiece feed_overdue_piece(FeedWriter* feed, uint32_t room, uint64_t* retried)
{
    Span gap = overdue_gap(feed, feed->retried);
    if (gap.from == gap.to && *retried == 0)
        gap = overdue_gap(feed, 0);
    gap.to = MIN(gap.to, gap.from + room);
    feed->retried = gap.from < gap.to ? gap.to : 0;
    *retried += gap.to - gap.from;
    return piece_of(feed, gap.from, gap.to);
}

FeedPiece feed_next_piece(FeedWriter* feed, uint32_t room, uint64_t* retried)
{
    uint64_t from = feed->sent;
    return send_more(feed, room) > from ? piece_of(feed, from, feed->sent) : feed_overdue_piece(feed, room, retried);
}

void feed_acknowledge(FeedWriter* feed, Span span)
{
    uint64_t whole = spans_add(&feed->arrived, span, feed->start);
    bytes_drop(&feed->bytes, (uint32_t)(whole - feed->start));
    feed->start = whole;
}

void feed_reader_free(FeedReader* feed)
{
    ARRAY_FREE(feed->bytes);
    ARRAY_FREE(feed->arrived);
}

bool feed_receive(FeedReader* feed, FeedPiece piece)
{
    if (!piece.is_present || piece.size == 0)
        return true;
    Span span = { piece.offset, piece.offset + piece.size };
    if (span.from > span.to || span.to > feed->whole + FEED_WINDOW_BYTES || feed->arrived.count >= MAX_SPANS)
        return false;
    uint64_t from = MAX(span.from, feed->whole);
    if (from >= span.to)
        return true;
    if (span.to - feed->start > feed->bytes.count)
        ARRAY_RESIZE(feed->bytes, (uint32_t)(span.to - feed->start));
    memcpy(feed->bytes.items + (from - feed->start), piece.bytes + (from - span.from), (size_t)(span.to - from));
    feed->whole = spans_add(&feed->arrived, span, feed->whole);
    return true;
}

void feed_consume(FeedReader* feed, uint32_t size)
{
    bytes_drop(&feed->bytes, size);
    feed->start += size;
}
