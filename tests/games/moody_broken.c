/* It crashes at once. */
#define LAST_SOUND_TICK 0

#include "tests/games/moody.c" // NOLINT(bugprone-suspicious-include)
