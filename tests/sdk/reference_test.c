/* The reference is written from the headers by tools/build/reference.sh. */
#include "tests/support/scratch.h"

#include <stdio.h>

/* The scratch folder is $SCRATCH. */
static bool succeeds(const char* script)
{
    setenv("SCRATCH", scratch_path(""), true);
    return system(script) == 0; // NOLINT(cert-env33-c): the scripts are constants
}

TEST(the_reference_is_current_and_everything_has_a_comment)
{
    assert_true(succeeds("tools/build/reference.sh \"$SCRATCH\""));
    if (!succeeds("diff docs/reference.md \"$SCRATCH/reference.md\" && diff -r docs/reference \"$SCRATCH/reference\""))
        fail_msg("a header has changed: run `make reference`");
}

TEST(a_function_with_no_comment_is_named)
{
    static const char header[] = "/* A header. */\n\n/* Explained. */\nRTK_API void rtk_one(void);\n\n"
                                 "RTK_API void rtk_two(\n    int number);\nRTK_API void rtk_three(void); /* too */\n";
    write_scratch("some.h", header, sizeof header - 1);
    assert_false(succeeds("awk -f tools/build/reference.awk \"$SCRATCH/some.h\" >/dev/null 2>\"$SCRATCH/said\""));
    assert_true(succeeds("grep -q 'rtk_two has no comment' \"$SCRATCH/said\" && [ $(wc -l <\"$SCRATCH/said\") = 1 ]"));
}

RUN_TESTS(CASE(the_reference_is_current_and_everything_has_a_comment), CASE(a_function_with_no_comment_is_named))
