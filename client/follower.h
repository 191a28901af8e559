/* What a client keeps from one level and one connection to the next. */
#pragma once

#include "client/delay.h"
#include "client/evidence.h"
#include "client/news.h"
#include "proto/wire/schema.h"

typedef struct {
    Schema* schema;
    bool is_exact, is_held;
    rtk_player player;
    Delay delay;
    News news;
    MatchLabel label;
    Evidence evidence;
    rtk_client_stats stats;
} Follower;
