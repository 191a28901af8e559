#include "client/present.h"

#include <math.h>

#define HALF_LIFE_SECONDS 0.075f
#define SNAP_DISTANCE 6.0f /* sliding further than this would look worse than a jump */

static const rtk_world* world_of(const Presenter* presenter)
{
    return presenter->roles->match->world;
}

/* Between two ticks of the ring. Returns false if the body was not there yet. */
static bool pose_in_ring(const rtk_world* world, rtk_body body, uint32_t tick, float fraction, Pose* pose)
{
    const Table *bodies = &world->tables[BODIES], *motions = &world->tables[MOTIONS];
    const Body *from = table_find_at(bodies, body.id, tick), *to = table_find_at(bodies, body.id, tick + 1);
    if (!from || from->generation != body.generation)
        return false;
    *pose = ((const Motion*)table_find_at(motions, body.id, tick))->pose;
    if (to && to->generation == body.generation && to->teleports == from->teleports)
        *pose = pose_between(*pose, ((const Motion*)table_find_at(motions, body.id, tick + 1))->pose, fraction);
    return true;
}

static Pose predicted_pose(const Presenter* presenter, const BodyCache* body)
{
    uint32_t tick = world_of(presenter)->settings->tick;
    double fraction = presenter->predicted_ticks - tick;
    Pose pose = body->motion->pose;
    if (body->built.type != RTK_STATIC && fraction < 1 && tick > ring_oldest_tick(&world_of(presenter)->ring))
        pose_in_ring(world_of(presenter), handle_of_body(body), tick - 1, (float)MAX(fraction, 0), &pose);
    return pose;
}

/* An exact client's ring starts again when it is sent a snapshot. */
static double ring_time(const Presenter* presenter)
{
    return MAX(presenter->interpolated_ticks, ring_oldest_tick(&world_of(presenter)->ring));
}

static bool interpolated_pose(const Presenter* presenter, rtk_body body, Pose* pose)
{
    const View* view = presenter->roles->view;
    if (view)
        return view_pose_at(view, body, presenter->interpolated_ticks, pose);
    double ticks = ring_time(presenter);
    return pose_in_ring(world_of(presenter), body, (uint32_t)ticks, (float)(ticks - floor(ticks)), pose);
}

/* What the client spawned itself is predicted before its role has been settled, or the server has spoken of it. */
static bool is_shown_predicted(const Presenter* presenter, rtk_body body, const IdSet* predicted)
{
    const Roles* roles = presenter->roles;
    return id_set_has(predicted, body.id) || (roles->view && !RTK_SAME(view_body(roles->view, body.id), body))
        || (is_made_by(body.id, roles->player) && body_showing(roles->match, body) != RTK_SHOW_INTERPOLATED
            && !id_set_has(&roles->others, body.id));
}

static Placement placement_of(Pose pose)
{
    return (Placement) { pose.position, rotation_angle(pose.rotation) };
}

/* Without its offset. Returns false if it is not to be drawn yet. */
static bool place(const Presenter* presenter, const BodyCache* body, const IdSet* predicted, Placement* placement)
{
    Pose pose = body->motion->pose;
    bool is_there = true;
    if (is_shown_predicted(presenter, handle_of_body(body), predicted))
        pose = predicted_pose(presenter, body);
    else if (body->built.type != RTK_STATIC)
        is_there = interpolated_pose(presenter, handle_of_body(body), &pose);
    *placement = placement_of(pose);
    return is_there;
}

static Sighting sighting_of(const Presenter* presenter, const BodyCache* body)
{
    return (Sighting) { .body = handle_of_body(body),
        .identity = body_persona(presenter->roles->match, handle_of_body(body), PRESENT).identity,
        .teleports = body->built.teleports };
}

static Placement with_offset(const Presenter* presenter, rtk_body body, Placement at)
{
    const Sighting* offset = id_set_has(&presenter->smoothed, body.id) ? &presenter->offsets.items[body.id] : NULL;
    return offset && RTK_SAME(offset->body, body)
        ? (Placement) { vec_add(at.position, offset->placement.position), at.angle + offset->placement.angle }
        : at;
}

/* ---- Corrections ---- */

static const BodyCache* live_body(const Presenter* presenter, uint32_t id)
{
    const rtk_world* world = world_of(presenter);
    return generation_is_live(table_generation(&world->tables[BODIES], id)) ? body_cache(world, id) : NULL;
}

static void note_placement(Presenter* presenter, uint32_t id)
{
    const BodyCache* body = live_body(presenter, id);
    Placement at;
    if (body && place(presenter, body, &presenter->was_predicted, &at)) {
        Sighting sighting = sighting_of(presenter, body);
        sighting.placement = with_offset(presenter, sighting.body, at);
        ARRAY_PUSH(presenter->before) = sighting;
    }
    id_set_remove(&presenter->smoothed, id);
}

void presenter_before_correction(Presenter* presenter)
{
    presenter->before.count = 0;
    FOR_EACH_ID (id, &presenter->was_predicted)
        note_placement(presenter, id);
    FOR_EACH_ID (id, &presenter->roles->predicted)
        if (!id_set_has(&presenter->was_predicted, id))
            note_placement(presenter, id);
}

static bool has_identity(const Presenter* presenter, uint32_t id, uint64_t identity)
{
    return live_body(presenter, id) && sighting_of(presenter, live_body(presenter, id)).identity == identity;
}

/* A replay may have given a spawn another id of the same range. */
static const BodyCache* find_again(const Presenter* presenter, const Sighting* sighting)
{
    if (has_identity(presenter, sighting->body.id, sighting->identity))
        return live_body(presenter, sighting->body.id);
    uint32_t range = range_of_id(sighting->body.id), page_count = world_of(presenter)->tables[BODIES].pages.count;
    for (uint32_t nth = 0, page = 0; page = range_page(range, nth), range > 0 && page < page_count; nth++)
        for (uint32_t id = page * PAGE_SLOTS; id < (page + 1) * PAGE_SLOTS; id++)
            if (has_identity(presenter, id, sighting->identity))
                return live_body(presenter, id);
    return NULL;
}

void presenter_after_correction(Presenter* presenter)
{
    FOR_EACH (before, presenter->before) {
        const BodyCache* body = find_again(presenter, before);
        Placement now;
        if (!body || body->built.teleports != before->teleports
            || !place(presenter, body, &presenter->roles->predicted, &now))
            continue;
        if (body->id >= presenter->offsets.count)
            ARRAY_RESIZE(presenter->offsets, body->id + 1);
        Placement offset = { vec_sub(before->placement.position, now.position),
            angle_wrap(before->placement.angle - now.angle) };
        presenter->offsets.items[body->id] = (Sighting) { .body = handle_of_body(body), .placement = offset };
        id_set_put(&presenter->smoothed, body->id, vec_length(offset.position) < SNAP_DISTANCE);
    }
    id_set_clear(&presenter->was_predicted);
    id_set_add_all(&presenter->was_predicted, &presenter->roles->predicted);
}

void presenter_fade(Presenter* presenter, float seconds)
{
    float kept = exp2f(-seconds / HALF_LIFE_SECONDS);
    FOR_EACH_ID (id, &presenter->smoothed) {
        Placement* offset = &presenter->offsets.items[id].placement;
        *offset = (Placement) { vec_scale(offset->position, kept), offset->angle * kept };
        if (vec_length_squared(offset->position) + square(offset->angle) < 1e-9f)
            id_set_remove(&presenter->smoothed, id);
    }
}

/* ---- Listing ---- */

static void add_pose(
    Presenter* presenter, rtk_body body, uint32_t tick, rtk_body_type type, Placement at, bool is_predicted)
{
    Persona persona = body_persona(presenter->roles->match, body, tick);
    at = with_offset(presenter, body, at);
    ARRAY_PUSH(presenter->poses) =
        (rtk_pose) { body, persona.entity, persona.identity, type, at.position, angle_wrap(at.angle), is_predicted };
}

/* An exact client's world has already lost it, but the time at which it is shown has not come to that yet. */
static void add_if_lingering(Presenter* presenter, uint32_t id, const Body* then, uint32_t tick)
{
    rtk_body body = { id, then->generation };
    Pose pose;
    if (generation_is_live(body.generation) && !rtk_body_exists(world_of(presenter), body)
        && !is_shown_predicted(presenter, body, &presenter->roles->predicted)
        && interpolated_pose(presenter, body, &pose))
        add_pose(presenter, body, tick, (rtk_body_type)then->type, placement_of(pose), false);
}

void presenter_list(Presenter* presenter)
{
    const Roles* roles = presenter->roles;
    const Table* bodies = &world_of(presenter)->tables[BODIES];
    uint32_t tick = (uint32_t)ring_time(presenter);
    presenter->poses.count = 0;
    for (uint32_t page = 0; page < bodies->pages.count; page++) {
        const Chunk* then = page_at(table_page(bodies, roles->view ? NO_ID : page), tick);
        for (uint32_t slot = 0; slot < MAX(table_page(bodies, page)->count, then->count); slot++) {
            const BodyCache* body = live_body(presenter, page * PAGE_SLOTS + slot);
            Placement at;
            if (slot < then->count)
                add_if_lingering(presenter, page * PAGE_SLOTS + slot, (const Body*)then->records + slot, tick);
            if (body && place(presenter, body, &roles->predicted, &at))
                add_pose(presenter, handle_of_body(body), PRESENT, true_body_type(roles, body->id), at,
                    is_shown_predicted(presenter, handle_of_body(body), &roles->predicted));
        }
    }
}

static uint32_t lingering_shapes(const Presenter* presenter, rtk_body body, rtk_shape_desc* shapes, uint32_t capacity)
{
    const Table* tables = world_of(presenter)->tables;
    uint32_t tick = (uint32_t)ring_time(presenter), count = 0;
    for (uint32_t page = 0; page < tables[SHAPES].pages.count; page++) {
        const Chunk* then = page_at(table_page(&tables[SHAPES], page), tick);
        const Shape* records = (const Shape*)then->records;
        const rtk_vec2* points = (const rtk_vec2*)page_at(table_page(&tables[POINTS], page), tick)->records;
        for (uint32_t slot = 0; slot < then->count; points += records[slot++].point_count) {
            if (!generation_is_live(records[slot].generation) || !RTK_SAME(records[slot].body, body))
                continue;
            ShapeOptions options;
            table_read_at(&tables[SHAPE_OPTIONS], page * PAGE_SLOTS + slot, tick, &options);
            if (count++ < capacity)
                shapes[count - 1] = shape_desc_of(&records[slot], points, &options);
        }
    }
    return count;
}

uint32_t presenter_shapes(const Presenter* presenter, rtk_body body, rtk_shape_desc* shapes, uint32_t capacity)
{
    rtk_world* world = presenter->roles->match->world;
    if (!rtk_body_exists(world, body))
        return presenter->roles->view ? 0 : lingering_shapes(presenter, body, shapes, capacity);
    uint32_t count = 0;
    for (rtk_shape shape = { 0 }; shape = rtk_shape_next(world, body, shape), !RTK_IS_NULL(shape); count++)
        if (count < capacity)
            shapes[count] = rtk_shape_describe(world, shape);
    return count;
}

bool presenter_server_pose(const Presenter* presenter, rtk_body body, uint32_t confirmed_tick, Pose* pose)
{
    const View* view = presenter->roles->view;
    if (!generation_is_live(body.generation))
        return false;
    return view ? RTK_SAME(view_body(view, body.id), body) && view_pose_at(view, body, view->tick, pose)
                : pose_in_ring(world_of(presenter), body, confirmed_tick, 0, pose);
}

void presenter_list_predicted(const Presenter* presenter, Viewpoint* viewpoint)
{
    const Roles* roles = presenter->roles;
    const IdSet* rewinding = &world_of(presenter)->rewinding_bodies;
    uint32_t count = 0;
    FOR_EACH (id, roles->queue)
        if (count < RTK_MAX_CURRENT_BODIES && id_set_has(rewinding, *id))
            viewpoint->predicted[count++] = *id + 1;
    FOR_EACH_ID (id, &roles->predicted)
        if (count < RTK_MAX_CURRENT_BODIES && id_set_has(rewinding, id) && !id_set_has(&roles->reached, id))
            viewpoint->predicted[count++] = id + 1;
}

void presenter_free(Presenter* presenter)
{
    id_set_free(&presenter->was_predicted);
    id_set_free(&presenter->smoothed);
    ARRAY_FREE(presenter->offsets);
    ARRAY_FREE(presenter->before);
    ARRAY_FREE(presenter->poses);
}
