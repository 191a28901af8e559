/* The character controller. It works out where each character may go and gives its kinematic body the velocity that
 * takes it there, so that the step moves it together with what it rides and what it pushes. */
#include "box2d/step/stepper.h"
#include "box2d/world/cast.h"
#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"

#include <math.h>

/* How near a floor must be to be stood on, and how far a slope may pass its limit, for rounding. */
#define FLOOR_PROBE 0.004f
#define SLOPE_TOLERANCE 1e-3f

/* A corner that is met this flatly, and would be cut no deeper than this, is not in the way. */
#define GRAZE_SINE 0.1f
#define GRAZE_DEPTH (4 * TOUCHING_GAP)

/* Of a wanted fall. */
#define WEDGED_SHARE 0.01f

#define SPARE_SURROUNDINGS 0.1f

enum { MAX_PUSH_OUTS = 4 };

typedef struct {
    const rtk_world* world;
    const BodyCache* body;
    Character* character;
    rtk_vec2 ends[2];
    Outline outline; /* with the skin */
    Pose pose;
    float floor_cosine;
    const BodyCache* passed_through;

    Bounds surroundings;
    IdList* nearby; /* every shape whose proxy overlaps those */

    rtk_vec2 way;
    Strike strike;
    uint32_t struck;
} Mover;

static bool take_outline(Mover* mover)
{
    FOR_EACH (id, mover->body->shapes) {
        const ShapeCache* shape = shape_cache(mover->world, *id);
        if (shape->built.sensor || shape->built.disabled)
            continue;
        mover->outline = outline_of(shape);
        if (shape->built.kind == RTK_POLYGON) {
            Bounds box = outline_bounds(mover->outline, (Pose) { .rotation = { 0, 1 } });
            float radius = min_float(box.upper.x - box.lower.x, box.upper.y - box.lower.y) / 2;
            box = bounds_pad(box, -radius);
            mover->ends[0] = box.lower;
            mover->ends[1] = box.upper;
            mover->outline = (Outline) { mover->ends, 2, radius };
        }
        mover->outline.radius += mover->character->skin;
        return true;
    }
    return false;
}

static bool can_block(const Mover* mover, const ShapeCache* shape)
{
    return shape->body != mover->passed_through && mover->character->mask >> shape->built.layer & 1;
}

/* A one-way shape holds only what is on its solid side, and was clear of it. */
static bool is_solid_for(const Mover* mover, uint32_t id, const Strike* strike)
{
    const ShapeCache* shape = shape_cache(mover->world, id);
    bool is_clear = strike->first_gap > -(mover->character->skin + CONTACT_MARGIN);
    if (shape->built.is_one_way)
        return is_clear
            && vec_dot(strike->normal, vec_unit(shape_options(mover->world, id)->one_way)) >= ONE_WAY_COSINE;
    return shape->built.kind != RTK_CHAIN_LINK
        || vec_dot(strike->normal, rotate(shape->motion->pose.rotation, link_normal(shape))) > 0;
}

static void keep_if_first(Mover* mover, uint32_t id, const Strike* strike, float rank, float best_rank)
{
    if (mover->struck == NO_ID || rank < best_rank || (rank == best_rank && id < mover->struck)) {
        mover->strike = *strike;
        mover->struck = id;
    }
}

static bool is_on_face(const ShapeCache* shape, const Strike* strike)
{
    rtk_vec2 normal = unrotate(shape->motion->pose.rotation, strike->normal);
    for (uint32_t i = 0; i < shape->point_count; i++) {
        rtk_vec2 edge = vec_sub(shape->points[i], shape->points[(i + 1) % shape->point_count]);
        if (vec_dot(vec_unit(vec_left(edge)), normal) > 0.999999f)
            return true;
    }
    return false;
}

/* The corner of the next floor tile is met at a slight angle, which would launch a fast character. */
static bool only_grazes(const Mover* mover, const ShapeCache* shape, const Strike* strike)
{
    rtk_vec2 heading = vec_unit(mover->way);
    if (vec_dot(strike->normal, heading) < -GRAZE_SINE || is_on_face(shape, strike))
        return false;
    Outline thinner = mover->outline;
    thinner.radius -= GRAZE_DEPTH;
    return !cast_outline(
        shape, thinner, mover->pose, vec_add_scaled(mover->way, heading, thinner.radius), &(Strike) { 0 });
}

static void try_cast(void* context, uint32_t id)
{
    Mover* mover = context;
    const ShapeCache* shape = shape_cache(mover->world, id);
    Strike strike;
    if (can_block(mover, shape) && cast_outline(shape, mover->outline, mover->pose, mover->way, &strike)
        && !vec_is_zero(strike.normal) && is_solid_for(mover, id, &strike) && !only_grazes(mover, shape, &strike))
        keep_if_first(mover, id, &strike, strike.fraction, mover->strike.fraction);
}

static void try_overlap(void* context, uint32_t id)
{
    Mover* mover = context;
    const ShapeCache* shape = shape_cache(mover->world, id);
    Strike strike = can_block(mover, shape) ? measure_gap(shape, mover->outline, mover->pose) : (Strike) { 0 };
    /* Too deep to tell which way is out, it goes up. */
    strike.normal = vec_is_zero(strike.normal) ? mover->character->up : strike.normal;
    if (strike.first_gap < -2 * TOUCHING_GAP && is_solid_for(mover, id, &strike))
        keep_if_first(mover, id, &strike, strike.first_gap, mover->strike.first_gap);
}

static void add_nearby(void* context, uint32_t id)
{
    const Mover* mover = context;
    if (shape_cache(mover->world, id)->body != mover->body)
        ARRAY_PUSH(*mover->nearby) = id;
}

/* A move takes several searches, which mostly share one look at the trees. */
static void look_around(Mover* mover, Bounds path)
{
    if (bounds_contain(mover->surroundings, path.lower) && bounds_contain(mover->surroundings, path.upper))
        return;
    const float stride = vec_length(mover->character->velocity) * world_tick_seconds(mover->world);
    mover->surroundings = bounds_pad(path, min_float(stride, 1) + SPARE_SURROUNDINGS);
    mover->nearby->count = 0;
    for (Tree tree = STATIC_TREE; tree <= MOVING_TREE; tree++)
        glue_query(mover->world->glue, tree, mover->surroundings, add_nearby, mover);
}

static bool search(Mover* mover, rtk_vec2 way, ShapeVisitor* try_shape)
{
    Bounds here = outline_bounds(mover->outline, mover->pose);
    Bounds path =
        bounds_pad(bounds_union(here, (Bounds) { vec_add(here.lower, way), vec_add(here.upper, way) }), TOUCHING_GAP);
    mover->way = way;
    mover->struck = NO_ID;
    look_around(mover, path);
    FOR_EACH (id, *mover->nearby) {
        const ShapeCache* shape = shape_cache(mover->world, *id);
        if (bounds_overlap(path, outline_bounds(outline_of(shape), shape->motion->pose)))
            try_shape(mover, *id);
    }
    return mover->struck != NO_ID;
}

static void go(Mover* mover, rtk_vec2 way, float fraction)
{
    mover->pose.position = vec_add_scaled(mover->pose.position, way, fraction);
}

static rtk_vec2 without(rtk_vec2 v, rtk_vec2 direction)
{
    return vec_add_scaled(v, direction, -vec_dot(v, direction));
}

static rtk_vec2 not_into(rtk_vec2 v, rtk_vec2 normal)
{
    return vec_dot(v, normal) < 0 ? without(v, normal) : v;
}

static bool struck_floor(const Mover* mover)
{
    return vec_dot(mover->strike.normal, mover->character->up) >= mover->floor_cosine;
}

static void land(const Mover* mover)
{
    Character* character = mover->character;
    character->on_floor = true;
    character->floor_normal = mover->strike.normal;
    character->floor = shape_cache(mover->world, mover->struck)->built.body;
    character->velocity = not_into(character->velocity, character->up);
}

/* Returns what is left of a way after meeting a surface. */
static rtk_vec2 deflect(const Mover* mover, rtk_vec2 way, bool is_walking)
{
    Character* character = mover->character;
    rtk_vec2 up = character->up, normal = mover->strike.normal;
    if (struck_floor(mover)) {
        /* Gravity does not slide it down a floor, and a slope does not slow it. */
        land(mover);
        rtk_vec2 level = without(way, up);
        return vec_add_scaled(level, up, -vec_dot(level, normal) / vec_dot(up, normal));
    }
    bool is_ceiling = vec_dot(normal, up) <= -mover->floor_cosine;
    character->on_ceiling |= is_ceiling;
    character->on_wall |= !is_ceiling;
    if (is_ceiling && !character->slides_on_ceiling) {
        character->velocity = not_into(character->velocity, vec_scale(up, -1));
        way = not_into(way, vec_scale(up, -1));
    }
    /* A slope that is too steep is not climbed by walking into it. */
    bool would_climb = !is_ceiling && vec_dot(not_into(way, normal), up) > max_float(vec_dot(way, up), 0);
    /* Nor does it turn a fall sideways: a game that sets the sideways speed on each tick would undo the fall. */
    bool slides_down = vec_dot(normal, up) > 0 && vec_dot(character->velocity, up) < 0;
    rtk_vec2 upright =
        would_climb || slides_down || (is_walking && !is_ceiling) ? vec_unit(without(normal, up)) : normal;
    character->velocity = not_into(character->velocity, upright);
    return not_into(not_into(way, upright), normal);
}

static void slide(Mover* mover, rtk_vec2 way, bool was_on_floor)
{
    for (uint32_t i = 0; i < mover->character->max_slides && vec_length_squared(way) > 1e-12f; i++) {
        if (!search(mover, way, try_cast)) {
            go(mover, way, 1);
            return;
        }
        go(mover, way, mover->strike.fraction);
        way = deflect(mover, vec_scale(way, 1 - mover->strike.fraction), was_on_floor || mover->character->on_floor);
    }
}

/* Held up by steep slopes on both sides, it would gather speed for ever. */
static void stop_if_wedged(const Mover* mover, rtk_vec2 start, float seconds)
{
    Character* character = mover->character;
    float wanted = -vec_dot(character->velocity, character->up) * seconds;
    if (character->on_wall && vec_dot(vec_sub(start, mover->pose.position), character->up) < WEDGED_SHARE * wanted)
        character->velocity = not_into(character->velocity, character->up);
}

static void find_floor(Mover* mover, float reach)
{
    rtk_vec2 down = vec_scale(mover->character->up, -reach);
    if (search(mover, down, try_cast) && struck_floor(mover)) {
        go(mover, down, mover->strike.fraction);
        land(mover);
    }
}

/* As far as its floor will take the point it stands on, or until something else is in the way. */
static void ride(Mover* mover, float seconds)
{
    const Character* character = mover->character;
    const BodyCache* floor = character->on_floor ? body_cache(mover->world, character->floor.id) : NULL;
    if (!floor || !floor->is_awake)
        return;
    rtk_vec2 way = vec_scale(velocity_at(floor, to_local(floor->motion->pose, mover->pose.position)), seconds);
    mover->passed_through = floor;
    for (int i = 0; i < 2 && !vec_is_zero(way); i++) {
        float fraction = search(mover, way, try_cast) ? mover->strike.fraction : 1;
        go(mover, way, fraction);
        way = not_into(vec_scale(way, 1 - fraction), mover->strike.normal);
    }
}

static void move_character(rtk_world* world, BodyCache* body, Character* character)
{
    Mover mover = { .world = world,
        .body = body,
        .character = character,
        .pose = body->motion->pose,
        .surroundings = { { 1, 1 }, { 0, 0 } },
        .nearby = &world->stepper->nearby };
    mover.floor_cosine = max_float(rotation_from_angle(character->max_slope).cosine - SLOPE_TOLERANCE, SLOPE_TOLERANCE);
    const float seconds = world_tick_seconds(world), max_speed = world->settings->max_speed;
    const bool was_on_floor = character->on_floor, is_rising = vec_dot(character->velocity, character->up) > 0;
    character->velocity = vec_clamp(character->velocity, max_speed);
    character->on_floor = character->on_wall = character->on_ceiling = false;
    character->floor = (rtk_body) { 0 };
    if (take_outline(&mover)) {
        for (int i = 0; i < MAX_PUSH_OUTS && search(&mover, vec(0, 0), try_overlap); i++)
            go(&mover, mover.strike.normal, -mover.strike.first_gap);
        const rtk_vec2 start = mover.pose.position;
        slide(&mover, vec_scale(character->velocity, seconds), was_on_floor && !is_rising);
        stop_if_wedged(&mover, start, seconds);
        if (!is_rising)
            find_floor(&mover, FLOOR_PROBE + (was_on_floor ? character->snap_length : 0));
        ride(&mover, seconds);
    } else {
        go(&mover, character->velocity, seconds);
    }
    rtk_vec2 moved = vec_sub(mover.pose.position, body->motion->pose.position);
    character->velocity = vec_clamp(character->velocity, max_speed);
    character->real_velocity =
        vec_length_squared(moved) > 1e-12f ? vec_clamp(vec_scale(moved, 1 / seconds), max_speed) : vec(0, 0);
    /* It stays awake, since nothing that moves into it or under it would wake it. */
    body_wake(world, body);
    body->motion->velocity = character->real_velocity;
}

void move_characters(rtk_world* world)
{
    Table* table = &world->tables[CHARACTERS];
    for (uint32_t page = 0; page < table->pages.count; page++) {
        uint32_t awake = id_set_page(&world->awake_bodies, page);
        FOR_EACH_BIT (slot, table->pages.items[page].count ? awake : 0) {
            uint32_t id = page * PAGE_SLOTS + (uint32_t)slot;
            BodyCache* body = body_cache(world, id);
            if (body->built.type != RTK_KINEMATIC || vec_is_zero(((const Character*)table_read(table, id))->up))
                continue;
            proxies_refit(world);
            move_character(world, body, table_edit(table, id));
        }
    }
}
