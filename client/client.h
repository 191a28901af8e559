/* The inside of a client, for this folder and for tests. */
#pragma once

#include "client/play.h"
#include "proto/link/dialer.h"
#include "proto/link/udp.h"

struct rtk_client {
    rtk_client_state state;
    rtk_error error;
    Schema* schema;
    Control request;

    Udp udp;
    const rtk_transport* transport;
    Dialer dialer;
    Connection connection;
    bool is_connected, has_asked, has_seat, awaits_epoch;

    /* The caller's clock, counted from a second before the first update. */
    uint64_t now_us, callers_now_us;

    Play play;
    uint64_t hash_mismatches;
    bool has_poses;
};
