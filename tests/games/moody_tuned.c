/* Other code, with the same field tables. */
#define STEP 2

#include "tests/games/moody.c" // NOLINT(bugprone-suspicious-include)
