/* Which bodies a client predicts: its player's own, the loose ones within their reach, and what those rest on or are
 * jointed to. To its physics, the rest are kinematic. */
#pragma once

#include "client/view.h"

typedef enum {
    ROLE_FAR, /* stands where the server last put it */
    ROLE_NEAR, /* may be touched soon, so it moves on at the server's last velocity */
    ROLE_PREDICTED
} Role;

typedef struct {
    IdSet predicted, near;
    IdSet changed; /* those whose role the last update changed */

    IdList predicted_until; /* by id: the server tick up to which a body that is out of reach stays predicted */
    IdSet reached, was_near, others;
    IdList queue;
} Roles;

/* `lead_seconds` is how far the prediction runs ahead of the view. */
void roles_update(Roles* roles, const View* view, rtk_world* world, rtk_player player, float lead_seconds);
void roles_free(Roles* roles);

static inline Role role_of(const Roles* roles, uint32_t body)
{
    return id_set_has(&roles->predicted, body) ? ROLE_PREDICTED : id_set_has(&roles->near, body) ? ROLE_NEAR : ROLE_FAR;
}
