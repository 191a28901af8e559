/* A process that tries a game out and is thrown away, so that a bad module harms nothing. */
#pragma once

#define PROBE_ARGUMENT "probe"

/* The request is JSON with "module", and perhaps "scene", "levels" and the "previous" module whose matches it must be
 * able to take over. It answers on the intercom's descriptor, with "game", "version" and "build", or an error. */
int probe_main(const char* request_text);
