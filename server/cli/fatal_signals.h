/* A last word before a crash ends the process. */
#pragma once

/* The handler runs once, on a stack of its own, and should end by raising the signal again. */
void catch_fatal_signals(void (*handler)(int number));
