/* A later version, which a server of the first would refuse. */
#define VERSION 2

#include "tests/games/pucks.c" // NOLINT(bugprone-suspicious-include)
