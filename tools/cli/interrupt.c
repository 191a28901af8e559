#include "tools/cli/interrupt.h"

#include <signal.h>

static volatile sig_atomic_t has_signal_come;

static void on_signal(int number)
{
    (void)number;
    has_signal_come = 1;
}

void catch_interrupts(void)
{
    (void)signal(SIGINT, on_signal);
    (void)signal(SIGTERM, on_signal);
}

bool is_interrupted(void)
{
    return has_signal_come;
}
