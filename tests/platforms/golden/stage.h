/* What the parts of the golden scene share.
 *
 * They run in whatever floating-point mode the host chose, so their own arithmetic must be exact: constants, and small
 * multiples of a power of two. All that rounds is left to retick. */
#pragma once

#include "box2d/base/memory.h"
#include "box2d/base/vec.h"

#include <retick/world.h>

typedef struct {
    const char *subject, *deed;
    bool happened;
} Expectation;

typedef struct {
    rtk_world* world;
    uint64_t digest; /* of everything observed so far */
    ARRAY(Expectation) expectations;
} Stage;

/* `play` runs before each step. It keeps nothing outside the world, so that it rolls back. */
typedef struct {
    void (*build)(rtk_world* world);
    void (*play)(Stage* stage);
} Exhibit;

/* Each has a stretch of the floor to itself. */
extern const Exhibit HEAP, JOINTS, EFFECTORS, SPECIAL_CONTACTS, BULLETS, CHARACTERS, QUERIES, PAST, CHANGES, NUMBERS;

/* By this tick, what is going to come to rest has. */
enum { SETTLED_TICK = 240 };

rtk_contact_hook golden_contact_hook;

rtk_body place_described(rtk_world* world, const rtk_body_desc* desc, const rtk_shape_desc* shape);

/* The name may be NULL. */
rtk_body place(rtk_world* world, const char* name, rtk_body_type type, rtk_vec2 position, rtk_shape_desc shape);
rtk_body place_weightless(rtk_world* world, const char* name, rtk_vec2 position, rtk_shape_desc shape);

rtk_vec2 position_of(rtk_world* world, const char* name);
rtk_vec2 velocity_of(rtk_world* world, const char* name);

/* The scene fails unless some call with these words has `happened` true. */
void expect(Stage* stage, const char* subject, const char* deed, bool happened);

/* The first that has not happened, or NULL. */
const Expectation* unmet_expectation(const Stage* stage);

/* These put a result into the digest, every bit of it. */
void observe_bytes(Stage* stage, const void* bytes, size_t size);
void observe(Stage* stage, float value);
void observe_vector(Stage* stage, rtk_vec2 value);
