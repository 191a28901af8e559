/* The same game with a constant tuned, by someone who did not raise its version. */
#define KICK_SPEED 3.5f

#include "tests/games/buggy.c" // NOLINT(bugprone-suspicious-include)
