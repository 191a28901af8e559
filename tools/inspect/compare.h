/* The fields in which two states or two ticks' inputs differ. Tables and fields are paired by name, so the two may come
 * from different builds. */
#pragma once

#include "proto/game/input.h"
#include "server/pages/naming.h"

#include <jansson.h>

enum { MAX_LISTED_DIFFERENCES = 1000 };

/* A zeroed one is empty. */
typedef struct {
    uint64_t count;
    json_t* listed; /* the first of them, likely causes before effects; docs/desyncs.md has the keys */
} Differences;

void differences_free(Differences* differences);

/* Both add to what is there. If either state is a view, only what that holds counts, to the precision of the wire. */
void compare_stills(const Still* a, const Still* b, Differences* differences);
void compare_inputs(const Description* const descriptions[2], const TickInput inputs[2], Differences* differences);

/* As a table of the first few, with a column for each side. */
void differences_print(const Differences* differences, const char* name_a, const char* name_b);
