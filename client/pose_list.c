#include "client/pose_list.h"

#include <string.h>

void pose_list_free(PoseList* list)
{
    ARRAY_FREE(list->poses);
    ARRAY_FREE(list->fresh);
    ARRAY_FREE(list->splices);
}

/* It is most often at `low`, or close after. */
static uint32_t first_place_of(const PoseList* list, uint32_t id, uint32_t low)
{
    uint32_t high = low;
    for (uint32_t stride = PAGE_SLOTS; high < list->poses.count && list->poses.items[high].body.id < id; stride *= 2) {
        low = high + 1;
        high = MIN(high + stride, list->poses.count);
    }
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (list->poses.items[middle].body.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void pose_list_end_page(PoseList* list, uint32_t page)
{
    Splice last = list->splices.count > 0 ? list->splices.items[list->splices.count - 1] : (Splice) { 0 };
    Splice splice = { .old_start = first_place_of(list, page * PAGE_SLOTS, last.old_end),
        .fresh_start = last.fresh_start + last.count };
    splice.old_end = first_place_of(list, (page + 1) * PAGE_SLOTS, splice.old_start);
    splice.new_start = last.new_start + last.count + splice.old_start - last.old_end;
    splice.count = list->fresh.count - splice.fresh_start;
    ARRAY_PUSH(list->splices) = splice;
}

/* The poses that lie between a splice and the next, if they have to move that way. */
static void move_those_after(PoseList* list, uint32_t number, bool is_forward)
{
    const Splice* splice = &list->splices.items[number];
    uint32_t from = splice->old_end, to = splice->new_start + splice->count;
    uint32_t end = number + 1 < list->splices.count ? splice[1].old_start : list->poses.count;
    if (end > from && (is_forward ? to > from : to < from))
        memmove(list->poses.items + to, list->poses.items + from, (end - from) * sizeof(rtk_pose));
}

void pose_list_commit(PoseList* list)
{
    if (list->splices.count == 0)
        return;
    const Splice* last = &list->splices.items[list->splices.count - 1];
    uint32_t count = last->new_start + last->count + list->poses.count - last->old_end;
    ARRAY_RESERVE(list->poses, count);
    /* In this order none lands on another that has yet to move. */
    for (uint32_t number = 0; number < list->splices.count; number++)
        move_those_after(list, number, false);
    for (uint32_t number = list->splices.count; number-- > 0;)
        move_those_after(list, number, true);
    FOR_EACH (splice, list->splices)
        if (splice->count > 0)
            memcpy(list->poses.items + splice->new_start, list->fresh.items + splice->fresh_start,
                splice->count * sizeof(rtk_pose));
    list->poses.count = count;
    list->splices.count = list->fresh.count = 0;
}
