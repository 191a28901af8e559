#include "box2d/base/memory.h"

#include "box2d/base/error.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VECTOR_ALIGNMENT = 64 };

/* All zeros for the C library's, which can zero and grow a block without touching it. */
static rtk_allocator custom;
static atomic_size_t blocks_in_use;

bool rtk_set_allocator(const rtk_allocator* allocator, rtk_error* error)
{
    if (allocator && (!allocator->allocate || !allocator->release))
        return FAIL(error, RTK_ERROR_ARGUMENT, "an allocator needs both allocate and release");
    if (atomic_load(&blocks_in_use) > 0)
        return FAIL(error, RTK_ERROR_STATE, "the allocator cannot change while a world, client or host is open");
    custom = allocator ? *allocator : (rtk_allocator) { 0 };
    return true;
}

static void* or_abort(void* memory, size_t size)
{
    if (!memory) {
        (void)fprintf(stderr, "retick: out of memory while allocating %zu bytes\n", size);
        abort();
    }
    return memory;
}

static void* take_block(size_t size, bool is_zeroed)
{
    atomic_fetch_add_explicit(&blocks_in_use, 1, memory_order_relaxed);
    if (!custom.allocate)
        return or_abort(is_zeroed ? calloc(1, size) : malloc(size), size);
    void* memory = or_abort(custom.allocate(custom.context, size), size);
    return is_zeroed ? memset(memory, 0, size) : memory;
}

void* memory_allocate(size_t size)
{
    return take_block(size ? size : 1, false);
}

void* memory_zeroed(size_t size)
{
    return take_block(size ? size : 1, true);
}

void memory_free(void* memory)
{
    if (!memory)
        return;
    atomic_fetch_sub_explicit(&blocks_in_use, 1, memory_order_relaxed);
    if (custom.release)
        custom.release(custom.context, memory);
    else
        free(memory);
}

static void* grow_block(void* memory, size_t size, size_t new_size)
{
    if (!memory)
        return memory_allocate(new_size);
    if (!custom.allocate)
        return or_abort(realloc(memory, new_size), new_size);
    void* moved = memcpy(memory_allocate(new_size), memory, size);
    memory_free(memory);
    return moved;
}

bool memory_is_zero(const void* memory, size_t size)
{
    const uint8_t* bytes = memory;
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

void* memory_grow(void* items, uint32_t* capacity, uint32_t needed, size_t item_size)
{
    uint32_t grown = MAX(needed, *capacity + *capacity / 2);
    uint8_t* bytes = grow_block(items, *capacity * item_size, grown * item_size);
    memset(bytes + *capacity * item_size, 0, (grown - *capacity) * item_size);
    *capacity = grown;
    return bytes;
}

void* scratch_reserve(Scratch* scratch, size_t size)
{
    if (size > scratch->size || !scratch->block) {
        memory_free(scratch->block);
        scratch->size = size + size / 4;
        scratch->block = memory_allocate(scratch->size + VECTOR_ALIGNMENT);
    }
    return (uint8_t*)scratch->block + (-(uintptr_t)scratch->block & (VECTOR_ALIGNMENT - 1));
}

void scratch_free(Scratch* scratch)
{
    memory_free(scratch->block);
    *scratch = (Scratch) { 0 };
}

void ranking_add(Ranking* ranking, const void* item)
{
    uint8_t* items = ranking->items;
    uint32_t capacity = items ? ranking->capacity : 0, kept = MIN(ranking->count, capacity), low = 0, high = kept;
    size_t size = ranking->item_size;
    ranking->count++;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (ranking->is_before(item, items + middle * size, ranking->context))
            high = middle;
        else
            low = middle + 1;
    }
    if (low >= capacity)
        return;
    memmove(items + (low + 1) * size, items + low * size, (MIN(kept, capacity - 1) - low) * size);
    memcpy(items + low * size, item, size);
}

uint32_t id_list_lower_bound(const IdList* list, uint32_t id)
{
    uint32_t low = 0, high = list->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (list->items[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void id_list_insert(IdList* list, uint32_t id)
{
    uint32_t at = id_list_lower_bound(list, id);
    ARRAY_RESERVE(*list, list->count + 1);
    memmove(list->items + at + 1, list->items + at, (list->count++ - at) * sizeof id);
    list->items[at] = id;
}

void id_list_remove(IdList* list, uint32_t id)
{
    uint32_t at = id_list_lower_bound(list, id);
    if (at < list->count && list->items[at] == id)
        memmove(list->items + at, list->items + at + 1, (--list->count - at) * sizeof id);
}

uint8_t* bytes_append(Bytes* bytes, const void* more, size_t size)
{
    ARRAY_RESERVE(*bytes, bytes->count + (uint32_t)size + 1);
    uint8_t* place = bytes->items + bytes->count;
    bytes->count += (uint32_t)size;
    return more ? memcpy(place, more, size) : place;
}

void bytes_drop(Bytes* bytes, uint32_t size)
{
    bytes->count -= size;
    if (size > 0)
        memmove(bytes->items, bytes->items + size, bytes->count);
}
