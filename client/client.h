/* The inside of a client, for this folder and for tests. */
#pragma once

#include "client/log.h"
#include "client/play.h"
#include "client/uplink.h"

/* What ties a client to a host in its own process. All zeros for any other. */
typedef struct {
    const uint64_t* now_us; /* in place of the caller's clock */
    void (*on_close)(void* host, const rtk_client* client);
    void* host;
} Tether;

struct rtk_client {
    rtk_client_state state;
    rtk_error error;
    ClientLog log;
    Control request;
    Uplink uplink;
    Tether tether;
    bool is_cut_off; /* by its host; it closes at the next update, whose news cancels what it predicted */
    bool has_asked, has_seat; /* on this connection */
    uint64_t gives_up_us; /* unless it has a seat by then */
    uint32_t reconnect_seconds, moves_in_a_row;
    Allowance commands, sayings, seat_requests;

    /* The caller's clock, counted from a second before the first update. */
    uint64_t now_us, callers_now_us;

    Totals measured; /* when the rates were last worked out */
    uint64_t measured_at_us;

    Follower follower;
    Play* play; /* of the latest seat, which is still shown while it reconnects */
    bool has_poses;
    LabelText match_id;
};

/* For a host that is closing. The client never again uses its tether or its transport. */
void client_cut_off(rtk_client* client, const rtk_error* why);

/* An exact client's, if it has a world. */
static inline const Ring* confirmed_ring(const rtk_client* client)
{
    const Predictor* predictor = client->play && client->follower.is_exact ? client->play->predictor : NULL;
    return predictor && predictor->confirmed_tick > 0 ? &predictor->match->world->ring : NULL;
}
