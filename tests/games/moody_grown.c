/* A new field comes first, and another has a new type. */
#define GROWN

#include "tests/games/moody.c" // NOLINT(bugprone-suspicious-include)
