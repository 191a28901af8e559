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
    const rtk_world* world;
    uint32_t limit;
    Bounds reach;
} Search;

static rtk_body local_body(const Roles* roles, uint32_t id)
{
    uint32_t generation = table_generation(&roles->match->world->tables[BODIES], id);
    return generation_is_live(generation) ? (rtk_body) { id, generation } : (rtk_body) { 0 };
}

rtk_body_type true_body_type(const Roles* roles, uint32_t id)
{
    if (roles->view && !RTK_IS_NULL(view_body(roles->view, id)))
        return view_body_type(roles->view, id);
    return RTK_IS_NULL(local_body(roles, id)) ? RTK_STATIC
                                              : (rtk_body_type)body_cache(roles->match->world, id)->built.type;
}

static rtk_body true_player_body(const Roles* roles, rtk_player player)
{
    if (roles->view)
        return view_player_body(roles->view, player);
    return player_header(roles->match, player) ? rtk_player_body(roles->match, player) : (rtk_body) { 0 };
}

static void reach_body(const Search* search, uint32_t id)
{
    Roles* roles = search->roles;
    if (id_set_has(&roles->reached, id) || true_body_type(roles, id) == RTK_STATIC)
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

/* Other players' bodies, and whatever else the game wants interpolated. */
static void find_others(Roles* roles)
{
    id_set_clear(&roles->others);
    for (rtk_player other = 0; other < roles->match->rules->max_players; other++)
        if (other != roles->player && !RTK_IS_NULL(true_player_body(roles, other)))
            id_set_add(&roles->others, true_player_body(roles, other).id);
    roles->chosen.count = 0;
    const Table* showings = &roles->match->world->tables[SHOWINGS];
    for (uint32_t page = 0; page < showings->pages.count; page++)
        for (uint32_t id = page * PAGE_SLOTS; id < page * PAGE_SLOTS + showings->pages.items[page].count; id++) {
            rtk_showing showing = body_showing(roles->match, local_body(roles, id));
            if (showing != RTK_SHOW_BY_REACH)
                id_set_put(&roles->others, id, showing == RTK_SHOW_INTERPOLATED);
            if (showing == RTK_SHOW_PREDICTED)
                ARRAY_PUSH(roles->chosen) = id;
        }
}

static void reach_own_bodies(Search* search)
{
    const Roles* roles = search->roles;
    const Table* local = &search->world->tables[BODIES];
    if (!RTK_IS_NULL(true_player_body(roles, roles->player)))
        reach_body(search, true_player_body(roles, roles->player).id);
    uint32_t page_count = MAX(local->pages.count, roles->view ? roles->view->tracks.streams[BODY_STREAM].count : 0);
    for (uint32_t nth = 0, page = 0; page = range_page(range_of_player(roles->player), nth), page < page_count; nth++) {
        bool is_used =
            table_page(local, page)->count > 0 || (roles->view && tracks_page(&roles->view->tracks, BODY_STREAM, page));
        for (uint32_t id = page * PAGE_SLOTS; is_used && id < (page + 1) * PAGE_SLOTS; id++)
            reach_body(search, id);
    }
    FOR_EACH (id, roles->chosen)
        reach_body(search, *id);
}

/* A body stays predicted for a while after it was last reached, so that it does not flicker between the two. */
static void settle_roles(Roles* roles, uint32_t server_tick)
{
    id_set_clear(&roles->changed);
    FOR_EACH (id, roles->queue) {
        if (*id >= roles->predicted_until.count)
            ARRAY_RESIZE(roles->predicted_until, *id + 1);
        roles->predicted_until.items[*id] = server_tick + roles->match->world->settings->tick_rate / 2;
        if (!id_set_has(&roles->predicted, *id))
            id_set_add(&roles->changed, *id);
        id_set_add(&roles->predicted, *id);
    }
    FOR_EACH_ID (id, &roles->predicted)
        if (roles->predicted_until.items[id] < server_tick || id_set_has(&roles->others, id)
            || roles->player == RTK_NOBODY) {
            id_set_remove(&roles->predicted, id);
            id_set_add(&roles->changed, id);
        }
    id_set_add_differences(&roles->changed, &roles->near, &roles->was_near);
}

void roles_update(Roles* roles, rtk_player player, uint32_t server_tick)
{
    rtk_world* world = roles->match->world;
    float lead_seconds =
        (float)(world->settings->tick - MIN(world->settings->tick, server_tick)) * world_tick_seconds(world);
    roles->player = player;
    id_set_clear(&roles->was_near);
    id_set_add_all(&roles->was_near, &roles->near);
    id_set_clear(&roles->near);
    id_set_clear(&roles->reached);
    roles->queue.count = 0;
    proxies_refit(world);

    Search search = { .roles = roles, .world = world, .limit = UINT32_MAX };
    find_others(roles);
    if (player != RTK_NOBODY)
        reach_own_bodies(&search);
    uint32_t own_count = roles->queue.count;
    search.limit = own_count + MAX_LOOSE_BODIES;
    for (uint32_t i = 0; i < roles->queue.count; i++)
        if (!RTK_IS_NULL(local_body(roles, roles->queue.items[i])))
            search_around(&search, body_cache(world, roles->queue.items[i]), i < own_count ? REACH : TOUCHING_DISTANCE,
                lead_seconds);
    settle_roles(roles, server_tick);
}

void roles_free(Roles* roles)
{
    IdSet* sets[] = { &roles->predicted, &roles->near, &roles->changed, &roles->reached, &roles->was_near,
        &roles->others };
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        id_set_free(sets[i]);
    ARRAY_FREE(roles->predicted_until);
    ARRAY_FREE(roles->queue);
    ARRAY_FREE(roles->chosen);
}
