#include "server/cli/fatal_signals.h"

#include "box2d/base/memory.h"

#include <signal.h>

enum { SIGNAL_STACK_BYTES = 128 << 10 };

void catch_fatal_signals(void (*handler)(int number))
{
    /* A game's endless recursion leaves no stack to handle it on. */
    static uint8_t stack[SIGNAL_STACK_BYTES];
    static const int fatal[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP };
    sigaltstack(&(stack_t) { .ss_sp = stack, .ss_size = sizeof stack }, NULL);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        sigaction(fatal[i], &(struct sigaction) { .sa_handler = handler, .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND) },
            NULL);
}
