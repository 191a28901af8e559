#include "server/cli/options.h"
#include "server/supervisor/supervisor.h"
#include "server/worker/probe.h"
#include "server/worker/worker.h"

#include <signal.h>
#include <unistd.h>

static void leave(int number)
{
    _exit(128 + number);
}

int main(int argc, char** argv)
{
    /* Neither a log reader that goes away nor a limit on file sizes may take the matches with it. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    if (argc == 2 && strcmp(argv[1], WORKER_ARGUMENT) == 0)
        return worker_main();
    if (argc == 3 && strcmp(argv[1], PROBE_ARGUMENT) == 0)
        return probe_main(argv[2]);
    /* Process 1 of a container gets no signal that it lacks a handler for, and the games may take long to load. */
    if (getpid() == 1) {
        (void)signal(SIGTERM, leave);
        (void)signal(SIGINT, leave);
    }
    rtk_error error;
    DaemonSettings settings;
    bool has_served = settings_read(&settings, argc, argv, &error) && supervisor_run(&settings, &error);
    settings_free(&settings);
    return has_served ? 0 : report_error("retickd", &error);
}
