/* Key files, and tokens from what a backend asks for. */
#pragma once

#include "proto/link/token.h"
#include "server/json/record.h"

enum { DEFAULT_TOKEN_SECONDS = 120 };

bool keys_read_file(const char* path, KeyRing* keys, rtk_error* error);

/* The request has "match" and "account", and may have "data", "seconds" and "only_watches". The answer has "token" and
 * "expires". */
json_t* token_from_request(const KeyRing* keys, const json_t* request, rtk_error* error);
