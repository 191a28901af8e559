/* Comparing what was predicted for the view's tick with what the server says, and writing in the differences. */
#pragma once

#include "client/roles.h"
#include "proto/wire/lookout.h"

/* The units of a stream that are not known to agree. */
typedef struct {
    IdSet ids;
    IdList disputed_since; /* by id: a tick, or 0 */
} Suspects;

typedef struct {
    View* view;
    const Roles* roles;
    rtk_match* match;
    rtk_world* world;

    Lookout lookout;
    Suspects* suspects; /* for each stream */
    ARRAY(Unit) differences; /* in an order in which they can be written */
    IdList sleepers;
    bool needs_replay; /* a difference could have changed the prediction since */
} Reconciler;

void reconciler_init(Reconciler* reconciler, View* view, const Roles* roles, rtk_match* match);
void reconciler_free(Reconciler* reconciler);

/* For a view that starts afresh, and so will never speak of what has gone. */
void reconciler_suspect_all(Reconciler* reconciler);

/* The view's tick must be in the world's ring. It costs what either side has changed. */
void reconciler_compare(Reconciler* reconciler);

/* Into the world as it is now, be that the view's tick or the present. Fails if the server's state is invalid. */
bool reconciler_write(Reconciler* reconciler, rtk_error* error);
