#include "box2d/world/rewind.h"

#include "box2d/world/geometry.h"
#include "box2d/world/past.h"

#include <math.h>

/* The tick that decides what exists, and in what shape. */
static uint32_t upper_tick(const rtk_past* past)
{
    return past->tick + (past->fraction > 0);
}

bool check_past_time(const rtk_world* world, const rtk_past* past, rtk_error* error)
{
    const Settings* settings = world->settings;
    const uint32_t now = settings->tick, first = world->recall ? 0 : settings->start_tick + 1;
    const uint32_t oldest = MAX(first, now - MIN(now, settings->rewind_ticks));
    if (!(past->fraction >= 0 && past->fraction < 1))
        return FAIL(error, RTK_ERROR_ARGUMENT, "the fraction past tick %u is %g, but must be at least 0 and below 1",
            past->tick, (double)past->fraction);
    if (settings->rewind_ticks == 0)
        return FAIL(error, RTK_ERROR_STATE, "tick %u is not remembered at tick %u: rewind_ticks is 0", past->tick, now);
    if (oldest > now)
        return FAIL(
            error, RTK_ERROR_STATE, "tick %u is not remembered: no step has been taken since tick %u", past->tick, now);
    if (past->tick < oldest || past->tick > now || upper_tick(past) > now)
        return FAIL(error, RTK_ERROR_STATE, "tick %u + %g is not remembered: the past runs from tick %u to %u",
            past->tick, (double)past->fraction, oldest, now);
    return true;
}

bool rtk_world_remembers(const rtk_world* world, const rtk_past* past)
{
    STANDARD_FLOAT_MODE;
    return world && past && check_past_time(world, past, NULL);
}

static bool is_kept_current(const rtk_past* past, rtk_body body)
{
    for (uint32_t i = 0; i < RTK_MAX_CURRENT_BODIES; i++)
        if (RTK_SAME(past->current[i], body))
            return true;
    return false;
}

bool is_rewound(const rtk_past* past, const BodyCache* body)
{
    return body->built.rewinds && !is_kept_current(past, handle_of_body(body));
}

static const BodyCache* find_live_body(const rtk_world* world, rtk_body body)
{
    return table_holds(&world->tables[BODIES], body.id, body.generation) ? body_cache(world, body.id) : NULL;
}

uint64_t seniority_of(const rtk_world* world, const rtk_past* past, rtk_body body)
{
    const BodyCache* live = find_live_body(world, body);
    if (live)
        return seniority(live->built.birth, body.id);
    const PastFrame frame = past_frame(world, upper_tick(past));
    return seniority(find_past_body(&frame, body)->birth, body.id);
}

static void visit_if_near(const PastSearch* search, const Shape* record, const rtk_vec2* points, uint32_t id, Pose pose)
{
    Outline outline = outline_from(record, points);
    if (search->is_near(search->context, outline_bounds(outline, pose)))
        search->visit(search->context,
            &(ShapeCache) { .motion = &(Motion) { .pose = pose },
                .built = *record,
                .points = points,
                .point_count = outline.count },
            id);
}

/* ---- From the world's own past ---- */

/* A corridor, made ready to be asked about every body that rewinds. */
typedef struct {
    rtk_vec2 middle, along;
    float half_length, radius;
} Sieve;

static Sieve sieve_of(Corridor corridor)
{
    rtk_vec2 way = vec_sub(corridor.to, corridor.from);
    float length = vec_length(way);
    return (Sieve) { vec_lerp(corridor.from, corridor.to, 0.5f),
        length > SKIN / 2 ? vec_scale(way, 1 / length) : vec(1, 0), length / 2,
        corridor.radius + corridor_slack(corridor) };
}

/* However it is turned. */
static bool could_reach(const Sieve* sieve, rtk_vec2 position, float reach)
{
    rtk_vec2 offset = vec_sub(position, sieve->middle);
    float limit = sieve->radius + 1.002f * reach;
    return max_float(fabsf(vec_dot(offset, sieve->along)) - sieve->half_length,
               fabsf(vec_dot(offset, vec_left(sieve->along))))
        <= limit;
}

/* False if it is not near, which is known before the dearer work of turning it. */
static bool place_if_near(const Sieve* sieve, const PastBody* before, const PastBody* after, float fraction, Pose* pose)
{
    bool glides = before && before->teleports == after->teleports;
    const Pose* first = before ? &before->pose : &after->pose;
    if (!could_reach(
            sieve, glides ? vec_lerp(first->position, after->pose.position, fraction) : first->position, after->reach))
        return false;
    *pose = glides ? pose_between(*first, after->pose, fraction) : *first;
    return true;
}

static bool is_still_rewound(const rtk_world* world, const rtk_past* past, rtk_body body)
{
    const BodyCache* live = find_live_body(world, body);
    return live ? is_rewound(past, live) : !is_kept_current(past, body);
}

static void visit_body(
    const PastSearch* search, const PastBody* body, const PastShape* shapes, const rtk_vec2* points, Pose pose)
{
    for (const PastShape* shape = shapes; shape < shapes + body->shape_count; shape++) {
        Shape record = shape_from_past(body, shape);
        visit_if_near(search, &record, points, shape->shape.id, pose);
        points += shape->point_count;
    }
}

static void visit_remembered(const rtk_world* world, const rtk_past* past, const PastSearch* search)
{
    const PastFrame upper = past_frame(world, upper_tick(past)),
                    lower = past->fraction > 0 ? past_frame(world, past->tick) : (PastFrame) { 0 };
    const Sieve sieve = sieve_of(search->corridor);
    for (uint32_t i = 0, next_lower = 0, shape = 0, point = 0; i < upper.body_count; i++) {
        const PastBody* body = &upper.bodies[i];
        /* Both are in order of id, so one pass pairs them. */
        while (next_lower < lower.body_count && lower.bodies[next_lower].body.id < body->body.id)
            next_lower++;
        bool was_there = next_lower < lower.body_count && RTK_SAME(lower.bodies[next_lower].body, body->body);
        Pose pose;
        if (body->shape_count > 0
            && place_if_near(&sieve, was_there ? &lower.bodies[next_lower] : NULL, body, past->fraction, &pose)
            && is_still_rewound(world, past, body->body))
            visit_body(search, body, upper.shapes + shape, upper.points + point, pose);
        shape += body->shape_count;
        point += body->point_count;
    }
}

/* ---- From the recall hook ---- */

static void visit_recalled(const rtk_world* world, const rtk_past* past, const PastSearch* search)
{
    const double tick = (double)past->tick + (double)past->fraction;
    FOR_EACH_ID (body_id, &world->rewinding_bodies) {
        const BodyCache* body = body_cache(world, body_id);
        Pose pose;
        if (body->built.disabled || !is_rewound(past, body)
            || !world->recall(world->recall_context, handle_of_body(body), tick, &pose))
            continue;
        FOR_EACH (id, body->shapes) {
            const ShapeCache* shape = shape_cache(world, *id);
            if (!shape->built.disabled)
                visit_if_near(search, &shape->built, shape->points, *id, pose);
        }
    }
}

void visit_past_shapes(const rtk_world* world, const rtk_past* past, const PastSearch* search)
{
    if (world->recall)
        visit_recalled(world, past, search);
    else
        visit_remembered(world, past, search);
}
