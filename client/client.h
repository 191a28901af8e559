/* The inside of a client, for this folder and for tests. */
#pragma once

#include "client/play.h"
#include "client/uplink.h"

struct rtk_client {
    rtk_client_state state;
    rtk_error error;
    Control request;
    Uplink uplink;
    bool has_asked, has_seat; /* on this connection */
    uint64_t gives_up_us; /* unless it has a seat by then */
    uint32_t reconnect_seconds, moves_in_a_row;
    Allowance commands, sayings, seat_requests;

    /* The caller's clock, counted from a second before the first update. */
    uint64_t now_us, callers_now_us;

    Follower follower;
    Play* play; /* of the latest seat, which is still shown while it reconnects */
    bool has_poses;
    LabelText match_id;
};

/* An exact client's, if it has a world. */
static inline const Ring* confirmed_ring(const rtk_client* client)
{
    const Predictor* predictor = client->play && client->follower.is_exact ? client->play->predictor : NULL;
    return predictor && predictor->confirmed_tick > 0 ? &predictor->match->world->ring : NULL;
}
