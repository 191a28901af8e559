/* A transport that puts a simulated bad link in front of another. */
#pragma once

#include "server/host/network.h"

typedef struct {
    Network network; /* its conditions may be changed at any time */
    Host *near, *far; /* the client uses the first one's transport, and calls the second one's address */
    const rtk_transport* inner;
    rtk_address server;
} Lag;

/* It must not move afterwards. */
void lag_open(Lag* lag, const rtk_transport* inner, const rtk_address* server, Conditions conditions, uint64_t now_us);

/* What is still on its way is lost. */
void lag_close(Lag* lag);

/* Takes in what the server has sent, and passes on to it what is due. */
void lag_advance(Lag* lag, uint64_t now_us);
