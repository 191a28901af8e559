/* golden [MODE]: prints each tick of the golden scene and its hash. host_mode.h names the modes. */
#include "box2d/step/solver.h"
#include "tests/platforms/golden/host_mode.h"
#include "tests/platforms/golden/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 };

static int quit(int status, const char* reason)
{
    (void)fprintf(stderr, "%s\n", reason);
    return status;
}

/* RETICK_LANES is only a cap, and a narrower run must not pass for the one that was asked for. */
static bool lacks_wanted_lanes(void)
{
    const char* wanted = getenv("RETICK_LANES");
    const Kernels* kernels = kernels_from_environment(NULL);
    return wanted && kernels && kernels->lanes < strtoul(wanted, NULL, 10);
}

int main(int argc, char** argv)
{
    const char* mode = argc > 1 ? argv[1] : "default";
    if (lacks_wanted_lanes())
        return quit(EXIT_SKIPPED, "this processor has fewer lanes");
    if (!host_mode_set(mode))
        return quit(EXIT_FAILURE, "there is no such floating-point mode here");

    uint64_t hashes[GOLDEN_TICKS + 1] = { 0 };
    rtk_error error;
    bool is_sound = golden_scene_run(hashes, &error);
    for (int tick = 0; tick <= GOLDEN_TICKS; tick++)
        printf("%d %016llx\n", tick, (unsigned long long)hashes[tick]);
    if (!is_sound)
        return quit(EXIT_FAILURE, error.message);
    return strcmp(host_mode_in_effect(), mode) == 0 ? EXIT_SUCCESS : quit(EXIT_FAILURE, "the host's mode was not kept");
}
