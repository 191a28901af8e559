/* Turns states into the frames that world_view.js draws, and whose format it describes. */
#pragma once

#include "server/pages/sketch.h"

#include <jansson.h>

/* Frames are shortest when they are dumped with these flags. */
#define FRAME_JSON_FLAGS (JSON_COMPACT | JSON_REAL_PRECISION(9))

/* A zeroed one starts from an empty world. */
typedef struct {
    Sketch shown; /* what its frames add up to */
    Sketch spare;
} FrameWriter;

/* What has changed since the last. The states need not be of one recording, or in any order. */
json_t* frame_writer_next(FrameWriter* writer, const Still* still);

void frame_writer_free(FrameWriter* writer);
