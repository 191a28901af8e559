#include "box2d/base/error.h"
#include "box2d/base/memory.h"
#include "tools/cli/commands.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static const struct {
    const char *name, *summary;
    int (*run)(int argc, char** argv);
} COMMANDS[] = {
    { "new", "Write a small game to start from", command_new },
    { "step", "Step a scene by itself, and print its bodies and hash", command_step },
    { "bots", "Play on a running server with bots, over UDP", command_bots },
    { "ctl", "Create, list, move and end a running server's matches", command_ctl },
    { "keygen", "Make a key for connect tokens", command_keygen },
    { "token", "Make a connect token", command_token },
    { "sim", "Run a server and its clients on a simulated network", command_sim },
    { "relay", "Put a bad link between real clients and a running server", command_relay },
    { "synctest", "Check that a game rolls back exactly", command_synctest },
    { "hashes", "Print a recording's hash log", command_hashes },
    { "diff", "Find the tick, body and field at which machines diverged", command_diff },
    { "verify", "Replay a recording, and check every hash", command_verify },
    { "dump", "Print a tick of a recording as JSON", command_dump },
    { "replay", "Write a web page that plays a recording", command_replay },
    { "bench", "Time the physics beside stock Box2D", command_bench },
};

void print_json(json_t* json)
{
    (void)json_dumpf(json, stdout, JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(json);
}

json_t* json_hash(uint64_t hash)
{
    return json_sprintf("%016" PRIx64, hash);
}

static void print_usage(FILE* to)
{
    (void)fputs("Usage: retick COMMAND [OPTION...]\nTools for retick, the rollback physics server. The server itself "
                "is retickd.\n\n",
        to);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        (void)fprintf(to, "  %-10s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
    (void)fputs(
        "\nEach has its own --help. Exit status: 0 good, 1 a check found a difference, 2 bad usage or input.\n", to);
}

static int run(int argc, char** argv, rtk_error* error)
{
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (strcmp(argv[0], COMMANDS[i].name) == 0)
            return COMMANDS[i].run(argc, argv);
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0 || strcmp(argv[0], "help") == 0)
        print_usage(stdout);
    else if (strcmp(argv[0], "--version") == 0)
        puts("retick " RTK_VERSION);
    else
        error_set(error, RTK_ERROR_ARGUMENT, "\"%s\" is not a command; see retick --help", argv[0]);
    return 0;
}

int main(int argc, char** argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    rtk_error error = { .code = RTK_OK };
    int status = run(argc - 1, argv + 1, &error);
    if (fflush(stdout) != 0 || ferror(stdout))
        error_set(&error, RTK_ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
    return error.code == RTK_OK ? status : report_error("retick", &error);
}
