/* A set of ids that is visited in rising order, at a cost that follows its members and not the largest id. */
#pragma once

#include "box2d/base/memory.h"

/* Ids are grouped into pages: the unit of this set's masks, and of a snapshot's chunks. */
enum { PAGE_SLOTS = 32 };
#define NO_ID UINT32_MAX

typedef struct {
    uint32_t* masks; /* a bit for each id */
    uint64_t* summary; /* a bit for each mask that is not zero */
    uint32_t mask_count, summary_count;
} IdSet;

void id_set_grow(IdSet* set, uint32_t page);
void id_set_clear(IdSet* set);
void id_set_free(IdSet* set);
void id_set_add_all(IdSet* set, const IdSet* more);

/* Adds the ids that are in one of the two, but not in both. */
void id_set_add_differences(IdSet* set, const IdSet* a, const IdSet* b);

IdSet* id_sets_create(uint32_t count);
void id_sets_destroy(IdSet* sets, uint32_t count);

static inline uint32_t id_set_page(const IdSet* set, uint32_t page)
{
    return page < set->mask_count ? set->masks[page] : 0;
}

static inline bool id_set_has(const IdSet* set, uint32_t id)
{
    return id_set_page(set, id / PAGE_SLOTS) >> id % PAGE_SLOTS & 1;
}

static inline void id_set_add_mask(IdSet* set, uint32_t page, uint32_t mask)
{
    if (page >= set->mask_count)
        id_set_grow(set, page);
    set->masks[page] |= mask;
    set->summary[page / 64] |= (uint64_t)(mask != 0) << page % 64;
}

static inline void id_set_remove_mask(IdSet* set, uint32_t page, uint32_t mask)
{
    if (page < set->mask_count && (set->masks[page] &= ~mask) == 0)
        set->summary[page / 64] &= ~((uint64_t)1 << page % 64);
}

static inline void id_set_add(IdSet* set, uint32_t id)
{
    id_set_add_mask(set, id / PAGE_SLOTS, 1U << id % PAGE_SLOTS);
}

static inline void id_set_remove(IdSet* set, uint32_t id)
{
    id_set_remove_mask(set, id / PAGE_SLOTS, 1U << id % PAGE_SLOTS);
}

static inline void id_set_put(IdSet* set, uint32_t id, bool is_member)
{
    if (is_member)
        id_set_add(set, id);
    else
        id_set_remove(set, id);
}

/* The first page with a member at or after `page`, or NO_ID. */
static inline uint32_t id_set_next_page(const IdSet* set, uint32_t page)
{
    uint64_t wanted = ~(uint64_t)0 << page % 64;
    for (uint32_t word = page / 64; word < set->summary_count; word++, wanted = ~(uint64_t)0)
        if (set->summary[word] & wanted)
            return word * 64 + (uint32_t)__builtin_ctzll(set->summary[word] & wanted);
    return NO_ID;
}

/* The first member at or after `id`, or NO_ID. */
static inline uint32_t id_set_next(const IdSet* set, uint32_t id)
{
    uint32_t rest = id_set_page(set, id / PAGE_SLOTS) >> id % PAGE_SLOTS;
    if (rest)
        return id + (uint32_t)__builtin_ctz(rest);
    uint32_t page = id_set_next_page(set, id / PAGE_SLOTS + 1);
    return page == NO_ID ? NO_ID : page * PAGE_SLOTS + (uint32_t)__builtin_ctz(set->masks[page]);
}

/* The set may change during these. */
#define FOR_EACH_ID(id, set) for (uint32_t id = id_set_next(set, 0); id != NO_ID; id = id_set_next(set, id + 1))
#define FOR_EACH_PAGE(page, set)                                                                                       \
    for (uint32_t page = id_set_next_page(set, 0); page != NO_ID; page = id_set_next_page(set, page + 1))

#define FOR_EACH_BIT(bit, mask)                                                                                        \
    for (uint64_t bit##_rest = (mask), bit = 0; bit##_rest && (bit = (uint64_t)__builtin_ctzll(bit##_rest), true);     \
         bit##_rest &= bit##_rest - 1)
