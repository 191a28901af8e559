/* Calls by a game that failed. Most games ignore what a call returns, and would otherwise never learn of them. */
#pragma once

#include "box2d/base/memory.h"

#include <retick/base.h>

enum { MAX_FAILURES = 32 };

/* Which of a game's functions is running, and when. */
typedef struct {
    const char* callback; /* as rtk_game names it; NULL for none */
    const char* kind; /* of the entity that is being updated, or NULL */
    uint32_t tick;
    bool is_on_thin_client;
} Occasion;

typedef struct {
    uint64_t signature; /* the same for each that differs only in its numbers */
    char text[704];
} Failure;

/* The first of each signature, up to MAX_FAILURES. */
typedef ARRAY(Failure) Failures;

typedef struct {
    char text[160];
} OccasionText;

/* As "at tick 7, in control". */
OccasionText occasion_text(Occasion occasion);

/* The function is NULL if the game did wrong without calling one. */
Failure failure_of(Occasion occasion, const char* function, const char* message);

/* Returns whether it was kept. */
bool failures_add(Failures* failures, const Failure* failure);
