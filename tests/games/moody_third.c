/* The version after that. */
#define VERSION 3

#include "tests/games/moody.c" // NOLINT(bugprone-suspicious-include)
