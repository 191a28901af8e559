#include "client/present.h"

#include <math.h>

#define HALF_LIFE_SECONDS 0.075f
#define SNAP_DISTANCE 6.0f /* sliding further than this would look worse than a jump */

/* Of a view, to where the interpolated time is. */
enum { USUAL_VERSIONS_BACK = 5 };

static const rtk_world* world_of(const Presenter* presenter)
{
    return presenter->roles->match->world;
}

static Placement placement_of(Pose pose)
{
    return (Placement) { pose.position, rotation_angle(pose.rotation) };
}

/* A page of bodies at a time between two ticks of the ring. */
typedef struct {
    const Chunk *bodies[2], *motions[2];
    float fraction;
} PageBetween;

static PageBetween page_between(const rtk_world* world, uint32_t page, uint32_t tick, float fraction)
{
    const Page *bodies = table_page(&world->tables[BODIES], page), *motions = table_page(&world->tables[MOTIONS], page);
    return (PageBetween) { { page_at(bodies, tick), page_at(bodies, tick + 1) },
        { page_at(motions, tick), page_at(motions, tick + 1) }, fraction };
}

/* NULL if it was not there. */
static const Body* body_in_chunk(const Chunk* chunk, rtk_body body)
{
    const Body* record =
        body.id % PAGE_SLOTS < chunk->count ? (const Body*)chunk->records + body.id % PAGE_SLOTS : NULL;
    return record && record->generation == body.generation ? record : NULL;
}

/* Returns false if the body was not there yet. */
static bool place_in_page(const PageBetween* page, rtk_body body, Placement* placement)
{
    const Body *from = body_in_chunk(page->bodies[0], body), *to = body_in_chunk(page->bodies[1], body);
    if (!from)
        return false;
    const Pose* start = &((const Motion*)page->motions[0]->records)[body.id % PAGE_SLOTS].pose;
    const Pose* end = to && to->teleports == from->teleports
        ? &((const Motion*)page->motions[1]->records)[body.id % PAGE_SLOTS].pose
        : start;
    *placement = placement_of(*start);
    if (!same_bytes(start, end))
        *placement = placement_between(*placement, placement_of(*end), page->fraction);
    return true;
}

static Placement predicted_placement(const Presenter* presenter, const BodyCache* body)
{
    const rtk_world* world = world_of(presenter);
    uint32_t tick = world->settings->tick;
    double fraction = presenter->predicted_ticks - tick;
    Placement placement;
    if (body->built.type != RTK_STATIC && fraction < 1 && tick > ring_oldest_tick(&world->ring)) {
        PageBetween page = page_between(world, body->id / PAGE_SLOTS, tick - 1, (float)MAX(fraction, 0));
        if (place_in_page(&page, handle_of_body(body), &placement))
            return placement;
    }
    return placement_of(body->motion->pose);
}

/* An exact client's ring starts again when it is sent a snapshot. */
static double ring_time(const Presenter* presenter)
{
    return MAX(presenter->interpolated_ticks, ring_oldest_tick(&world_of(presenter)->ring));
}

/* At the interpolated time. It is empty for a thin client, which has that in its view. */
static PageBetween shown_page(const Presenter* presenter, uint32_t page)
{
    double ticks = ring_time(presenter);
    return page_between(
        world_of(presenter), presenter->roles->view ? NO_ID : page, (uint32_t)ticks, (float)(ticks - floor(ticks)));
}

/* What the client spawned itself is predicted before its role has been settled, or the server has spoken of it. */
static bool is_shown_predicted(const Presenter* presenter, rtk_body body, const IdSet* predicted)
{
    const Roles* roles = presenter->roles;
    return id_set_has(predicted, body.id) || (roles->view && !RTK_SAME(view_body(roles->view, body.id), body))
        || (is_made_by(body.id, roles->player) && body_showing(roles->match, body) != RTK_SHOW_INTERPOLATED
            && !id_set_has(&roles->others, body.id));
}

/* Without its offset. Returns false if it is not to be drawn yet. */
static bool place(const Presenter* presenter, const BodyCache* body, bool is_predicted, const PageBetween* shown,
    Placement* placement)
{
    const View* view = presenter->roles->view;
    if (!is_predicted && body->built.type != RTK_STATIC)
        return view ? view_placement_at(view, handle_of_body(body), presenter->interpolated_ticks, placement)
                    : place_in_page(shown, handle_of_body(body), placement);
    *placement = predicted_placement(presenter, body);
    return true;
}

static bool place_alone(const Presenter* presenter, const BodyCache* body, const IdSet* predicted, Placement* placement)
{
    PageBetween shown = shown_page(presenter, body->id / PAGE_SLOTS);
    return place(presenter, body, is_shown_predicted(presenter, handle_of_body(body), predicted), &shown, placement);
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
    if (body && place_alone(presenter, body, &presenter->was_predicted, &at)) {
        Sighting sighting = sighting_of(presenter, body);
        sighting.placement = with_offset(presenter, sighting.body, at);
        ARRAY_PUSH(presenter->before) = sighting;
    }
    id_set_remove(&presenter->smoothed, id);
}

void presenter_before_correction(Presenter* presenter)
{
    stirring_take_note(&presenter->stirring, presenter->roles);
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
            || !place_alone(presenter, body, &presenter->roles->predicted, &now))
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
    if (!RTK_IS_NULL(persona.entity))
        stirring_note_entity(&presenter->stirring, persona.entity, body);
    ARRAY_PUSH(presenter->list.fresh) =
        (rtk_pose) { body, persona.entity, persona.identity, type, at.position, angle_wrap(at.angle), is_predicted };
}

/* An exact client's world has already lost it, but the time at which it is shown has not come to that yet. */
static void add_if_lingering(Presenter* presenter, uint32_t id, const PageBetween* shown)
{
    const Body* then = (const Body*)shown->bodies[0]->records + id % PAGE_SLOTS;
    rtk_body body = { id, then->generation };
    Placement at;
    if (generation_is_live(body.generation) && !table_holds(&world_of(presenter)->tables[BODIES], id, body.generation)
        && !is_shown_predicted(presenter, body, &presenter->roles->predicted) && place_in_page(shown, body, &at))
        add_pose(presenter, body, (uint32_t)ring_time(presenter), (rtk_body_type)then->type, at, false);
}

static void list_page(Presenter* presenter, uint32_t page)
{
    const Roles* roles = presenter->roles;
    const PageBetween shown = shown_page(presenter, page);
    if (roles->view) {
        tracks_prefetch(&roles->view->tracks, BODY_STREAM, page, UINT32_MAX, 1);
        tracks_prefetch(&roles->view->tracks, MOTION_STREAM, page, UINT32_MAX, USUAL_VERSIONS_BACK);
    }
    uint32_t count = MAX(table_page(&world_of(presenter)->tables[BODIES], page)->count, shown.bodies[0]->count);
    for (uint32_t id = page * PAGE_SLOTS; id < page * PAGE_SLOTS + count; id++) {
        if (id % PAGE_SLOTS < shown.bodies[0]->count)
            add_if_lingering(presenter, id, &shown);
        const BodyCache* body = live_body(presenter, id);
        bool is_predicted = body && is_shown_predicted(presenter, handle_of_body(body), &roles->predicted);
        Placement at;
        if (body && place(presenter, body, is_predicted, &shown, &at))
            add_pose(presenter, handle_of_body(body), PRESENT, true_body_type(roles, id), at, is_predicted);
    }
    pose_list_end_page(&presenter->list, page);
}

void presenter_doubt_all(Presenter* presenter)
{
    stirring_add_all(&presenter->stirring, presenter->roles);
}

/* Their poses go by roles and offsets too. */
static void add_predicted_pages(Presenter* presenter)
{
    const Roles* roles = presenter->roles;
    IdSet* pages = &presenter->stirring.pages;
    FOR_EACH_PAGE (page, &roles->predicted)
        id_set_add(pages, page);
    FOR_EACH_PAGE (page, &presenter->smoothed)
        id_set_add(pages, page);
    uint32_t page_count = roles->player == RTK_NOBODY ? 0 : world_of(presenter)->tables[BODIES].pages.count;
    for (uint32_t nth = 0, page = 0; page = range_page(range_of_player(roles->player), nth), page < page_count; nth++)
        id_set_add(pages, page);
}

void presenter_list(Presenter* presenter)
{
    const Roles* roles = presenter->roles;
    IdSet* pages = &presenter->stirring.pages;
    if (presenter->listed_ticks == 0 || presenter->interpolated_ticks < presenter->listed_ticks
        || roles->player != presenter->listed_player)
        presenter_doubt_all(presenter);
    presenter->listed_ticks = presenter->interpolated_ticks;
    presenter->listed_player = roles->player;
    stirring_take_note(&presenter->stirring, roles);
    add_predicted_pages(presenter);
    FOR_EACH_ID (page, pages) {
        list_page(presenter, page);
        if (!(id_set_page(&roles->predicted, page) | id_set_page(&presenter->smoothed, page))
            && page_is_at_rest(roles, page, (uint32_t)presenter->interpolated_ticks))
            id_set_remove(pages, page);
    }
    pose_list_commit(&presenter->list);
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

bool presenter_server_pose(const Presenter* presenter, rtk_body body, uint32_t confirmed_tick, Placement* placement)
{
    const View* view = presenter->roles->view;
    if (!generation_is_live(body.generation))
        return false;
    if (view)
        return RTK_SAME(view_body(view, body.id), body) && view_placement_at(view, body, view->tick, placement);
    PageBetween page = page_between(world_of(presenter), body.id / PAGE_SLOTS, confirmed_tick, 0);
    return place_in_page(&page, body, placement);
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
    pose_list_free(&presenter->list);
    stirring_free(&presenter->stirring);
}
