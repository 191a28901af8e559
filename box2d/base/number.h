#pragma once

#include <stdbool.h>

/* Reads a finite number from the start of the text, whatever the locale. Returns where it ends, or NULL. */
const char* number_scan(const char* text, double* value);

/* The same for text that holds nothing else. */
bool number_parse(const char* text, double* value);
