/* A client of the benchmarks' game that pushes as a bot does and acknowledges all that it is sent, but decodes and
 * predicts nothing. The server cannot tell, and one core can run a thousand. */
#pragma once

#include "client/uplink.h"
#include "proto/wire/schema.h"
#include "proto/wire/state.h"

typedef struct {
    const Schema* schema;
    Uplink uplink;
    Control request;
    bool has_asked, has_seat;
    rtk_player player;
    StateHeader latest;
} StandIn;

/* It must not move. Whether or not it succeeds, close its uplink. */
bool stand_in_open(StandIn* it, const Schema* schema, const rtk_client_desc* desc, rtk_error* error);

/* Once a tick. Fails if it was refused or sent away. */
bool stand_in_update(StandIn* it, uint64_t now_us, rtk_error* error);
