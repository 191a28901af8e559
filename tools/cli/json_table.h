#pragma once

#include <jansson.h>

/* A row for each object of the array, and a column for each word of `columns`. */
void print_json_table(const json_t* rows, const char* columns);
