#include "tools/cli/bench.h"

#include "box2d/base/error.h"
#include "box2d/base/memory.h"

#include <string.h>

static const struct {
    const char *name, *summary;
    int (*run)(int argc, char** argv);
} BENCHMARKS[] = {
    { "physics", "times a tick and a restore beside stock Box2D", command_bench_physics },
    { "rollback", "times a replay of 8 ticks after one player's input changed", command_bench_rollback },
    { "threads", "times a tick on one thread and on several", command_bench_threads },
    { "server", "times whole ticks over UDP, and finds how many matches a core holds", command_bench_server },
    { "bandwidth", "sizes what clients are sent, beside a delta that zstd compresses", command_bench_bandwidth },
};

static const Survey* const SURVEYS[] = { &QUERY_SURVEY, &CLIENT_SURVEY, &JOIN_SURVEY, &SPAWN_SURVEY, &LOADING_SURVEY,
    &RECORDING_SURVEY, &ASLEEP_SURVEY, &MEMORY_SURVEY };

enum { MAX_HELP_BYTES = 2048 };

static void add_to_help(char* help, const char* name, const char* summary)
{
    size_t used = strlen(help);
    (void)snprintf(help + used, MAX_HELP_BYTES - used, "  %-10s %s\n", name, summary);
}

int command_bench(int argc, char** argv)
{
    char help[MAX_HELP_BYTES] = "Runs a benchmark. Its options follow its name, and each has its own --help.\v";
    for (size_t i = 0; i < COUNT_OF(BENCHMARKS); i++) {
        if (argc > 1 && strcmp(argv[1], BENCHMARKS[i].name) == 0)
            return BENCHMARKS[i].run(argc - 1, argv + 1);
        add_to_help(help, BENCHMARKS[i].name, BENCHMARKS[i].summary);
    }
    for (size_t i = 0; i < COUNT_OF(SURVEYS); i++) {
        if (argc > 1 && strcmp(argv[1], SURVEYS[i]->name) == 0)
            return command_bench_survey(SURVEYS[i], argc - 1, argv + 1);
        add_to_help(help, SURVEYS[i]->name, SURVEYS[i]->summary);
    }
    const char* name = NULL;
    const CommandLine command = { "retick bench", help, "BENCHMARK", &name, .options = NULL };
    options_parse(&command, MIN(argc, 2), argv);
    rtk_error error;
    error_set(&error, RTK_ERROR_ARGUMENT, "there is no benchmark \"%s\"; see retick bench --help", name);
    return report_error(command.name, &error);
}
