/* What the benchmarks' scenes are built from. */
#pragma once

#include "tools/bench/reference_scenes.h"

rtk_body place_body(rtk_world* world, rtk_body_type type, float x, float y, rtk_shape_desc shape);

/* A floor with its top at zero, between two tall walls. Returns the floor. */
rtk_body enclose(rtk_world* world, float width);

/* The place of one of `count` things that are spread evenly about zero. */
float centred(uint32_t index, uint32_t count, float spacing);

void place_player(BenchScene* scene, float x, float y);
