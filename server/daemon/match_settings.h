/* The part of a server's config that each match may have its own of, as JSON. */
#pragma once

#include "server/json/record.h"
#include "server/match/config.h"

json_t* json_of_settings(const ServerConfig* config);

/* Changes those that the object has. It may be NULL. */
bool settings_from_json(const json_t* object, ServerConfig* config, rtk_error* error);
