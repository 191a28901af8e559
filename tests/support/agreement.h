/* Whether a client has what its server has. */
#pragma once

#include "tests/support/sims.h"

/* A thin client has every unit that it may see exactly as the server sent it for that tick, and no other. An exact
 * client has the server's hash at the last tick that it has confirmed. Either is at most half a second behind. */
void expect_client_equals_server(const Sim* sim, const SimClient* client);

/* The poses that it keeps from frame to frame are those that it would work out afresh. */
void expect_fresh_poses(const SimClient* client);

/* Gives every client a clean link and no input, until the workshop has come to rest. Then each equals the server, and
 * so does what it predicts and draws. */
void heal_and_expect_convergence(Sim* sim);
