#include "tests/support/daemons.h"

#include "tests/support/scratch.h"

#include <signal.h>
#include <unistd.h>

Daemon start_daemon(const char* folder, const char* options)
{
    char path[600];
    (void)snprintf(path, sizeof path, "%s/address", scratch_path(folder));
    Daemon daemon = { program_start("retickd --port 0 --data %s %s", scratch_path(folder), options), "" };
    for (int waits = 0; waits < 2000 && access(path, F_OK) != 0; waits++)
        usleep(10000);
    FILE* file = fopen(path, "r");
    assert_non_null(file);
    assert_int_equal(fscanf(file, "%79s", daemon.address), 1);
    (void)fclose(file);
    return daemon;
}

Program* stop_daemon(const Daemon* daemon, int signal)
{
    kill(daemon->program->pid, signal);
    assert_int_equal(program_wait(daemon->program)->status, 0);
    return daemon->program;
}
