/* Markers, properties and tiles, for the rest of the world and for loaders. */
#pragma once

#include "box2d/world/world.h"

/* Copies a caller's text, for which NULL is empty, into a record's zeroed array. */
bool world_accepts_text(rtk_world* world, const char* name, const char* text, char* array, size_t size);

/* As rtk_property_set for a key that the owner is known to lack, which saves the search. */
bool property_add(rtk_world* world, rtk_owner owner, const char* key, const char* value);

/* Their ids. It may also hold those of another owner with the same id. */
const IdList* properties_of(const rtk_world* world, rtk_owner owner);

void properties_remove(rtk_world* world, rtk_owner owner);
bool check_properties(const Store* store, rtk_error* error);

/* How many shapes rtk_tiles_create would make of a valid grid. */
uint32_t tiles_count_boxes(const rtk_tile_grid* grid);
