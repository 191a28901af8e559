/* Random worlds, and random use of the whole API. What is done depends only on the generator and the world's state. */
#pragma once

#include "box2d/base/random.h"

#include <retick/world.h>

rtk_world* random_world(uint64_t seed);

/* The hook is not in a snapshot, so a world that loads one of these needs it too. */
void set_random_worlds_hook(rtk_world* world);

/* A tick with changes both before and after its step, so that a save catches changes that no step has seen. */
void random_tick(rtk_world* world, uint64_t timeline, bool disturbs_caches);
