/* What a client needs of the operating system, apart from sockets. The build takes the files that end in _posix.c or
 * those that end in _windows.c. */
#pragma once

#include <stdint.h>
#include <stdio.h>

uint64_t monotonic_us(void);

/* Empties it if it exists. The path is UTF-8 on every system. On failure errno says why. */
FILE* file_create(const char* path);
