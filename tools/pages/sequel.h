/* What would have come of a bad state, had nobody repaired it. */
#pragma once

#include "tools/inspect/witness.h"

/* A zeroed one has not begun. */
typedef struct {
    const Witnesses* witnesses;
    Witness* side;
    const Witness* authority; /* whose inputs stand in for the side's, and whose change of level ends it */
    uint32_t epoch; /* the side's, which lasts until it is repaired */
    Replay replay;
    bool has_inputs, is_holding_inputs; /* the second once nobody's recording has any more */
    Still still;
} Sequel;

/* From a state that the side had, which one of the witnesses must lead to. The rules may be NULL. Whether or not it
 * succeeds, free it. */
bool sequel_begin(Sequel* sequel, const Witnesses* witnesses, Witness* side, const Witness* authority,
    const Still* start, const Rules* rules, rtk_error* error);
void sequel_free(Sequel* sequel);

/* Ask in rising order. NULL once it can go no further. */
const Still* sequel_state(Sequel* sequel, uint32_t tick);
