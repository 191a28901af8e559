/* Live views. A match that is watched has one camera, however many watch it, and a camera takes a frame only when
 * someone is waiting for one. The worker copies the state, and a thread here turns it into JSON. */
#pragma once

#include "server/admin/admin.h"

typedef struct Camera Camera;

typedef struct {
    Supervisor* supervisor;
    uv_timer_t timer;
    ARRAY(Camera*) all;
} Cameras;

void cameras_init(Cameras* cameras, Supervisor* supervisor);

/* After the loop has ended. */
void cameras_free(Cameras* cameras);

/* Answers with the frames after the one that has this cursor, once there are any. If those are not known, it answers
 * with one frame of the whole world. */
void cameras_show(Cameras* cameras, MatchKey match, Call* call, json_int_t cursor);
