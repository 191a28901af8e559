/* The inside of a host, for this folder. */
#pragma once

#include "proto/link/udp.h"
#include "server/host/network.h"
#include "server/host/setup.h"
#include "server/match/server.h"

typedef struct {
    rtk_client* client;
    Host* end; /* its place in the network */
    Conditions conditions;
} LocalClient;

struct rtk_host {
    HostSetup setup;
    Server* server;
    Room* room; /* NULL once the match has ended */
    char match_name[MAX_MATCH_NAME_BYTES + 1];
    bool is_being_read;

    Network network; /* of the local links; its clock is the host's */
    ARRAY(LocalClient*) locals;
    KeyRing local_keys; /* the description's, or else one that only the host knows */
    Udp udp;
    uint16_t port;
    ARRAY(Gate) gates; /* one for each way in */

    bool has_updated;
    uint64_t callers_now_us;

    rtk_error ending;
    uint64_t result[(sizeof(PlainHeader) + MAX_RECORD_BYTES) / 8];
    Bytes recording_path;
};

/* It may be NULL. */
bool host_is_running(const rtk_host* host, rtk_error* error);

/* Closes them as the host's ending says, and leaves them nothing that points to it. */
void host_cut_off_locals(rtk_host* host);
