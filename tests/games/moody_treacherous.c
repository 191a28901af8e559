/* It passes a short trial, and crashes in a match that is older. */
#define LAST_SOUND_TICK 20

#include "tests/games/moody.c" // NOLINT(bugprone-suspicious-include)
