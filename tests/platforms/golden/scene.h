/* One scene that uses all of the physics, through the public API and with nothing but the C library. */
#pragma once

#include <retick/base.h>

enum { GOLDEN_TICKS = 360 };

/* Gives a hash for each tick from 0, which covers that tick and all before it. The last is the golden hash. Fails if
 * a call was refused or a feature took no part, and leaves the hashes of the ticks that it reached. */
bool golden_scene_run(uint64_t hashes[GOLDEN_TICKS + 1], rtk_error* error);
