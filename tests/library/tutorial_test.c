/* docs/tutorial.md, followed from an empty folder. */
#include "tests/support/daemons.h"
#include "tests/support/scratch.h"
#include "tests/support/shell.h"

#include <signal.h>

/* A program that links a sanitized library has to be sanitized too. */
#ifndef SANITIZE
#define SANITIZE ""
#endif

#define AS_IF_INSTALLED                                                                                                \
    "export PATH=\"$BUILD/bin:$PATH\" PKG_CONFIG_PATH=\"$BUILD/lib/pkgconfig\" LD_LIBRARY_PATH=\"$BUILD/lib\"; "
#define STRICTLY "cc() { command cc -Wall -Wextra -Wconversion -Werror " SANITIZE " \"$@\"; }; "

TEST(each_step_builds_and_the_client_plays_with_a_token)
{
    shell(0, "awk -f \"$CHECKOUT/tests/library/tutorial.awk\" \"$CHECKOUT/docs/tutorial.md\" >steps");
    const char* output = shell(0, AS_IF_INSTALLED STRICTLY "set -e; . ./steps");
    assert_contains(output, "each rolled back and run again");
    assert_null(strstr(output, "failed"));

    char options[1200];
    (void)snprintf(
        options, sizeof options, "--bots 8 --game %s --key %s", scratch_path("coins.so"), scratch_path("coins.key"));
    Daemon daemon = start_daemon("data", options);
    output = shell(0, AS_IF_INSTALLED "./client %s \"$(cat token)\"", daemon.address);
    assert_contains(output, "I am at ");
    assert_contains(output, "Clink!");
    assert_contains(shell(1, AS_IF_INSTALLED "./client %s", daemon.address), "connect token");
    free(stop_daemon(&daemon, SIGINT));
}

RUN_TESTS(CASE(each_step_builds_and_the_client_plays_with_a_token))
