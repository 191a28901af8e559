/* The whole program but its command line and its clock. */
#pragma once

#include "tools/play/controls.h"
#include "tools/play/looks/look.h"
#include "tools/play/overlays/key_strip.h"
#include "tools/play/overlays/net_graph.h"
#include "tools/play/session.h"

typedef struct {
    Session session;
    Canvas canvas;
    Lettering lettering;
    Devices devices;
    bool wants_to_quit;
    bool hides_keys, shows_network, shows_physics, shows_ghosts;
    uint64_t opened_us, now_us;

    /* These start afresh with each of the session's starts. */
    uint32_t starts;
    const Look* look;
    Controls controls;
    Effects effects;
    NetGraph net_graph;

    Stage stage;
    Camera camera;
    rtk_vec2 stick_aim; /* the direction that the gamepad last gave */
    Hints hints;
} Viewer;

Viewer* viewer_open(const SessionOptions* options, uint64_t now_us, rtk_error* error);
void viewer_close(Viewer* viewer);

/* Reads the devices, and plays up to that time. */
void viewer_update(Viewer* viewer, uint64_t now_us);

/* Leaves the frame for the caller to present. */
void viewer_draw(Viewer* viewer);

/* Where the mouse or the gamepad points, in the world. */
rtk_vec2 viewer_pointer(const Viewer* viewer);
