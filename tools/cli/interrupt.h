/* For commands that run until SIGINT or SIGTERM, and then still report. */
#pragma once

#include <stdbool.h>

void catch_interrupts(void);
bool is_interrupted(void);
