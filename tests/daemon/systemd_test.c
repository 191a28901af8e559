/* What the real daemon tells systemd, and the config file that is shipped for it. */
#include "server/daemon/data_folder.h"
#include "tests/support/daemons.h"
#include "tests/support/scratch.h"

#include <ctype.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static int open_notify_socket(void)
{
    struct sockaddr_un place = { .sun_family = AF_UNIX };
    (void)snprintf(place.sun_path, sizeof place.sun_path, "%s", scratch_path("notify"));
    int listener = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(listener, (struct sockaddr*)&place, sizeof place), 0);
    setenv("NOTIFY_SOCKET", place.sun_path, 1);
    return listener;
}

/* It lasts until the next call. */
static const char* next_notice(int listener)
{
    static char text[256];
    assert_int_equal(poll(&(struct pollfd) { listener, POLLIN, 0 }, 1, 20000), 1);
    ssize_t size = recv(listener, text, sizeof text - 1, 0);
    assert_true(size > 0);
    text[size] = '\0';
    return text;
}

static void await_notice(int listener, const char* part)
{
    for (int count = 0; !strstr(next_notice(listener), part); count++)
        assert_true(count < 20);
}

TEST(it_is_ready_once_it_serves_and_feeds_the_watchdog_through_a_drain)
{
    int listener = open_notify_socket();
    Daemon daemon = { .program = program_start("retickd --port 0 --workers 1 --data %s", scratch_path("data")) };
    assert_string_equal(next_notice(listener), "READY=1");
    assert_true(read_first_line(scratch_path("data/" ADDRESS_FILE), daemon.address, sizeof daemon.address, NULL));
    Program* bots = program_start("retick bots %s --count 2 --seconds 50", daemon.address);
    await_notice(listener, "WATCHDOG=1\nSTATUS=1 matches, 2 clients");

    kill(daemon.program->pid, SIGTERM);
    await_notice(listener, "STOPPING=1");
    assert_contains(next_notice(listener), "WATCHDOG=1\nSTATUS=1 matches");
    free(stop_daemon(&daemon, SIGINT));
    free(program_wait(bots));
    close(listener);
    unsetenv("NOTIFY_SOCKET");
}

/* An example is a line that has a word straight after its #. */
TEST(every_example_in_the_config_file_is_an_option_with_a_good_value)
{
    Text text = read_whole("tools/deploy/retickd.conf");
    ARRAY_PUSH(text) = '\0';
    int examples = 0;
    for (char* line = strtok(text.items, "\n"); line; line = strtok(NULL, "\n")) {
        if (line[0] != '#' || !islower((unsigned char)line[1]))
            continue;
        const char* path = write_scratch("one.conf", line + 1, strlen(line + 1));
        Program* check = program_wait(program_start("retickd --check --open --admin-open --config %s", path));
        if (check->status != 0)
            assert_contains(check->errors, "No such file");
        free(check);
        examples++;
    }
    assert_true(examples >= 10);
    ARRAY_FREE(text);
    Program* check = program_wait(program_start("retickd --check --config tools/deploy/retickd.conf"));
    assert_int_equal(check->status, 0);
    free(check);
}

RUN_TESTS(CASE(it_is_ready_once_it_serves_and_feeds_the_watchdog_through_a_drain),
    CASE(every_example_in_the_config_file_is_an_option_with_a_good_value))
