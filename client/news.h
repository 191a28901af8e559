/* Tells the game of each event once, however often its tick is run. A correction can move an event by a few ticks, so a
 * prediction is matched to the nearest event of the same type and source. */
#pragma once

#include "proto/game/rules.h"

#include <retick/client.h>

typedef struct {
    GameEvent event;
    uint64_t id;
    uint32_t tick;
    bool was_undone; /* by a rollback, and not predicted again so far */
} Remembered;

typedef ARRAY(Remembered) Memories;

typedef struct {
    Memories foreseen; /* in the order of their ids */
    Memories early; /* certain, but of a tick that is not shown yet */
    uint32_t tolerance_ticks;
    uint32_t certain_tick; /* it is too late to foresee anything up to this one */
    uint64_t last_id;
    ARRAY(rtk_news) out;
} News;

void news_free(News* news);

/* To fill in. */
rtk_news* news_add(News* news, rtk_news_kind kind);

/* The ticks after this one are about to be run again. */
void news_undo(News* news, uint32_t tick);
void news_foresee(News* news, uint32_t tick, const GameEvent* event);

/* In order of tick. */
void news_confirm(News* news, uint32_t tick, const GameEvent* event);

/* Every event up to `final_tick` has been confirmed, and those up to `shown_tick` are due. */
void news_settle(News* news, uint32_t final_tick, uint32_t shown_tick);

/* Nothing more will be heard of this level. */
void news_settle_all(News* news);
