/* Finds the units whose records have changed. A store knows only which pages did, and to round a unit costs ten times
 * as much as to compare it. It keeps a copy of what it last saw, since a rollback may rewrite that in the ring. */
#pragma once

#include "proto/wire/schema.h"

typedef struct {
    const Schema* schema;
    Store seen; /* of the tables that are sent */
    IdSet* changed; /* for each table, the ids that the last look found */
} Lookout;

void lookout_init(Lookout* lookout, const Schema* schema);
void lookout_free(Lookout* lookout);

/* Looks at the store's changed pages, as they were at a tick in the ring. */
void lookout_look(Lookout* lookout, const Store* store, uint32_t tick);

/* The units of a stream that may differ from the look before. */
static inline const IdSet* lookout_changed_units(const Lookout* lookout, uint32_t stream)
{
    return &lookout->changed[lookout->schema->streams.items[stream].table];
}
