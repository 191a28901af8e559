/* cmocka, and the checks that it lacks. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void** state)

#define RUN_TESTS(...)                                                                                                 \
    int main(void)                                                                                                     \
    {                                                                                                                  \
        const struct CMUnitTest tests[] = { __VA_ARGS__ };                                                             \
        if (getenv("ONLY"))                                                                                            \
            cmocka_set_test_filter(getenv("ONLY"));                                                                    \
        return cmocka_run_group_tests(tests, NULL, NULL) != 0;                                                         \
    }

#define CASE cmocka_unit_test

void check_between(double value, double low, double high, const char* what, const char* file, int line);
void check_contains(const char* text, const char* part, const char* file, int line);

#define assert_between(value, low, high)                                                                               \
    check_between((double)(value), (double)(low), (double)(high), #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance)                                                                        \
    check_between((double)(value), (double)(expected) - (double)(tolerance), (double)(expected) + (double)(tolerance), \
        #value, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* How many seeds a property test tries: `usual`, unless SEEDS in the environment says otherwise. */
uint32_t seed_count(uint32_t usual);
