#include "tests/support/shell.h"

#include "tests/support/programs.h"
#include "tests/support/scratch.h"

#include <limits.h>
#include <sys/wait.h>

/* A make that a test starts is no part of the make that runs the tests. */
#define RUN_COMMAND "unset MAKEFLAGS MAKELEVEL; cd \"$SCRATCH\" && timeout 120 sh -c \"$COMMAND\" </dev/null 2>&1"

static void export_path(const char* name, const char* path)
{
    char absolute[PATH_MAX];
    assert_non_null(realpath(path, absolute));
    setenv(name, absolute, true);
}

const char* shell(int expected_status, const char* format, ...)
{
    static char output[1 << 16];
    char command[4096];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    export_path("BUILD", built(""));
    export_path("CHECKOUT", ".");
    export_path("SCRATCH", scratch_path(""));
    setenv("COMMAND", command, true);

    FILE* pipe = popen(RUN_COMMAND, "r"); // NOLINT(cert-env33-c): the commands are the tests' own
    assert_non_null(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int status = pclose(pipe);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected_status)
        fail_msg("%s\nended with status %d:\n%s", command, WEXITSTATUS(status), output);
    return output;
}
