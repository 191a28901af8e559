/* The native part of `make test-platforms`. */
#include "tests/platforms/golden/host_mode.h"
#include "tests/platforms/golden/scene.h"
#include "tests/support/test.h"

#include <fenv.h>
#include <stdio.h>

static void expect_golden_hash_in_mode(const char* mode)
{
    char golden[32] = "";
    FILE* file = fopen("tests/platforms/golden/hash.txt", "r");
    assert_non_null(file);
    assert_non_null(fgets(golden, sizeof golden, file));
    (void)fclose(file);

    uint64_t hashes[GOLDEN_TICKS + 1];
    rtk_error error;
    assert_true(host_mode_set(mode));
    bool is_sound = golden_scene_run(hashes, &error);
    assert_int_equal(fesetenv(FE_DFL_ENV), 0);
    if (!is_sound)
        fail_msg("%s", error.message);
    if (hashes[GOLDEN_TICKS] != strtoull(golden, NULL, 16))
        fail_msg("in %s mode the hash is %016llx, not %.16s. If the physics was meant to change, run: make golden-hash",
            mode, (unsigned long long)hashes[GOLDEN_TICKS], golden);
}

TEST(the_golden_scene_uses_every_feature_and_ends_on_the_golden_hash)
{
    expect_golden_hash_in_mode("default");
}

TEST(the_golden_hash_holds_when_the_host_flushes_or_rounds_up)
{
    expect_golden_hash_in_mode("flush");
    expect_golden_hash_in_mode("round-up");
}

RUN_TESTS(CASE(the_golden_scene_uses_every_feature_and_ends_on_the_golden_hash),
    CASE(the_golden_hash_holds_when_the_host_flushes_or_rounds_up))
