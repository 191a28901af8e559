/* The next version. */
#define VERSION 2

#include "tests/games/moody.c" // NOLINT(bugprone-suspicious-include)
