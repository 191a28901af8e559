/* What the input's field table decides. */
#pragma once

#include <retick/field.h>

/* Clamps each value to its range, makes what is not finite zero, and clears the padding. */
void input_sanitize(const rtk_layout* layout, void* input);

/* Turns a player's last input into the guess for `ticks_since` ticks later. */
void input_guess(const rtk_layout* layout, void* input, uint32_t ticks_since, uint32_t tick_rate);

/* Carries presses that no tick has seen into a newer input, so that a tap between two ticks still counts. */
void input_keep_presses(const rtk_layout* layout, void* input, const void* unseen);
