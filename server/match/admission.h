/* Who may join which match, and in what seat. */
#pragma once

#include "server/match/server.h"

/* Seats the caller, or tells it why not. */
void admit_caller(Server* server, Caller* caller, uint64_t now_us, const Control* request);
