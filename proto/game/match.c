#include "proto/game/match.h"

/* Each callback draws from a sequence of its own, so that a client that skips the others draws the same numbers. */
typedef enum { IN_SETUP, IN_LEAVE, IN_JOIN, IN_BEFORE_STEP, IN_AFTER_STEP, IN_CONTROL, IN_UPDATE } Callback;

static void enter(rtk_match* match, Callback callback, uint32_t subject, uint32_t range)
{
    static const MatchHeader unseeded;
    const MatchHeader* header = table_find(&match->world->tables[MATCH], 0);
    header = header ? header : &unseeded;
    uint64_t seed = callback >= IN_CONTROL ? header->shared_seed : header->secret_seed;
    match->random =
        random_stream(seed, (uint64_t)match->world->settings->tick << 32 | (uint64_t)callback << 28 | subject);
    match->world->range = range;
}

static bool ask_game_about_contact(void* context, rtk_world* world, rtk_contact* contact)
{
    (void)world;
    rtk_match* match = context;
    return match->rules->game->contact(match, contact);
}

rtk_match* match_create(const Rules* rules, const rtk_world_desc* desc, rtk_error* error)
{
    rtk_world* world =
        world_create(desc, rules->tables + WORLD_TABLE_COUNT, rules->table_count - WORLD_TABLE_COUNT, error);
    if (!world)
        return NULL;
    rtk_match* match = NEW(rtk_match);
    rtk_world_set_contact_hook(world, rules->game->contact ? ask_game_about_contact : NULL, match);
    world->is_in_match = true;
    match->rules = rules;
    match->world = world;
    return match;
}

void match_destroy(rtk_match* match)
{
    if (!match)
        return;
    match->world->is_in_match = false;
    rtk_world_destroy(match->world);
    ARRAY_FREE(match->to_update);
    ARRAY_FREE(match->destroyed);
    memory_free(match);
}

static uint64_t save(rtk_match* match)
{
    match_sweep_destroyed(match);
    return world_save(match->world);
}

static void run_for_match(rtk_match* match, Callback callback, void (*function)(rtk_match*))
{
    enter(match, callback, 0, 0);
    if (function)
        function(match);
}

void match_begin(rtk_match* match, uint64_t secret_seed, uint64_t shared_seed)
{
    STANDARD_FLOAT_MODE;
    *(MatchHeader*)table_edit(&match->world->tables[MATCH], 0) = (MatchHeader) { secret_seed, shared_seed };
    run_for_match(match, IN_SETUP, match->rules->game->setup);
    save(match);
}

static bool is_present(const rtk_match* match, rtk_player player)
{
    return generation_is_live(table_generation(&match->world->tables[PLAYERS], player));
}

static void leave(rtk_match* match, rtk_player player)
{
    enter(match, IN_LEAVE, player, range_of_player(player));
    if (match->rules->game->leave)
        match->rules->game->leave(match, player);
    rtk_body body = rtk_player_body(match, player);
    rtk_entity entity = rtk_body_entity(match, body);
    if (!RTK_IS_NULL(entity))
        rtk_entity_destroy(match, entity);
    else if (!RTK_IS_NULL(body))
        rtk_body_destroy(match->world, body);
    Table* players = &match->world->tables[PLAYERS];
    table_release(players, player, table_generation(players, player) + 1);
}

static void join(rtk_match* match, rtk_player player)
{
    ((ObjectHeader*)table_edit(&match->world->tables[PLAYERS], player))->generation++;
    enter(match, IN_JOIN, player, range_of_player(player));
    if (match->rules->game->join)
        match->rules->game->join(match, player);
}

static void control(rtk_match* match, rtk_player player, const void* input)
{
    enter(match, IN_CONTROL, player, range_of_player(player));
    if (match->rules->game->control)
        match->rules->game->control(match, player, input);
}

bool entity_is_predicted(uint32_t slot, const ObjectHeader* entity, rtk_player player, const IdSet* predicted_bodies)
{
    return range_of_id(slot) == range_of_player(player)
        || (!RTK_IS_NULL(entity->body) && id_set_has(predicted_bodies, entity->body.id));
}

/* With no `predicted_bodies`, all of them. The list is made first, so that what an update spawns cannot spawn in turn
 * without end. */
static void update_entities(rtk_match* match, rtk_player player, const IdSet* predicted_bodies)
{
    const rtk_game* game = match->rules->game;
    match->to_update.count = 0;
    for (uint32_t kind = 0; kind < game->kind_count; kind++) {
        const Table* table = &match->world->tables[FIRST_KIND + kind];
        if (game->kinds[kind].update)
            FOR_EACH_LIVE (slot, table)
                if (!predicted_bodies || entity_is_predicted(slot, table_find(table, slot), player, predicted_bodies))
                    ARRAY_PUSH(match->to_update) =
                        (rtk_entity) { kind * MAX_IDS + slot, table_generation(table, slot) };
    }
    FOR_EACH (entity, match->to_update) {
        if (!rtk_entity_exists(match, *entity))
            continue;
        enter(match, IN_UPDATE, entity->id, range_of_id(entity->id % MAX_IDS));
        game->kinds[rtk_entity_kind(*entity)].update(match, *entity, rtk_entity_data(match, *entity));
    }
}

uint64_t match_tick(rtk_match* match, const TickInput* input)
{
    STANDARD_FLOAT_MODE;
    FOR_EACH_BIT (player, input->left)
        if (is_present(match, (rtk_player)player))
            leave(match, (rtk_player)player);
    FOR_EACH_BIT (player, input->joined)
        if (!is_present(match, (rtk_player)player))
            join(match, (rtk_player)player);
    FOR_EACH_LIVE (player, &match->world->tables[PLAYERS])
        control(match, player, input->inputs + player * input_stride(match->rules));
    update_entities(match, RTK_NOBODY, NULL);
    run_for_match(match, IN_BEFORE_STEP, match->rules->game->before_step);
    world_step(match->world);
    run_for_match(match, IN_AFTER_STEP, match->rules->game->after_step);
    return save(match);
}

void match_predict_tick(rtk_match* match, rtk_player player, const Input* input, const IdSet* predicted_bodies)
{
    STANDARD_FLOAT_MODE;
    if (is_present(match, player))
        control(match, player, input);
    update_entities(match, player, predicted_bodies);
    world_step(match->world);
    save(match);
}

rtk_world* rtk_match_world(rtk_match* match)
{
    return match ? match->world : NULL;
}

float rtk_match_random(rtk_match* match, float low, float high)
{
    return match ? random_between(&match->random, low, high) : low;
}
