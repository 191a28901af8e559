/* What the server has said of the match: the result of its state messages, before any prediction. */
#pragma once

#include "proto/wire/delta.h"
#include "proto/wire/inputs.h"

typedef struct {
    const Schema* schema;
    Tracks tracks;
    uint8_t epoch;
    Acks acks;

    uint32_t tick; /* the latest that was heard of */
    uint32_t parts_heard, parts_expected; /* of that tick, as bits; none are expected unless they are everything */
    IdSet* news; /* for each stream, the units whose newest version the prediction has yet to take in */
    bool has_news;
    Decoded decoded;
} View;

void view_init(View* view, const Schema* schema, uint32_t tick_rate, uint8_t epoch, uint32_t tick);
void view_free(View* view);

typedef enum { STATE_APPLIED, STATE_IGNORED, STATE_MISMATCH } StateResult;

/* A message is applied whole or not at all. */
StateResult view_receive(View* view, const void* message, size_t size, StateHeader* header);

/* Whether every unit is known as of the latest tick. */
static inline bool view_is_complete(const View* view)
{
    return view->parts_expected != 0 && view->parts_heard == view->parts_expected;
}

static inline const uint32_t* view_words(const View* view, uint32_t stream, uint32_t id)
{
    return tracks_newest(&view->tracks, stream, id);
}

/* Of a stream of objects. */
static inline uint32_t view_generation(const View* view, uint32_t stream, uint32_t id)
{
    return view_words(view, stream, id)[0];
}

/* Sets the fields that the stream carries. */
void view_read(const View* view, uint32_t stream, uint32_t id, void* record);

/* Null unless both the body and its motion are known. */
rtk_body view_body(const View* view, uint32_t id);
rtk_body_type view_body_type(const View* view, uint32_t id);

bool view_has_player(const View* view, rtk_player player);
rtk_body view_player_body(const View* view, rtk_player player);
