/* Binds devices to the fields of any game's input, by their names and types. docs/playing.md has the table. */
#pragma once

#include "box2d/base/memory.h"
#include "tools/play/devices.h"

#include <retick/game.h>

enum { MAX_SOURCES = 4 };

typedef enum {
    DRIVE_NOTHING, /* keys cannot give its type, or none were left */
    DRIVE_LEVEL, /* how far its sources are pressed */
    DRIVE_PRESS, /* the same, but only in the frame in which they go down */
    DRIVE_DIRECTION, /* from the player to the pointer */
    DRIVE_POINT /* the pointer's place in the world */
} Drive;

typedef struct {
    const rtk_field* field;
    uint32_t offset; /* in the input, of the number that it drives; a vector or an array has a binding for each */
    char name[96];
    Drive drive;
    Source more[MAX_SOURCES], less[MAX_SOURCES];
    float level; /* in the last frame, from -1 to 1 */
} Binding;

typedef struct {
    ARRAY(Binding) bindings; /* in the order of the fields */
    uint64_t input[RTK_MAX_INPUT_BYTES / 8];
} Controls;

/* Replaces what it held. The layout must last. */
void controls_bind(Controls* controls, const rtk_layout* input);
void controls_free(Controls* controls);

bool controls_aim(const Controls* controls);

/* Fills in `input`. The places are in the world. */
void controls_read(Controls* controls, const Devices* devices, rtk_vec2 player, rtk_vec2 pointer);
