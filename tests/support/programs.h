/* Running the built programs, which are found beside the test. */
#pragma once

#include "tests/support/test.h"

#include <jansson.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    FILE *out_file, *error_file;
    int status;
    char out[1 << 20], errors[1 << 16];
} Program;

/* A path under the build folder. It lasts until the next call. */
const char* built(const char* relative);

extern unsigned program_limit_seconds;

/* Words are split at spaces, and the first is a name in build/bin. Whatever happens, it is killed within that limit. */
__attribute__((format(printf, 1, 2))) Program* program_start(const char* format, ...);

/* Waits for it, and fills in its status and output. The caller frees it. */
Program* program_wait(Program* program);

/* Waits for it, checks its status, parses its output, and frees it. */
json_t* program_json(Program* program, int expected_status);

/* Waits for it to fail with those words, and frees it. */
void expect_bad_input(Program* program, const char* words);

double json_number_at(const json_t* object, const char* key);
