/* Partial rollback. After a restore, each awake body is taken to be as it was in the timeline that was undone, and its
 * results are copied from there. It stops being reused, for good, once it or anything it meets is treated differently.
 *
 * A saved state does not show what was done to it on the way to the next, so each step leaves a precedent that does. */
#pragma once

#include "box2d/step/travel.h"

typedef struct {
    uint32_t body;
    Motion motion;
} Nudge;

typedef struct {
    uint32_t body;
    Travel travel;
} BodyTravel;

typedef struct {
    uint32_t tick; /* that the step led to; 0 if nothing of it can be reused */
    Settings settings;
    ARRAY(Nudge) nudges; /* motions that were changed before the step, in order of id */
    IdList touched; /* bodies that were changed in any other way, before or after it */
    IdList contact_pages; /* that it walked */
    ARRAY(rtk_event) events; /* of contacts */
    ARRAY(BodyTravel) travels;
    bool has_travels; /* only if it had a bullet */
    bool has_woken; /* any body, since the step before */
} Precedent;

typedef struct {
    IdSet bodies, shapes; /* that are still reused */
    bool is_on; /* whether there may be any */
    bool has_lost_some; /* since the islands were last looked at */
    ARRAY(Pair) waiting; /* candidates between them, which only matter if they stop being reused */

    Precedent* precedents; /* by tick, as many as the ring has frames */
    Precedent *present, earlier; /* of this step, and of the same one before the restore */
    bool has_unsaved_step;
    ARRAY(Contact) spliced;
} Reuse;

/* ---- precedent.c ---- */

void precedents_free(rtk_world* world);

/* In the order of a step, which has moved only its characters before the first. The last comes before each save. */
void precedent_begin(rtk_world* world);
void precedent_add_contacts(rtk_world* world);
void precedent_add_travels(rtk_world* world);
void precedent_finish(rtk_world* world);
void precedent_add_later_edits(rtk_world* world);

/* ---- reuse.c ---- */

void reuse_start(rtk_world* world);
void reuse_stop(rtk_world* world);
void reuse_drop(rtk_world* world, uint32_t body);

/* Drops the bodies that this step treats differently from the earlier one. */
void reuse_compare_edits(rtk_world* world);

bool pair_is_reused(const rtk_world* world, Pair pair);

/* Once the new contacts of the other bodies are known: drops every island that holds one of those. */
void reuse_whole_islands_only(rtk_world* world);

void reuse_contacts(rtk_world* world, uint32_t number);

/* Motions, joints and events, once the other bodies have theirs. */
void reuse_results(rtk_world* world);
