/* The strip along the bottom that says what the keys do. */
#pragma once

#include "tools/play/controls.h"
#include "tools/play/stage.h"

typedef struct {
    char keys[64], action[64];
    bool is_lit; /* it is pressed, or what it turns on is on */
} Hint;

typedef ARRAY(Hint) Hints;

/* Adds one for each binding, naming the gamepad's sources or the others. */
void hint_at_controls(Hints* hints, const Controls* controls, bool for_pad);

/* In as many rows as they need, up from `bottom`. Returns where they end. */
float draw_hints(Stage* stage, const Hints* hints, float bottom);
