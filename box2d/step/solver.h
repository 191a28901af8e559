/* The wide contact solver's view of one step. solver_lanes.c is built once for each width. */
#pragma once

#include "box2d/state/ring.h"
#include "box2d/world/caches.h"

enum { MAX_LANES = 16 };

/* What a contact would write to a body that it cannot move goes to a sink after the last body, so that threads never
 * write to one place. Each part of a round has a sink, on a cache line of its own. */
enum { SINK_QUADS = 4 };

typedef float Quad __attribute__((vector_size(16)));

/* A contact that takes part in this step. Body a has the face. */
typedef struct {
    float radius_a, radius_b, friction, restitution;
    Contact* contact;
    const BodyCache *a, *b;
    uint32_t index_a, index_b;
} Link;

/* A damped spring, as factors of one sub-step. */
typedef struct {
    float bias_rate, mass_scale, impulse_scale;
} Softness;

typedef struct {
    /* One of each for every awake body. Entry 0 stands for all the others, and the end is padded with zeros. */
    uint32_t body_count;
    Quad* velocity; /* x, y, spin */
    /* The velocity less what contacts add in a sub-step. Its difference from the velocity is the next sub-step's
     * warm start, which so needs no pass over the contacts. */
    Quad* free_velocity;
    Quad* gain; /* what gravity and forces add in a sub-step */
    Quad* keep; /* the share that damping leaves */
    Quad* shift; /* x, y and angle since the step began */
    Quad* offset; /* the same with the angle as its cosine - 1 and sine */

    /* In the order of solving. No dynamic body appears twice in one batch. */
    const Link** lanes;
    void* batches;

    float substep_seconds, max_speed, max_spin, max_push_speed, min_bounce_speed;
    Softness soft, soft_against_fixed;
} Solver;

/* Each pass takes the solver, and a share either of its batches or of its bodies in runs of MAX_LANES. */
typedef struct {
    uint32_t lanes, batch_bytes;
    SharedWork *prepare, *push_apart, *relax, *finish_contacts;
    SharedWork *integrate_velocities, *integrate_positions, *measure_turns, *finish_bodies;
    float (*impulse_in_lane)(const Solver* solver, uint32_t lane); /* along the normal, over the whole step */
    HashFunction* hash; /* XXH3, on the same instruction set */
} Kernels;

extern const Kernels KERNELS_4, KERNELS_8, KERNELS_16;

/* The widest that this processor runs, up to a cap. */
const Kernels* kernels_up_to(uint32_t lanes);

/* With the cap of RETICK_LANES. NULL if that is not 4, 8 or 16. */
const Kernels* kernels_from_environment(rtk_error* error);
