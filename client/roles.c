#include "client/roles.h"

#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"

#define REACH 1.5f
#define MAX_TRAVEL 10.0f
#define TOUCHING_DISTANCE 0.15f
#define NEAR_DISTANCE 1.0f

/* It bounds the cost of a replay in a large heap. */
enum { MAX_LOOSE_BODIES = 96 };

typedef struct {
    Roles* roles;
    const View* view;
    const rtk_world* world;
    uint32_t limit;
    Bounds reach;
} Search;

static void reach_body(const Search* search, uint32_t id)
{
    Roles* roles = search->roles;
    if (id_set_has(&roles->reached, id) || view_body_type(search->view, id) == RTK_STATIC)
        return;
    if (id_set_has(&roles->others, id) || roles->queue.count >= search->limit) {
        id_set_add(&roles->near, id);
        return;
    }
    id_set_add(&roles->reached, id);
    ARRAY_PUSH(roles->queue) = id;
}

static void consider_shape(void* context, uint32_t id)
{
    const Search* search = context;
    const ShapeCache* shape = shape_cache(search->world, id);
    if (id_set_has(&search->roles->reached, shape->body->id))
        return;
    if (bounds_overlap(search->reach, outline_bounds(outline_of(shape), shape->motion->pose)))
        reach_body(search, shape->body->id);
    else
        id_set_add(&search->roles->near, shape->body->id);
}

static void search_around(Search* search, const BodyCache* body, float reach, float lead_seconds)
{
    /* Both ways: the body is at the predicted tick, and what it may meet is at the server's. */
    rtk_vec2 travel = vec_clamp(vec_scale(body->motion->velocity, lead_seconds), MAX_TRAVEL);
    Bounds here = bounds_around(to_world(body->motion->pose, body->built.mass.center), 0);
    FOR_EACH (shape, body->shapes)
        here = bounds_union(here, outline_bounds(outline_of(shape_cache(search->world, *shape)), body->motion->pose));
    rtk_vec2 margin = vec_add(vec_max(travel, vec_scale(travel, -1)), vec(reach, reach));
    search->reach = (Bounds) { vec_sub(here.lower, margin), vec_add(here.upper, margin) };
    visit_shapes_within(search->world, MOVING_TREE, bounds_pad(search->reach, NEAR_DISTANCE), consider_shape, search);
    FOR_EACH (joint, body->joints) {
        reach_body(search, joint_cache(search->world, *joint)->a->id);
        reach_body(search, joint_cache(search->world, *joint)->b->id);
    }
}

static void reach_own_bodies(Search* search, rtk_player player)
{
    id_set_clear(&search->roles->others);
    for (rtk_player other = 0; other < search->view->schema->rules->max_players; other++) {
        rtk_body body = view_player_body(search->view, other);
        if (!RTK_IS_NULL(body) && other != player)
            id_set_add(&search->roles->others, body.id);
        else if (!RTK_IS_NULL(body))
            reach_body(search, body.id);
    }
    const TrackPages* known = &search->view->tracks.streams[BODY_STREAM];
    for (uint32_t nth = 0, page = range_page(range_of_player(player), 0); page < known->count;
         page = range_page(range_of_player(player), ++nth))
        for (uint32_t id = page * PAGE_SLOTS; known->items[page] && id < (page + 1) * PAGE_SLOTS; id++)
            if (!RTK_IS_NULL(view_body(search->view, id)))
                reach_body(search, id);
}

/* A body stays predicted for a while after it was last reached, so that it does not flicker between the two. */
static void settle_roles(Roles* roles, const View* view)
{
    id_set_clear(&roles->changed);
    FOR_EACH (id, roles->queue) {
        if (*id >= roles->predicted_until.count)
            ARRAY_RESIZE(roles->predicted_until, *id + 1);
        roles->predicted_until.items[*id] = view->tick + view->tracks.tick_rate / 2;
        if (!id_set_has(&roles->predicted, *id))
            id_set_add(&roles->changed, *id);
        id_set_add(&roles->predicted, *id);
    }
    FOR_EACH_ID (id, &roles->predicted)
        if (roles->predicted_until.items[id] < view->tick || id_set_has(&roles->others, id)) {
            id_set_remove(&roles->predicted, id);
            id_set_add(&roles->changed, id);
        }
    FOR_EACH_PAGE (page, &roles->near)
        id_set_add_mask(&roles->changed, page, id_set_page(&roles->near, page) & ~id_set_page(&roles->was_near, page));
    FOR_EACH_PAGE (page, &roles->was_near)
        id_set_add_mask(&roles->changed, page, id_set_page(&roles->was_near, page) & ~id_set_page(&roles->near, page));
}

void roles_update(Roles* roles, const View* view, rtk_world* world, rtk_player player, float lead_seconds)
{
    id_set_clear(&roles->was_near);
    id_set_add_all(&roles->was_near, &roles->near);
    id_set_clear(&roles->near);
    id_set_clear(&roles->reached);
    roles->queue.count = 0;
    proxies_refit(world);

    Search search = { .roles = roles, .view = view, .world = world, .limit = UINT32_MAX };
    reach_own_bodies(&search, player);
    uint32_t own_count = roles->queue.count;
    search.limit = own_count + MAX_LOOSE_BODIES;
    for (uint32_t i = 0; i < roles->queue.count; i++)
        if (rtk_body_exists(world, view_body(view, roles->queue.items[i])))
            search_around(&search, body_cache(world, roles->queue.items[i]), i < own_count ? REACH : TOUCHING_DISTANCE,
                lead_seconds);
    settle_roles(roles, view);
}

void roles_free(Roles* roles)
{
    IdSet* sets[] = { &roles->predicted, &roles->near, &roles->changed, &roles->reached, &roles->was_near,
        &roles->others };
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        id_set_free(sets[i]);
    ARRAY_FREE(roles->predicted_until);
    ARRAY_FREE(roles->queue);
}
