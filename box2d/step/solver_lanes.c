/* Soft contacts with sub-steps, LANES contacts at a time.
 *
 * A contact works in its own frame of normal and tangent, with lever arms fixed at the start of the step. Its two
 * points lie on one tangent, so they share a single friction impulse. */
#include "box2d/step/wide.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { BOUNCE_ITERATIONS = 6, WIDES_PER_RUN = MAX_LANES * 4 / LANES };

typedef struct {
    Wide arm_a, arm_b; /* the cross product of each body's lever with the normal */
    Wide mass; /* 0 for a point that is absent */
    Wide first_separation, separation;
    Wide impulse;
} Point;

typedef struct {
    uint32_t a[LANES], b[LANES]; /* in bytes from the start of a body array */
    uint32_t to_a[LANES], to_b[LANES]; /* the same, or the sink */
    Wide normal_x, normal_y;
    Wide inverse_mass_a, inverse_inertia_a, inverse_mass_b, inverse_inertia_b;
    Wide depth_a, depth_b; /* from each centre of mass to the contact, along the normal */
    /* The same to the face and the points themselves. A circle's point is its centre, so rolling does not move it. */
    Wide core_a, core_b;
    Wide tangent_mass, friction, tangent_impulse;
    WideInt is_against_fixed;
    Point points[2];
    Wide total_impulse;
    Wide bounce_speeds[2]; /* at which each point should leave; 0 for no bounce */
    Wide couple_mass; /* against moving load from one point to the other; 0 unless it is landing on both */
    Wide flags; /* the bytes that follow a contact's impulses */
    bool bounces, lands;
} Batch;

/* The motion of b against a, and what has been done to it so far. */
typedef struct {
    Wide4 a, b;
    Wide normal_speed, tangent_speed, normal_impulse, tangent_impulse;
} Meeting;

#define BODY_AT(array, offset) ((char*)(array) + (offset))
#define FOR_EACH_BATCH(batch, solver, share)                                                                           \
    for (Batch* batch = (Batch*)(solver)->batches + (share).first, *end = batch + ((share).end - (share).first);       \
         batch < end; batch++)

INLINE const Link* const* links_of(const Solver* solver, const Batch* batch)
{
    return solver->lanes + (batch - (const Batch*)solver->batches) * LANES;
}

INLINE Meeting meet(const Batch* batch, Wide4 a, Wide4 b)
{
    Wide x = b.x - a.x, y = b.y - a.y;
    return (Meeting) { .a = a,
        .b = b,
        .normal_speed = x * batch->normal_x + y * batch->normal_y,
        .tangent_speed = x * batch->normal_y - y * batch->normal_x };
}

INLINE Meeting begin(const Batch* batch, const Quad* bodies)
{
    return meet(batch, GATHER(BODY_AT(bodies, batch->a[lane])), GATHER(BODY_AT(bodies, batch->b[lane])));
}

INLINE void finish(const Batch* batch, Quad* bodies, Meeting* meeting)
{
    Wide x = meeting->normal_impulse * batch->normal_x + meeting->tangent_impulse * batch->normal_y;
    Wide y = meeting->normal_impulse * batch->normal_y - meeting->tangent_impulse * batch->normal_x;
    meeting->a.x -= batch->inverse_mass_a * x;
    meeting->a.y -= batch->inverse_mass_a * y;
    meeting->b.x += batch->inverse_mass_b * x;
    meeting->b.y += batch->inverse_mass_b * y;
    SCATTER(BODY_AT(bodies, batch->to_a[lane]), meeting->a);
    SCATTER(BODY_AT(bodies, batch->to_b[lane]), meeting->b);
}

INLINE Wide parting_speed(const Meeting* meeting, const Point* point)
{
    return meeting->normal_speed + (meeting->b.z * point->arm_b - meeting->a.z * point->arm_a);
}

INLINE void apply_normal(const Batch* batch, Meeting* meeting, const Point* point, Wide impulse)
{
    meeting->normal_impulse += impulse;
    meeting->normal_speed += (batch->inverse_mass_a + batch->inverse_mass_b) * impulse;
    meeting->a.z -= batch->inverse_inertia_a * point->arm_a * impulse;
    meeting->b.z += batch->inverse_inertia_b * point->arm_b * impulse;
}

INLINE void apply_tangent(const Batch* batch, Meeting* meeting, Wide impulse)
{
    meeting->tangent_impulse += impulse;
    meeting->a.z += batch->inverse_inertia_a * batch->depth_a * impulse;
    meeting->b.z -= batch->inverse_inertia_b * batch->depth_b * impulse;
}

/* Contacts only push. */
INLINE void set_normal_impulse(const Batch* batch, Meeting* meeting, Point* point, Wide wanted)
{
    Wide impulse = wide_max(wanted, splat(0));
    apply_normal(batch, meeting, point, impulse - point->impulse);
    point->impulse = impulse;
}

/* Solved in turn from nothing, two points that are close together leave the first with most of the load, and the body
 * spinning. This moves load between them until the second closes only `lead` faster than the first. */
INLINE void share_load(Batch* batch, Meeting* meeting, Wide lead)
{
    if (!batch->lands)
        return;
    Point *first = &batch->points[0], *second = &batch->points[1];
    Wide span = second->arm_b - first->arm_b;
    Wide moved = -batch->couple_mass * ((meeting->b.z - meeting->a.z) * span + lead);
    moved = wide_min(wide_max(moved, -second->impulse), first->impulse);
    first->impulse -= moved;
    second->impulse += moved;
    meeting->a.z -= batch->inverse_inertia_a * span * moved;
    meeting->b.z += batch->inverse_inertia_b * span * moved;
}

INLINE void solve_friction(Batch* batch, Meeting* meeting)
{
    Wide speed = meeting->tangent_speed + (meeting->a.z * batch->depth_a - meeting->b.z * batch->depth_b);
    Wide grip = batch->friction * (batch->points[0].impulse + batch->points[1].impulse);
    Wide impulse = wide_clamp(batch->tangent_impulse - batch->tangent_mass * speed, grip);
    apply_tangent(batch, meeting, impulse - batch->tangent_impulse);
    batch->tangent_impulse = impulse;
}

INLINE Wide effective_mass(const Batch* batch, Wide arm_a, Wide arm_b, WideInt exists)
{
    Wide inverse = (batch->inverse_mass_a + batch->inverse_mass_b)
        + (batch->inverse_inertia_a * arm_a * arm_a + batch->inverse_inertia_b * arm_b * arm_b);
    WideInt is_valid = exists & (inverse > 0);
    return choose(is_valid, 1 / choose(is_valid, inverse, splat(1)), splat(0));
}

typedef struct {
    Wide x, y;
} WideVec;

/* A pose is gathered as x, y, sine, cosine. */
INLINE WideVec turn_by(Wide4 pose, Wide x, Wide y)
{
    return (WideVec) { pose.w * x - pose.z * y, pose.z * x + pose.w * y };
}

INLINE void prepare_geometry(Batch* batch, const Link* const* links, Wide4 material, WideInt has_second)
{
    Wide4 pose_a = GATHER(&links[lane]->a->motion->pose), pose_b = GATHER(&links[lane]->b->motion->pose);
    Wide4 mass_a = GATHER(&links[lane]->a->built.mass), mass_b = GATHER(&links[lane]->b->built.mass);
    Wide4 face = GATHER(&links[lane]->contact->normal), points = GATHER(links[lane]->contact->points);

    WideInt index_a, index_b;
    __builtin_memcpy(&index_a, batch->a, sizeof index_a);
    __builtin_memcpy(&index_b, batch->b, sizeof index_b);
    batch->inverse_mass_a = choose(index_a != 0, mass_a.z, splat(0));
    batch->inverse_inertia_a = choose(index_a != 0, mass_a.w, splat(0));
    batch->inverse_mass_b = choose(index_b != 0, mass_b.z, splat(0));
    batch->inverse_inertia_b = choose(index_b != 0, mass_b.w, splat(0));
    batch->is_against_fixed = (batch->inverse_mass_a == 0) | (batch->inverse_mass_b == 0);

    /* Everything below is measured from a's origin. */
    WideVec normal = turn_by(pose_a, face.x, face.y), center_a = turn_by(pose_a, mass_a.x, mass_a.y);
    WideVec center_b = turn_by(pose_b, mass_b.x, mass_b.y);
    center_b = (WideVec) { center_b.x + (pose_b.x - pose_a.x), center_b.y + (pose_b.y - pose_a.y) };
    batch->normal_x = normal.x;
    batch->normal_y = normal.y;
    Wide height_a = center_a.x * normal.x + center_a.y * normal.y,
         height_b = center_b.x * normal.x + center_b.y * normal.y;
    Wide between = (center_b.x - center_a.x) * normal.y - (center_b.y - center_a.y) * normal.x;
    Wide surface = face.z + material.x;

    WideVec levers[2] = { turn_by(pose_b, points.x - mass_b.x, points.y - mass_b.y),
        turn_by(pose_b, points.z - mass_b.x, points.w - mass_b.y) };
    for (int i = 0; i < 2; i++) {
        Point* point = &batch->points[i];
        point->arm_b = levers[i].x * normal.y - levers[i].y * normal.x;
        point->arm_a = point->arm_b + between;
        point->first_separation = (height_b - surface) + (levers[i].x * normal.x + levers[i].y * normal.y) - material.y;
        point->separation = point->first_separation;
        point->mass = effective_mass(batch, point->arm_a, point->arm_b, i == 0 ? EVERY_LANE : has_second);
    }
    Wide closest = wide_min(batch->points[0].separation, batch->points[1].separation);
    batch->depth_a = surface + 0.5f * closest - height_a;
    batch->depth_b = surface + 0.5f * closest - height_b;
    batch->core_a = face.z - height_a;
    batch->core_b = surface + closest + material.y - height_b;
    batch->tangent_mass = effective_mass(batch, batch->depth_a, batch->depth_b, EVERY_LANE);
}

INLINE void prepare_bounce(Batch* batch, const Solver* solver, Wide restitution)
{
    batch->bounces = any(restitution > 0);
    if (!batch->bounces)
        return;
    Meeting meeting = begin(batch, solver->velocity);
    for (int i = 0; i < 2; i++) {
        Wide closing = -parting_speed(&meeting, &batch->points[i]);
        batch->bounce_speeds[i] = choose(closing > solver->min_bounce_speed, restitution * closing, splat(0));
    }
}

/* A contact that bore load in the last step keeps to its warm start. Sharing is rigid, and shakes heavy stacks. */
INLINE void prepare_landing(Batch* batch, WideInt is_landing)
{
    batch->lands = any(is_landing);
    if (!batch->lands)
        return;
    Wide span = batch->points[1].arm_b - batch->points[0].arm_b;
    Wide give = (batch->inverse_inertia_a + batch->inverse_inertia_b) * span * span;
    batch->couple_mass = choose(is_landing & (give > 1e-12f), 1 / wide_max(give, splat(1e-12f)), splat(0));
}

INLINE void aim_writes(uint32_t* to, const uint32_t* from, Wide inverse_mass, uint32_t sink)
{
    WideInt places;
    __builtin_memcpy(&places, from, sizeof places);
    const WideInt is_fixed = inverse_mass == 0;
    places = (is_fixed & (int32_t)sink) | (~is_fixed & places);
    __builtin_memcpy(to, &places, sizeof places);
}

static void prepare(void* context, Share share)
{
    const Solver* solver = context;
    const uint32_t sink = (solver->body_count + SINK_QUADS * share.part) * (uint32_t)sizeof(Quad);
    FOR_EACH_BATCH (batch, solver, share) {
        const Link* const* links = links_of(solver, batch);
        FOR_EACH_LANE (lane) {
            batch->a[lane] = links[lane]->index_a * (uint32_t)sizeof(Quad);
            batch->b[lane] = links[lane]->index_b * (uint32_t)sizeof(Quad);
        }
        Wide4 material = GATHER(links[lane]), impulses = GATHER(links[lane]->contact->normal_impulses);
        WideInt has_second = ((WideInt)impulses.w & 0xFF) == 2;
        prepare_geometry(batch, links, material, has_second);
        aim_writes(batch->to_a, batch->a, batch->inverse_mass_a, sink);
        aim_writes(batch->to_b, batch->b, batch->inverse_mass_b, sink);
        prepare_bounce(batch, solver, material.w);
        prepare_landing(batch, has_second & (impulses.x + impulses.y == 0));
        batch->friction = material.z;
        batch->points[0].impulse = impulses.x;
        batch->points[1].impulse = impulses.y;
        batch->tangent_impulse = impulses.z;
        batch->flags = impulses.w;
        batch->total_impulse = splat(0);

        /* Taking the last step's impulses off the free velocity makes them the first warm start. */
        Meeting meeting = begin(batch, solver->free_velocity);
        apply_normal(batch, &meeting, &batch->points[0], -impulses.x);
        apply_normal(batch, &meeting, &batch->points[1], -impulses.y);
        apply_tangent(batch, &meeting, -impulses.z);
        finish(batch, solver->free_velocity, &meeting);
    }
}

static void integrate_velocities(void* context, Share share)
{
    const Solver* solver = context;
    Wide *velocity = (Wide*)solver->velocity, *free_velocity = (Wide*)solver->free_velocity;
    const Wide *gain = (const Wide*)solver->gain, *keep = (const Wide*)solver->keep;
    for (uint32_t i = share.first * WIDES_PER_RUN; i < share.end * WIDES_PER_RUN; i++) {
        Wide warm_start = velocity[i] - free_velocity[i];
        free_velocity[i] = (velocity[i] + gain[i]) * keep[i];
        velocity[i] = free_velocity[i] + warm_start;
    }
}

static void push_apart(void* context, Share share)
{
    const Solver* solver = context;
    const Softness soft = solver->soft, fixed = solver->soft_against_fixed;
    const float max_push_speed = solver->max_push_speed;
    const float rate = 1 / solver->substep_seconds;
    FOR_EACH_BATCH (batch, solver, share) {
        Wide bias_rate = choose(batch->is_against_fixed, splat(fixed.bias_rate), splat(soft.bias_rate));
        Wide mass_scale = choose(batch->is_against_fixed, splat(fixed.mass_scale), splat(soft.mass_scale));
        Wide impulse_scale = choose(batch->is_against_fixed, splat(fixed.impulse_scale), splat(soft.impulse_scale));
        Meeting meeting = begin(batch, solver->velocity);
        Wide lead = splat(0);
        for (Point* point = batch->points; point < batch->points + 2; point++) {
            /* Across a gap the contact is rigid, and only keeps the bodies from closing more than the gap. */
            WideInt has_gap = point->separation > 0;
            Wide bias = choose(
                has_gap, point->separation * rate, wide_max(point->separation * bias_rate, splat(-max_push_speed)));
            Wide kept = choose(has_gap, point->impulse, point->impulse - impulse_scale * point->impulse);
            Wide mass = choose(has_gap, point->mass, point->mass * mass_scale);
            set_normal_impulse(
                batch, &meeting, point, (kept - point->mass * bias) - mass * parting_speed(&meeting, point));
            lead = bias - lead;
        }
        share_load(batch, &meeting, lead);
        solve_friction(batch, &meeting);
        finish(batch, solver->velocity, &meeting);
    }
}

static void integrate_positions(void* context, Share share)
{
    const Solver* solver = context;
    const float max_speed = solver->max_speed;
    for (uint32_t i = share.first * MAX_LANES; i < share.end * MAX_LANES; i += LANES) {
        Wide4 velocity = load_run(solver->velocity + i);
        Wide speed_squared = velocity.x * velocity.x + velocity.y * velocity.y;
        Wide allowed = choose(speed_squared > max_speed * max_speed,
            max_speed / wide_sqrt(wide_max(speed_squared, splat(1e-6f))), splat(1));
        Wide4 limited = transpose((Wide4) {
            velocity.x * allowed, velocity.y * allowed, wide_clamp(velocity.z, splat(solver->max_spin)), splat(0) });
        const Wide rows[4] = { limited.x, limited.y, limited.z, limited.w };
        for (int row = 0; row < 4; row++) {
            ((Wide*)(solver->free_velocity + i))[row] += rows[row] - ((Wide*)(solver->velocity + i))[row];
            ((Wide*)(solver->velocity + i))[row] = rows[row];
            ((Wide*)(solver->shift + i))[row] += solver->substep_seconds * rows[row];
        }
    }
}

/* By the half angle, which keeps the series short and the cosine - 1 precise. */
static void measure_turns(void* context, Share share)
{
    const Solver* solver = context;
    for (uint32_t i = share.first * MAX_LANES; i < share.end * MAX_LANES; i += LANES) {
        Wide4 shift = load_run(solver->shift + i);
        Wide x = 0.5f * wide_clamp(shift.z, splat(RTK_PI)), x2 = x * x, x4 = x2 * x2;
        Wide sine = x
            + x * x2
                * ((-1.0f / 6 + x2 * (1.0f / 120))
                    + x4 * ((-1.0f / 5040 + x2 * (1.0f / 362880)) - x4 * (1.0f / 39916800.0f)));
        Wide cosine =
            (1 - x2 * 0.5f) + x4 * ((1.0f / 24 - x2 * (1.0f / 720)) + x4 * (1.0f / 40320 - x2 * (1.0f / 3628800)));
        store_run(solver->offset + i, (Wide4) { shift.x, shift.y, -2 * sine * sine, 2 * sine * cosine });
    }
}

/* Takes back the speed that pushing apart added, now that it has moved the bodies. */
static void relax(void* context, Share share)
{
    const Solver* solver = context;
    const float rate = 1 / solver->substep_seconds;
    FOR_EACH_BATCH (batch, solver, share) {
        Wide4 a = GATHER(BODY_AT(solver->offset, batch->a[lane])), b = GATHER(BODY_AT(solver->offset, batch->b[lane]));
        Wide parted = ((b.x - a.x) * batch->normal_x + (b.y - a.y) * batch->normal_y)
            + (b.z * batch->core_b - a.z * batch->core_a);
        Meeting meeting = begin(batch, solver->velocity);
        Wide lead = splat(0);
        for (Point* point = batch->points; point < batch->points + 2; point++) {
            point->separation = point->first_separation + (parted + (b.w * point->arm_b - a.w * point->arm_a));
            Wide bias = wide_max(point->separation, splat(0)) * rate;
            set_normal_impulse(batch, &meeting, point,
                (point->impulse - point->mass * bias) - point->mass * parting_speed(&meeting, point));
            lead = bias - lead;
        }
        share_load(batch, &meeting, lead);
        solve_friction(batch, &meeting);
        finish(batch, solver->velocity, &meeting);
        batch->total_impulse += batch->points[0].impulse + batch->points[1].impulse;
    }
}

INLINE void bounce(const Solver* solver, Batch* batch)
{
    Meeting meeting = begin(batch, solver->velocity);
    /* On copies: a bounce is no use as a warm start. The two points take turns until they agree. */
    Point points[2] = { batch->points[0], batch->points[1] };
    for (int i = 0; i < 2; i++) {
        points[i].mass = choose((batch->bounce_speeds[i] > 0) & (batch->total_impulse > 0), points[i].mass, splat(0));
        points[i].impulse = splat(0);
    }
    for (int turn = 0; turn < 2 * BOUNCE_ITERATIONS; turn++) {
        Point* point = &points[turn % 2];
        set_normal_impulse(batch, &meeting, point,
            point->impulse + point->mass * (batch->bounce_speeds[turn % 2] - parting_speed(&meeting, point)));
    }
    finish(batch, solver->velocity, &meeting);
    batch->total_impulse += meeting.normal_impulse;
}

static float impulse_in_lane(const Solver* solver, uint32_t lane)
{
    return ((const Batch*)solver->batches)[lane / LANES].total_impulse[lane % LANES];
}

/* Lanes that had nothing to do may have changed a zero's sign, and which they are depends on the width. Adding and
 * taking away a tiny number leaves one zero, and no denormals to slow the next step. */
INLINE Wide settle(Wide value, float limit)
{
    return choose((value <= limit) & (value >= -limit), (value + 1e-20f) - 1e-20f, splat(0));
}

static void finish_contacts(void* context, Share share)
{
    const Solver* solver = context;
    FOR_EACH_BATCH (batch, solver, share) {
        const Link* const* links = links_of(solver, batch);
        if (batch->bounces)
            bounce(solver, batch);
        Wide4 impulses = { settle(batch->points[0].impulse, MAX_IMPULSE), settle(batch->points[1].impulse, MAX_IMPULSE),
            settle(batch->tangent_impulse, MAX_IMPULSE), batch->flags };
        SCATTER(links[lane]->contact->normal_impulses, impulses);
    }
}

static void finish_bodies(void* context, Share share)
{
    const Solver* solver = context;
    Wide *velocity = (Wide*)solver->velocity, *offset = (Wide*)solver->offset;
    const Wide limits = transpose((Wide4) { splat(MAX_SPEED), splat(MAX_SPEED), splat(MAX_SPIN), splat(0) }).x;
    for (uint32_t i = share.first * WIDES_PER_RUN; i < share.end * WIDES_PER_RUN; i++) {
        velocity[i] = wide_clamp(settle(velocity[i], 1e30f), limits);
        offset[i] = settle(offset[i], MAX_POSITION);
    }
}

static uint64_t hash(const void* bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

#define PASTE(a, b) a##b
#define KERNELS_FOR(lanes) PASTE(KERNELS_, lanes)

const Kernels KERNELS_FOR(LANES) = { LANES, sizeof(Batch), prepare, push_apart, relax, finish_contacts,
    integrate_velocities, integrate_positions, measure_turns, finish_bodies, impulse_in_lane, hash };
