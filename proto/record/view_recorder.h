/* Records a thin client's view. It has no inputs to replay, so its units are turned back into records, and each tick
 * stores those that changed. */
#pragma once

#include "proto/record/recorder.h"
#include "proto/wire/schema.h"

typedef struct {
    const Schema* schema;
    rtk_field motion_fields[2];
    Store store;
    Ring ring;
    Recorder recorder;
    bool has_begun; /* this epoch */
} ViewRecorder;

/* It is streamed. */
ViewRecorder* view_recorder_create(const Schema* schema, const Preface* preface);
void view_recorder_destroy(ViewRecorder* view);

/* For a new epoch. */
void view_recorder_clear(ViewRecorder* view);

void view_recorder_put(ViewRecorder* view, Unit unit, const uint32_t* words);

/* Does nothing unless the tick is later than the last. */
void view_recorder_end_tick(ViewRecorder* view, uint32_t tick, bool is_comparable);
