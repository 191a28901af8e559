/* Allocation and growable arrays. Every input has a size limit, so running out of memory ends the process. Box2D,
 * ENet and zstd allocate here too. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

void* memory_allocate(size_t size);
void* memory_zeroed(size_t size);
void memory_free(void* memory);
bool memory_is_zero(const void* memory, size_t size);

#define NEW(Type) ((Type*)memory_zeroed(sizeof(Type)))

/* Returns `items` with room for at least `needed`. What is added is zeroed. */
void* memory_grow(void* items, uint32_t* capacity, uint32_t needed, size_t item_size);

/* Uninitialised working space, aligned for the widest vectors. */
typedef struct {
    void* block;
    size_t size;
} Scratch;

/* The contents do not survive a call that asks for more. */
void* scratch_reserve(Scratch* scratch, size_t size);
void scratch_free(Scratch* scratch);

#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type* items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

#define ARRAY_RESERVE(array, needed)                                                                                   \
    ((needed) > (array).capacity                                                                                       \
            ? (void)((array).items = memory_grow((array).items, &(array).capacity, needed, sizeof *(array).items))     \
            : (void)0)

#define ARRAY_RESIZE(array, size) (ARRAY_RESERVE(array, size), (void)((array).count = (size)))

/* Adds a place at the end, to assign to. */
#define ARRAY_PUSH(array) (*(ARRAY_RESERVE(array, (array).count + 1), &(array).items[(array).count++]))

/* Moves the items of another array to its end. */
#define ARRAY_TAKE(array, other)                                                                                       \
    do {                                                                                                               \
        if ((other).count == 0)                                                                                        \
            break;                                                                                                     \
        ARRAY_RESERVE(array, (array).count + (other).count);                                                           \
        __builtin_memcpy((array).items + (array).count, (other).items, (other).count * sizeof *(array).items);         \
        (array).count += (other).count;                                                                                \
        (other).count = 0;                                                                                             \
    } while (0)

#define ARRAY_FREE(array) (memory_free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

#define FOR_EACH(item, array)                                                                                          \
    for (__typeof__(*(array).items)* item = (array).items; (array).count && item < (array).items + (array).count;      \
         item++)

/* A caller's array, in which the first items by some order are kept while all are counted. */
typedef struct {
    void* items;
    size_t item_size;
    uint32_t capacity, count;
    bool (*is_before)(const void* a, const void* b, const void* context);
    const void* context;
} Ranking;

void ranking_add(Ranking* ranking, const void* item);

typedef ARRAY(uint8_t) Bytes;

/* Returns where they went. With NULL it only makes the room. */
uint8_t* bytes_append(Bytes* bytes, const void* more, size_t size);

/* From the front. */
void bytes_drop(Bytes* bytes, uint32_t size);

typedef ARRAY(uint32_t) IdList;

/* For lists kept in rising order. */
uint32_t id_list_lower_bound(const IdList* list, uint32_t id);
void id_list_insert(IdList* list, uint32_t id);
void id_list_remove(IdList* list, uint32_t id);
