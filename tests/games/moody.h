/* A game that crashes, hangs or wastes time when it is told to, and whose other builds are for reloading. */
#pragma once

#include <retick/game.h>

typedef enum { MOOD_NOTE, MOOD_CRASH, MOOD_HANG, MOOD_RECURSE, MOOD_EXIT, MOOD_END } Mood;

typedef struct {
#ifdef GROWN
    uint32_t novelty;
    float notes;
#else
    int32_t notes; /* the sum of the backend's numbers */
#endif
    uint32_t ticks, step;
} MoodyMatch;

typedef struct {
    uint32_t rank, joined_tick;
    char account[RTK_MAX_NAME_BYTES + 1];
} MoodyPlayer;
