/* How a game is shown. Any game gets the plain look; a bundled one has a file here for what is particular to it. */
#pragma once

#include "tools/play/camera.h"
#include "tools/play/effects.h"

typedef struct {
    const rtk_news* news;
    Fields fields;
    rtk_vec2 at; /* where the body that it is about is drawn, or else the middle of the view */
} Event;

typedef struct {
    const char* event;
    void (*show)(Stage* stage, Effects* effects, const Event* event);
} Reaction;

typedef struct {
    Colour sky, horizon; /* the top and the bottom of the window */
    Colour ground, turf; /* what is static, and its upper edges */
    Colour prop; /* what is loose */
} Palette;

/* Each function is optional. */
typedef struct {
    const char* game;
    bool prefers_exact;
    Framing framing;
    Palette palette;

    /* With the camera's lens. The second returns whether it has drawn the body; the plain look draws the rest. */
    void (*draw_backdrop)(Stage* stage);
    bool (*draw_body)(Stage* stage, const rtk_pose* pose);
    bool hides_joints;

    /* With the screen's. */
    void (*draw_gauges)(Stage* stage);

    const Reaction* reactions; /* any other event is shown by its name */
    uint32_t reaction_count;
} Look;

extern const Look ARENA_LOOK, PLATFORMER_LOOK, FOOTBALL_LOOK;

const Look* look_for(const rtk_game* game);

/* Shows each event once, as soon as it is predicted, and withdraws it if it is cancelled. */
void look_show_news(const Look* look, Stage* stage, Effects* effects, const rtk_news* news);

/* Reactions that games share. The last is to an event with a `winner`: a player, or RTK_NOBODY for a draw. */
void show_puff(Stage* stage, Effects* effects, const Event* event);
void show_ring(Stage* stage, Effects* effects, const Event* event);
void show_winner(Stage* stage, Effects* effects, const Event* event);
