/* Hashes that would otherwise stop every changed input at the door. */
#pragma once

#include "box2d/state/snapshot.h"

/* Makes its header agree with its chunks, as far as they fit these tables. */
void mend_snapshot(uint8_t* snapshot, size_t size, const Store* store);
void set_snapshot_hash(uint8_t* snapshot, size_t size, uint64_t hash);
