/* What a client keeps from one level and one connection to the next. */
#pragma once

#include "client/delay.h"
#include "client/news.h"
#include "proto/wire/schema.h"

typedef struct {
    Schema* schema;
    bool is_exact, is_held;
    rtk_player player;
    uint32_t tick_rate, send_rate, late_window_ticks;
    Delay delay;
    News news;
    rtk_client_stats stats;
} Follower;
