/* Threads that help with the steps of large worlds. They sleep whenever there is none. */
#pragma once

#include <retick/world.h>

typedef struct Crew Crew;

/* `count` includes the caller, and is at most RTK_MAX_THREADS. NULL on error. */
Crew* crew_create(uint32_t count, rtk_error* error);
void crew_destroy(Crew* crew);

/* For any number of worlds that one thread steps in turn. */
rtk_threads crew_threads(Crew* crew);
