/* Bullets are swept against what moves, by how both move: first against the bodies that have been placed, and then
 * against each other. Each round decides from the round before, so the order of bullets cannot matter. */
#include "box2d/step/stepper.h"
#include "box2d/world/proxies.h"

#include <math.h>
#include <stdlib.h>

/* How far away a body may have ended and still have crossed a bullet's path. */
#define MAX_CROSSING 4.0f
enum { MAX_ROUNDS = 4, LEAST_SHARED_BULLETS = 16 };

static float reach_of(const BodyCache* body, const Travel* travel)
{
    return vec_length(travel->translation) + fabsf(travel->turn) * body->swing;
}

/* Slow meetings are left to contacts. */
static bool meet_fast(const BodyCache* a, const Travel* travel_a, const BodyCache* b, const Travel* travel_b)
{
    float apart = vec_length(vec_sub(travel_a->translation, travel_b->translation)) + fabsf(travel_a->turn) * a->swing
        + fabsf(travel_b->turn) * b->swing;
    return apart > 0.5f * a->thinnest;
}

static Travel travel_of(const Stepper* stepper, const BodyCache* body)
{
    return body->solver_index ? stepper->travels.items[body->solver_index] : (Travel) { .start = body->motion->pose };
}

typedef struct {
    const rtk_world* world;
    const BodyCache* bullet;
    uint32_t shape, struck;
    Bounds path;
    float share;
} MovingSweep;

static void sweep_against_placed(void* context, uint32_t id)
{
    MovingSweep* sweep = context;
    const ShapeCache* obstacle = shape_cache(sweep->world, id);
    if (is_bullet(obstacle->body) && obstacle->body->solver_index)
        return;
    Travel own = travel_of(sweep->world->stepper, sweep->bullet),
           its = travel_of(sweep->world->stepper, obstacle->body);
    if (!meet_fast(sweep->bullet, &own, obstacle->body, &its)
        || !bounds_overlap(sweep->path, swept_bounds(obstacle, &its)))
        return;
    float share = sweep_shapes(sweep->world, sweep->shape, &own, id, &its);
    if (share < sweep->share || (share == sweep->share && share < 1 && sweep->struck != NO_ID && id < sweep->struck)) {
        sweep->share = share;
        sweep->struck = id;
    }
}

/* What it struck has gone on, and would pass through a bullet that only stopped. So the bullet goes along. */
static Travel carried_by(
    const BodyCache* bullet, const Travel* own, const BodyCache* carrier, const Travel* its, float share)
{
    rtk_vec2 center = bullet->built.mass.center;
    rtk_vec2 on_carrier = to_local(pose_along(carrier, its, share), to_world(pose_along(bullet, own, share), center));
    return (Travel) { own->start, vec_sub(to_world(carrier->motion->pose, on_carrier), to_world(own->start, center)),
        clamp_float(share * own->turn + (1 - share) * its->turn, -RTK_PI, RTK_PI) };
}

static void stop_at_placed_bodies(const rtk_world* world, const BodyCache* bullet, float crossing)
{
    Travel* travel = &world->stepper->travels.items[bullet->solver_index];
    MovingSweep sweep = { .world = world, .bullet = bullet, .struck = NO_ID, .share = 1 };
    if (reach_of(bullet, travel) > 0.5f * bullet->thinnest)
        sweep.share = sweep_against_statics(world, bullet, travel);
    FOR_EACH (id, bullet->shapes) {
        sweep.shape = *id;
        sweep.path = swept_bounds(shape_cache(world, *id), travel);
        visit_shapes_within(world, MOVING_TREE, bounds_pad(sweep.path, crossing), sweep_against_placed, &sweep);
    }
    const BodyCache* carrier = sweep.struck == NO_ID ? NULL : shape_cache(world, sweep.struck)->body;
    if (carrier && carrier->solver_index) {
        *travel =
            carried_by(bullet, travel, carrier, &world->stepper->travels.items[carrier->solver_index], sweep.share);
        sweep.share = sweep_against_statics(world, bullet, travel);
    }
    *travel = travel_cut(travel, sweep.share);
}

typedef struct {
    const rtk_world* world;
    float crossing;
} Volley;

static void stop_some(void* context, Share share)
{
    const Volley* volley = context;
    for (uint32_t i = share.first; i < share.end; i++)
        stop_at_placed_bodies(volley->world, volley->world->stepper->bullets.items[i].body, volley->crossing);
}

static int compare_bullets(const void* a, const void* b)
{
    const Bullet *first = a, *second = b;
    return (first->path.lower.x > second->path.lower.x) - (first->path.lower.x < second->path.lower.x);
}

static void sweep_two_bullets(const rtk_world* world, Bullet* a, Bullet* b)
{
    const BodyCache *first = a->body->id < b->body->id ? a->body : b->body,
                    *second = first == a->body ? b->body : a->body;
    const Travel *own = &world->stepper->travels.items[first->solver_index],
                 *its = &world->stepper->travels.items[second->solver_index];
    if (!meet_fast(first, own, second, its) && !meet_fast(second, its, first, own))
        return;
    FOR_EACH (mover, first->shapes)
        FOR_EACH (obstacle, second->shapes) {
            float share = sweep_shapes(world, *mover, own, *obstacle, its);
            a->share = min_float(a->share, share);
            b->share = min_float(b->share, share);
        }
}

/* Sorts the paths along the axis on which they are most spread. Swapping every x and y changes no overlap. */
static void sort_bullets(Stepper* stepper)
{
    if (stepper->bullets.count < 2)
        return;
    Bounds all = stepper->bullets.items[0].path;
    FOR_EACH (bullet, stepper->bullets)
        all = bounds_union(all, bullet->path);
    if (all.upper.y - all.lower.y > all.upper.x - all.lower.x)
        FOR_EACH (bullet, stepper->bullets) {
            Bounds path = bullet->path;
            bullet->path = (Bounds) { { path.lower.y, path.lower.x }, { path.upper.y, path.upper.x } };
        }
    qsort(stepper->bullets.items, stepper->bullets.count, sizeof(Bullet), compare_bullets);
}

/* Returns whether any was stopped, which may have put it in the way of another. */
static bool stop_at_each_other(const rtk_world* world)
{
    Stepper* stepper = world->stepper;
    FOR_EACH (bullet, stepper->bullets) {
        const Travel* travel = &stepper->travels.items[bullet->body->solver_index];
        bullet->share = 1;
        bullet->path = bounds_around(travel->start.position, 0);
        FOR_EACH (id, bullet->body->shapes)
            bullet->path = bounds_union(bullet->path, swept_bounds(shape_cache(world, *id), travel));
    }
    sort_bullets(stepper);
    const Bullet* end = stepper->bullets.items + stepper->bullets.count;
    FOR_EACH (a, stepper->bullets)
        for (Bullet* b = a + 1; b < end && b->path.lower.x <= a->path.upper.x; b++)
            if (bounds_overlap(a->path, b->path))
                sweep_two_bullets(world, a, b);
    bool any_stopped = false;
    FOR_EACH (bullet, stepper->bullets)
        if (bullet->share < 1) {
            Travel* travel = &stepper->travels.items[bullet->body->solver_index];
            *travel = travel_cut(travel, bullet->share);
            any_stopped = true;
        }
    return any_stopped;
}

void sweep_bullets(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    float crossing = 0;
    for (uint32_t i = 1; i < stepper->bodies.count; i++)
        if (stepper->bodies.items[i] && !is_bullet(stepper->bodies.items[i]))
            crossing = max_float(crossing, reach_of(stepper->bodies.items[i], &stepper->travels.items[i]));
    proxies_refit(world);
    share_out(stepper->threads, stepper->bullets.count, LEAST_SHARED_BULLETS, stop_some,
        &(Volley) { world, min_float(crossing, MAX_CROSSING) });
    for (int round = 0; round < MAX_ROUNDS && stepper->bullets.count > 1 && stop_at_each_other(world); round++) { }
}
