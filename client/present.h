/* Where bodies are drawn. A predicted one is between its last two predicted ticks, and any other between two of the
 * server's states. When a correction or a change of role moves that, the jump becomes an offset that fades. */
#pragma once

#include "client/roles.h"

#include <retick/client.h>

typedef struct {
    rtk_vec2 position;
    float angle;
} Placement;

typedef struct {
    uint32_t generation;
    Placement offset;
} Smoothing;

typedef struct {
    rtk_body body;
    Placement placement;
} Sighting;

typedef struct {
    const View* view;
    const Roles* roles;
    const rtk_world* world;
    double predicted_ticks, interpolated_ticks; /* the two times that are shown */

    IdSet was_predicted, smoothed;
    ARRAY(Smoothing) smoothings; /* by id */
    ARRAY(Sighting) before;
    ARRAY(rtk_pose) poses;
} Presenter;

void presenter_free(Presenter* presenter);

/* Around whatever changes the past or the roles. The first comes after the roles are updated. */
void presenter_before_correction(Presenter* presenter);
void presenter_after_correction(Presenter* presenter);

void presenter_fade(Presenter* presenter, float seconds);

/* Fills `poses`. */
void presenter_list(Presenter* presenter);
