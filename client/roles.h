/* Which bodies a client shows predicted: its player's own, the loose ones within their reach, what those rest on or are
 * jointed to, and those that the game chose. To a thin client's physics, the rest are kinematic. */
#pragma once

#include "client/thin/view.h"
#include "proto/game/match.h"

typedef enum {
    ROLE_FAR, /* stands where the server last put it */
    ROLE_NEAR, /* may be touched soon, so it moves on at the server's last velocity */
    ROLE_PREDICTED
} Role;

typedef struct {
    rtk_match* match;
    View* view; /* NULL for an exact client, whose own world is as true */
    rtk_player player;

    IdSet predicted, near;
    IdSet changed; /* those whose role the last update changed */

    IdList predicted_until; /* by id: the server tick up to which a body that is out of reach stays predicted */
    IdSet reached, was_near, others;
    IdList chosen; /* by the game, to be predicted */
    IdList queue; /* those that were reached, the nearest first */
} Roles;

/* `server_tick` is the one that the prediction starts from. */
void roles_update(Roles* roles, rtk_player player, uint32_t server_tick);
void roles_free(Roles* roles);

/* On the server, of a body that the view or the world has. */
rtk_body_type true_body_type(const Roles* roles, uint32_t id);

static inline Role role_of(const Roles* roles, uint32_t body)
{
    return id_set_has(&roles->predicted, body) ? ROLE_PREDICTED : id_set_has(&roles->near, body) ? ROLE_NEAR : ROLE_FAR;
}
