/* A game's description of a host, checked and turned into a server's config. */
#pragma once

#include "server/match/config.h"

#include <retick/host.h>

typedef struct {
    ServerConfig config; /* its hooks, transport and archive are left to the caller */
    Schema* schema;
    KeyRing keys;
} HostSetup;

/* It starts as zeros, and must not move. Whether or not it succeeds, free it. */
bool host_setup_read(HostSetup* setup, const rtk_host_desc* desc, rtk_error* error);
void host_setup_free(HostSetup* setup);
