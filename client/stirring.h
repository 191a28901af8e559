/* The pages of bodies whose poses may differ from those last listed. In a world that mostly sleeps they are few. */
#pragma once

#include "client/roles.h"

/* A zeroed one has listed nothing. */
typedef struct {
    IdSet pages;
    IdList listed_bodies[RTK_MAX_KINDS]; /* by an entity's slot: the id, plus one, of the body that it was last listed
                                            with */
} Stirring;

void stirring_free(Stirring* stirring);

/* Of the world's and the view's changes. A thin client's reconciler takes them out, so this comes before it too. */
void stirring_take_note(Stirring* stirring, const Roles* roles);

void stirring_add_all(Stirring* stirring, const Roles* roles);

/* An entity's record may go before its body does, and then names it no longer. */
void stirring_note_entity(Stirring* stirring, rtk_entity entity, rtk_body body);

/* Whether the world and the view have the same of a page from the tick before this one on. */
bool page_is_at_rest(const Roles* roles, uint32_t page, uint32_t tick);
