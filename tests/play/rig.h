/* A viewer in this process, with a real window, which tests work with real keys and look at. */
#pragma once

#include "tests/games/pucks.h"
#include "tests/support/test.h"
#include "tools/play/viewer.h"

/* Returns once it plays. A hosted match has a fixed seed and a virtual clock, and one on a server the real one. */
Viewer* open_viewer(SessionOptions options);

/* Its path, which lasts until the next call. */
const char* bundled_game(const char* name);

/* The path of a copy of one of the tests' games, which a later call replaces in place. */
const char* install_game(const char* name);

void run_frames(Viewer* viewer, uint32_t count);

/* Runs frames until it holds, and fails the test after thirty seconds of the viewer's. */
#define AWAIT(viewer, condition)                                                                                       \
    for (uint64_t limit_us = (viewer)->now_us + 30000000; !(condition); run_frames(viewer, 1))                         \
    assert_true((viewer)->now_us < limit_us && #condition)

/* Words are split at spaces. */
__attribute__((format(printf, 1, 2))) void xdotool(const char* format, ...);

/* Also waits until the viewer's window has been told of it all. */
__attribute__((format(printf, 2, 3))) void act(Viewer* viewer, const char* format, ...);

/* Draws a frame, and counts the pixels in a part of the window that are near a colour. */
uint32_t count_pixels(Viewer* viewer, Bounds pixels, Colour colour);
Bounds whole_window(const Viewer* viewer);
Bounds pixels_around(const Viewer* viewer, rtk_vec2 point, float metres);

/* The host's, or else the client's. */
const PucksPlayer* own_puck(Viewer* viewer);
