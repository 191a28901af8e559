#include "box2d/base/id_set.h"

void id_set_grow(IdSet* set, uint32_t page)
{
    set->masks = memory_grow(set->masks, &set->mask_count, page + 1, sizeof *set->masks);
    uint32_t words = (set->mask_count + 63) / 64;
    if (words > set->summary_count)
        set->summary = memory_grow(set->summary, &set->summary_count, words, sizeof *set->summary);
}

void id_set_clear(IdSet* set)
{
    FOR_EACH_PAGE (page, set)
        id_set_remove_mask(set, page, UINT32_MAX);
}

void id_set_free(IdSet* set)
{
    memory_free(set->masks);
    memory_free(set->summary);
    *set = (IdSet) { 0 };
}

void id_set_add_all(IdSet* set, const IdSet* more)
{
    FOR_EACH_PAGE (page, more)
        id_set_add_mask(set, page, more->masks[page]);
}

void id_set_add_differences(IdSet* set, const IdSet* a, const IdSet* b)
{
    FOR_EACH_PAGE (page, a)
        id_set_add_mask(set, page, a->masks[page] & ~id_set_page(b, page));
    FOR_EACH_PAGE (page, b)
        id_set_add_mask(set, page, b->masks[page] & ~id_set_page(a, page));
}

IdSet* id_sets_create(uint32_t count)
{
    return memory_zeroed(count * sizeof(IdSet));
}

void id_sets_destroy(IdSet* sets, uint32_t count)
{
    for (uint32_t i = 0; sets && i < count; i++)
        id_set_free(&sets[i]);
    memory_free(sets);
}
