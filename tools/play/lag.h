/* A client's transport: UDP to a server, behind a simulated bad link. */
#pragma once

#include "client/destination.h"
#include "server/host/network.h"

typedef struct {
    Network network; /* its conditions may be changed at any time */
    Host *near, *far; /* the client uses the first one's transport, and calls the second one's address */
    Destination server;
} Lag;

/* It must not move afterwards. */
bool lag_open(Lag* lag, const char* address, uint64_t now_us, rtk_error* error);

/* What is still on its way is lost. One that is all zeros may be closed too. */
void lag_close(Lag* lag);

/* Takes in what the server has sent, and passes on to it what is due. */
void lag_advance(Lag* lag, uint64_t now_us);
