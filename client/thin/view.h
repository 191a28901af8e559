/* What the server has told a thin client of the match: the result of its state messages, before any prediction. */
#pragma once

#include "client/thin/view_log.h"
#include "proto/wire/delta.h"
#include "proto/wire/state.h"

/* Where the field tables put these. */
enum { WORD_OF_BODY_TYPE = 1, WORD_OF_PLAYERS_BODY = 1 };

typedef struct {
    uint32_t tick;
    uint32_t words[MOTION_WORDS - POSE_WORDS];
} Speeds;

typedef struct {
    rtk_vec2 position;
    float angle;
} Placement;

/* By the shorter way round. */
static inline Placement placement_between(Placement from, Placement to, float fraction)
{
    return (Placement) { vec_lerp(from.position, to.position, fraction),
        from.angle + fraction * angle_wrap(to.angle - from.angle) };
}

typedef struct {
    const Schema* schema;
    Tracks tracks;
    ViewLog* log;
    ARRAY(Speeds) speeds; /* by id: the latest that were sent */

    uint32_t first_tick, tick; /* of this epoch */
    uint32_t parts_heard, parts_expected; /* of the latest, as bits; none are expected unless they are everything */
    uint32_t complete_tick; /* the latest at which every unit was known */
    uint32_t shown_tick; /* up to which bodies have been drawn */
    IdSet* news; /* for each stream, the units whose newest version the prediction has yet to take in */
    bool has_news;
    IdSet stirred_pages; /* of bodies and motions that were heard of; whoever draws them takes them out */
    Decoded decoded;
} View;

void view_init(View* view, const Schema* schema, ViewLog* log, uint32_t tick_rate, uint32_t tick);
void view_free(View* view);

typedef enum { STATE_APPLIED, STATE_IGNORED, STATE_MISMATCH } StateResult;

/* The units that follow a header. They are applied whole or not at all. */
StateResult view_receive(View* view, Bits* bits, const StateHeader* header);

/* Whether every unit is known as of the latest tick. */
static inline bool view_is_complete(const View* view)
{
    return view->complete_tick == view->tick && view->tick > 0;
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

/* Sets the fields that the stream carries. Not for a motion. */
void view_read(const View* view, uint32_t stream, uint32_t id, void* record);

/* All of a motion's words. Returns whether its speeds are the server's; if not, they are worked out from its poses. */
bool view_motion(const View* view, uint32_t id, uint32_t* words);

/* Where a body was at a time between ticks. Returns false if it had yet to appear. The body is in the view. */
bool view_pose_at(const View* view, rtk_body body, double ticks, Pose* pose);

/* The same for drawing, which needs no trigonometry. */
bool view_placement_at(const View* view, rtk_body body, double ticks, Placement* placement);

/* Null unless both the body and its motion are known. */
static inline rtk_body view_body(const View* view, uint32_t id)
{
    uint32_t generation = view_generation(view, BODY_STREAM, id);
    bool is_whole =
        generation_is_live(generation) && view_words(view, MOTION_STREAM, id)[WORD_GENERATION] == generation;
    return is_whole ? (rtk_body) { id, generation } : (rtk_body) { 0 };
}

static inline rtk_body_type view_body_type(const View* view, uint32_t id)
{
    uint32_t type = view_words(view, BODY_STREAM, id)[WORD_OF_BODY_TYPE];
    return (rtk_body_type)MIN(type, (uint32_t)RTK_DYNAMIC);
}

bool view_has_player(const View* view, rtk_player player);
rtk_body view_player_body(const View* view, rtk_player player);
