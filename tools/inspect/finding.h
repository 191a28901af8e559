/* Where witnesses of a match first disagree, and as much of why as they allow. */
#pragma once

#include "tools/inspect/compare.h"
#include "tools/inspect/witness.h"

typedef enum {
    CAUSE_NONE, /* they agree */
    CAUSE_INPUTS,
    CAUSE_SIMULATION, /* the same state and inputs gave different states */
    CAUSE_EARLIER, /* they already differ at the first tick that they share, or after a gap */
    CAUSE_VIEW, /* a thin client's is not what the other has */
} Cause;

typedef struct {
    Cause cause;
    uint32_t first_tick;
    uint32_t shared_ticks, first_shared_tick, last_shared_tick; /* that were compared */
    bool has_agreed;
    uint32_t agreed_tick; /* the last before the first bad one */

    /* One of each side. The second is the odd one out, if that is known. */
    Witness* sides[2];
    const char* why_odd; /* NULL if it is not */
    const char* why_no_odd; /* then a sentence, or NULL if only a third machine could tell */
    uint32_t sections; /* a bit for each of the first side's that differs */

    Differences differences;
    bool has_states;
    uint32_t states_tick; /* the first bad one, or else the earliest since that both sides have */
    Still states[2];
    rtk_error further; /* what would take it further, unless its code is RTK_OK */
} Finding;

/* The rules may be NULL. It fails if the witnesses have nothing to compare. Whether or not it does, free it. */
bool find_divergence(const Witnesses* witnesses, const Rules* rules, Finding* finding, rtk_error* error);

/* Between a recording and its replay, which has just run a tick that came out differently. */
void explain_replay(Witness* witness, Witness* replayer, Finding* finding);

void finding_free(Finding* finding);

/* Whether a witness has the first bad tick, and says the same of it as that side. */
bool finding_is_on_side(const Finding* finding, const Witness* witness, int side);

/* As bits, by the first witness's numbering. */
uint32_t differing_sections(const Witness* a, const Row* row_a, const Witness* b, const Row* row_b);
