/* Where bodies are drawn. A predicted one is between its last two predicted ticks, and any other between two of the
 * server's states. When a correction or a change of role moves that, the jump becomes an offset that fades. */
#pragma once

#include "client/pose_list.h"
#include "client/stirring.h"

typedef struct {
    rtk_body body;
    uint64_t identity;
    uint8_t teleports;
    Placement placement; /* as drawn, or the offset that fades */
} Sighting;

typedef struct {
    const Roles* roles;
    double predicted_ticks, interpolated_ticks; /* the two times that are shown */

    IdSet was_predicted, smoothed;
    ARRAY(Sighting) offsets; /* by id */
    ARRAY(Sighting) before;

    PoseList list;
    Stirring stirring;
    double listed_ticks; /* the interpolated time that the list is of */
    rtk_player listed_player;
} Presenter;

void presenter_free(Presenter* presenter);

/* Around whatever changes the past or the roles. The first comes after the roles are updated. */
void presenter_before_correction(Presenter* presenter);
void presenter_after_correction(Presenter* presenter);

void presenter_fade(Presenter* presenter, float seconds);

/* Brings `list` up to date, at a cost that follows what has moved. */
void presenter_list(Presenter* presenter);

/* Has the next listing work out every pose afresh. */
void presenter_doubt_all(Presenter* presenter);

/* As rtk_client_shapes. */
uint32_t presenter_shapes(const Presenter* presenter, rtk_body body, rtk_shape_desc* shapes, uint32_t capacity);

/* As the server has it at the latest tick of the view, or at an exact client's `confirmed_tick`. */
bool presenter_server_pose(const Presenter* presenter, rtk_body body, uint32_t confirmed_tick, Placement* placement);

/* Of the bodies that rewind, the ones that are shown predicted, the nearest first. */
void presenter_list_predicted(const Presenter* presenter, Viewpoint* viewpoint);
