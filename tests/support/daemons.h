/* A real daemon on loopback, with its data in a scratch folder. */
#pragma once

#include "tests/support/programs.h"

typedef struct {
    Program* program;
    char address[80];
} Daemon;

/* Returns once it is listening. */
Daemon start_daemon(const char* folder, const char* options);

/* It must end well. The caller frees the program. */
Program* stop_daemon(const Daemon* daemon, int signal);
