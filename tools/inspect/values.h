/* Records as JSON, by their field tables. */
#pragma once

#include "proto/record/row.h"
#include "proto/record/still.h"
#include "server/json/record.h"

/* Every record that is in use: the engine's under "tables", and the game's under "entities". */
void json_add_still(json_t* object, const Still* still);

/* Under "inputs" and "notices". The still is of the same tick, and says who is present. */
void json_add_inputs(json_t* object, const Still* still, const TickInput* input);

json_t* json_of_facts(const Facts* facts);

extern const char* const NOTICE_NAMES[NOTICE_KIND_COUNT];
