/* What there is to draw in one frame, and what to draw it with. */
#pragma once

#include "tools/play/draw/lettering.h"
#include "tools/play/fields.h"

#include <retick/client.h>

typedef ARRAY(rtk_shape_desc) Shapes;

typedef struct {
    Canvas* canvas;
    Lettering* lettering;
    float seconds; /* for what is only animated */

    const rtk_game* game;
    rtk_client* client;
    rtk_match* match; /* NULL while there is no level, and then there are no poses */
    rtk_world* world;
    struct {
        const rtk_pose* items;
        uint32_t count;
    } poses;
    rtk_player own, subject; /* the second is whom the camera follows, and differs only for a spectator */

    Bounds level; /* around what is static and solid */
    Bounds view; /* the part of the world that is in the window */
    Shapes shapes;
    ARRAY(const rtk_pose*) terrain; /* what a look has left to be drawn as ground */
} Stage;

/* After each of the client's updates. The client may be NULL. */
void stage_set(Stage* stage, const rtk_game* game, rtk_client* client);
void stage_free(Stage* stage);

/* ---- Bodies ---- */

/* NULL if it is not drawn. */
const rtk_pose* find_pose(const Stage* stage, rtk_body body);

/* One that is disabled is listed, but is out of the game. */
bool is_in_play(const Stage* stage, const rtk_pose* pose);

static inline Pose placement(const rtk_pose* pose)
{
    return pose_at(pose->position, pose->angle);
}

/* Those that are not disabled. They last until the next call. */
const Shapes* shapes_of(Stage* stage, rtk_body body);
Figure figure_of(const rtk_shape_desc* shape, Pose pose);

/* Where it is drawn. */
Bounds body_bounds(Stage* stage, const rtk_pose* pose);

/* Where a point that the match has on a body is drawn. */
rtk_vec2 drawn_point(const Stage* stage, rtk_body body, rtk_vec2 point);

/* Each is "" if it has none. The second is its entity's. */
const char* body_name(const Stage* stage, const rtk_pose* pose);
const char* kind_name(const Stage* stage, const rtk_pose* pose);

/* The first in play whose entity is of that kind, or NULL. */
const rtk_pose* find_kind(const Stage* stage, const char* kind);

/* ---- Data ---- */

Fields match_fields(const Stage* stage);
Fields player_fields(const Stage* stage, rtk_player player);
Fields entity_fields(const Stage* stage, rtk_entity entity);

/* From now until a tick that the data names; negative once that has passed. */
float seconds_until(const Stage* stage, Fields fields, const char* name);

/* ---- Players ---- */

typedef struct {
    char text[40];
} PlayerName;

/* NULL unless it has a body in play. */
const rtk_pose* player_pose(const Stage* stage, rtk_player player);

/* From its `name`, if it has one. */
PlayerName player_name(const Stage* stage, rtk_player player);

/* By its `team`, or else its `colour`, or else its slot. */
Colour player_colour(const Stage* stage, rtk_player player);
Colour nth_colour(uint32_t number);
