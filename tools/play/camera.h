/* The part of the world that the window shows. */
#pragma once

#include "tools/play/stage.h"

/* How a game likes to be seen. */
typedef struct {
    float height; /* of the view, in metres; 0 to suit the level */
    float ground; /* how much to show beyond the level's edges, in metres */
    const char* interest; /* optional: a kind of entity to keep in view too, such as a ball */
} Framing;

typedef struct {
    bool is_placed; /* until then it jumps to its subject, and does not glide */
    rtk_vec2 centre;
    float height;
    float zoom; /* the player's own, in steps */
    Lens lens;
} Camera;

/* Follows the stage's subject, leaning towards `lean` from it, and sets the stage's view. */
void camera_follow(Camera* camera, Stage* stage, const Framing* framing, rtk_vec2 lean, float seconds);

void camera_zoom(Camera* camera, float steps);
