/* A bot that plays on a real server through the public API alone, on Linux or Windows. */
#pragma once

#include <retick/client.h>

/* Plays the game that the program was linked with. Prints what happened, and returns whether all was well. */
RTK_EXTERN bool play(const char* address, rtk_mode mode, uint64_t ticks, const char* record_path);
