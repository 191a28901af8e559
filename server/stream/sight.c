#include "server/stream/sight.h"

#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"

void sight_free(Sight* sight)
{
    IdSet* sets[] = { &sight->bodies, &sight->turned, &sight->foreign, &sight->within, &sight->before };
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        id_set_free(sets[i]);
    ARRAY_FREE(sight->glimpses);
    ARRAY_FREE(sight->displaced);
    ARRAY_FREE(sight->queue);
}

static const rtk_game* game_of(const Sight* sight)
{
    return sight->publisher->match->rules->game;
}

static void move_eye(Sight* sight, rtk_player followed)
{
    rtk_match* match = sight->publisher->match;
    rtk_body body = player_header(match, followed) ? rtk_player_body(match, followed) : (rtk_body) { 0 };
    sight->has_eye = !RTK_IS_NULL(body) || (sight->has_eye && followed == sight->followed);
    sight->followed = followed;
    sight->own_body = RTK_IS_NULL(body) ? NO_ID : body.id;
    if (!RTK_IS_NULL(body))
        sight->eye = sight->publisher->spots.items[body.id];
}

static void reach(Sight* sight, uint32_t id)
{
    if (id_set_has(&sight->within, id) || id_set_has(&sight->publisher->level, id))
        return;
    id_set_add(&sight->within, id);
    ARRAY_PUSH(sight->queue) = id;
}

static void reach_if_within(void* context, uint32_t id)
{
    Sight* sight = context;
    const ShapeCache* shape = shape_cache(sight->publisher->match->world, id);
    Bounds bounds = outline_bounds(outline_of(shape), shape->motion->pose);
    rtk_vec2 eye = sight->eye.position, nearest = vec_min(vec_max(eye, bounds.lower), bounds.upper);
    if (vec_length_squared(vec_sub(nearest, eye)) <= square(game_of(sight)->sight_radius))
        reach(sight, shape->body->id);
}

/* Half a rope would fall where the whole one hangs, so joints are followed. */
static void find_within_radius(Sight* sight)
{
    rtk_world* world = sight->publisher->match->world;
    id_set_clear(&sight->within);
    sight->queue.count = 0;
    proxies_refit(world);
    for (Tree tree = STATIC_TREE; sight->has_eye && tree <= SENSOR_TREE; tree++)
        glue_query(world->glue, tree, bounds_around(sight->eye.position, game_of(sight)->sight_radius), reach_if_within,
            sight);
    FOR_EACH_ID (id, &sight->publisher->unindexed) {
        rtk_vec2 offset = vec_sub(sight->publisher->spots.items[id].position, sight->eye.position);
        if (sight->has_eye && vec_length_squared(offset) <= square(game_of(sight)->sight_radius))
            reach(sight, id);
    }
    for (uint32_t i = 0; i < sight->queue.count; i++)
        FOR_EACH (joint, body_cache(world, sight->queue.items[i])->joints) {
            reach(sight, joint_cache(world, *joint)->a->id);
            reach(sight, joint_cache(world, *joint)->b->id);
        }
}

/* A player's range also holds what the slot's earlier players left behind. */
static void add_if_own(Sight* sight, uint32_t id)
{
    rtk_match* match = sight->publisher->match;
    rtk_entity entity = rtk_body_entity(match, handle_of_body(body_cache(match->world, id)));
    bool is_own = RTK_IS_NULL(entity) || rtk_entity_owner(match, entity) == sight->player;
    id_set_add(is_own ? &sight->bodies : &sight->foreign, id);
}

static void add_own_bodies(Sight* sight)
{
    const IdSet* all = &sight->publisher->bodies;
    if (sight->player == RTK_NOBODY)
        return;
    for (uint32_t nth = 0, page = 0; page = range_page(range_of_player(sight->player), nth), page < all->mask_count;
         nth++)
        FOR_EACH_BIT (slot, id_set_page(all, page))
            add_if_own(sight, page * PAGE_SLOTS + (uint32_t)slot);
    if (sight->own_body != NO_ID)
        id_set_add(&sight->bodies, sight->own_body);
}

static void find_bodies(Sight* sight)
{
    rtk_match* match = sight->publisher->match;
    const rtk_game* game = game_of(sight);
    bool has_radius = game->sight_radius > 0 && sight->followed != RTK_NOBODY;
    id_set_clear(&sight->bodies);
    id_set_add_all(&sight->bodies, &sight->publisher->level);
    if (sight->player == NOT_YET_PLAYING)
        return;
    add_own_bodies(sight);
    if (has_radius)
        find_within_radius(sight);
    FOR_EACH_ID (id, has_radius ? &sight->within : &sight->publisher->bodies) {
        rtk_body body = handle_of_body(body_cache(match->world, id));
        if (id_set_has(&sight->bodies, id) || !game->sees
            || game->sees(match, sight->player, body, rtk_body_entity(match, body)))
            id_set_add(&sight->bodies, id);
    }
}

static void note_glimpse(Sight* sight, uint32_t id)
{
    if (id >= sight->glimpses.count)
        ARRAY_RESIZE(sight->glimpses, id + 1);
    Glimpse* glimpse = &sight->glimpses.items[id];
    if (id_set_has(&sight->before, id))
        glimpse->tick = sight->publisher->tick;
    rtk_body body = { id, table_generation(&sight->publisher->match->world->tables[BODIES], id) };
    if (!id_set_has(&sight->bodies, id) || RTK_SAME(glimpse->body, body))
        return;
    if (!RTK_IS_NULL(glimpse->body))
        ARRAY_PUSH(sight->displaced) = *glimpse;
    glimpse->body = body;
}

/* An event waits up to a second to be final, and then for the next sending. */
static void forget_displaced(Sight* sight)
{
    uint32_t kept = 0;
    FOR_EACH (glimpse, sight->displaced)
        if (sight->publisher->tick - glimpse->tick <= 2 * sight->publisher->tracks.tick_rate)
            sight->displaced.items[kept++] = *glimpse;
    sight->displaced.count = kept;
}

void sight_update(Sight* sight, rtk_player player, rtk_player followed)
{
    sight->player = player;
    move_eye(sight, followed);
    if (!game_hides(game_of(sight)))
        return;
    IdSet before = sight->bodies;
    sight->bodies = sight->before;
    sight->before = before;
    find_bodies(sight);
    id_set_clear(&sight->turned);
    id_set_add_differences(&sight->turned, &before, &sight->bodies);
    forget_displaced(sight);
    FOR_EACH_ID (id, &sight->turned)
        note_glimpse(sight, id);
    FOR_EACH_ID (id, &sight->publisher->news[BODY_STREAM])
        if (id_set_has(&sight->bodies, id))
            note_glimpse(sight, id);
}

bool sight_allows(const Sight* sight, Unit unit)
{
    rtk_match* match = sight->publisher->match;
    const Stream* stream = &sight->publisher->tracks.schema->streams.items[unit.stream];
    const ObjectHeader* header = table_read(&match->world->tables[stream->table], unit.id);
    const rtk_game* game = game_of(sight);
    bool is_owned = stream->table >= PLAYERS && match->world->tables[stream->table].desc.kind == TABLE_OBJECTS
        && header->owner != 0 && header->owner == sight->player + 1;
    if (stream->audience == FOR_OWNER && !is_owned)
        return false;
    if (!game_hides(game))
        return true;
    uint32_t bodies[2], count = unit_bodies(sight->publisher, unit, bodies);
    /* That a hidden thing is gone is a secret too. But a client predicts ids from the generations in its own range. */
    if (count == NO_ID)
        return is_made_by(unit.id, sight->player);
    if (count > 0)
        return id_set_has(&sight->bodies, bodies[0]) && id_set_has(&sight->bodies, bodies[count - 1]);
    if (stream->table < FIRST_KIND || !game->sees || (is_owned && is_made_by(unit.id, sight->player)))
        return true;
    return sight->player != NOT_YET_PLAYING
        && game->sees(match, sight->player, (rtk_body) { 0 },
            (rtk_entity) { (stream->table - FIRST_KIND) * MAX_IDS + unit.id, header->generation });
}

bool sight_saw(const Sight* sight, rtk_body body, uint32_t tick)
{
    if (!game_hides(game_of(sight)) || (is_made_by(body.id, sight->player) && !id_set_has(&sight->foreign, body.id)))
        return true;
    const Glimpse* glimpse = body.id < sight->glimpses.count ? &sight->glimpses.items[body.id] : NULL;
    if (glimpse && RTK_SAME(glimpse->body, body))
        return id_set_has(&sight->bodies, body.id) || glimpse->tick >= tick;
    FOR_EACH (earlier, sight->displaced)
        if (RTK_SAME(earlier->body, body))
            return earlier->tick >= tick;
    return false;
}
