/* Shell commands, for tests that use retick as its users' builds do. */
#pragma once

#include "tests/support/test.h"

/* Runs it in the scratch folder, with $BUILD and $CHECKOUT set, and fails unless it ends with that status. Returns
 * what it printed on both outputs, which lasts until the next call. */
__attribute__((format(printf, 2, 3))) const char* shell(int expected_status, const char* format, ...);
