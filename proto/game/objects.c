/* The game's own records: the match's, the players' and the entities'. */
#include "proto/game/match.h"

static void* edit_data(rtk_match* match, uint32_t table, uint32_t id)
{
    return (ObjectHeader*)table_edit(&match->world->tables[table], id) + 1;
}

static const ObjectHeader* header_of(const rtk_match* match, uint32_t table, uint32_t id)
{
    return table_find(&match->world->tables[table], id);
}

static rtk_body body_if_alive(const rtk_match* match, const ObjectHeader* header)
{
    return rtk_body_exists(match->world, header->body) ? header->body : (rtk_body) { 0 };
}

static bool accepts_optional_body(rtk_match* match, rtk_body body)
{
    return RTK_IS_NULL(body) || body_from_handle(match->world, body);
}

/* With no layout there is no room for the data. NULL would crash the game before anyone had been told why. */
static void* blank_stand_in(rtk_match* match)
{
    return memset(match->stand_in, 0, sizeof match->stand_in);
}

static void* data_or_stand_in(rtk_match* match, const rtk_layout* layout, const char* member, const void* data)
{
    if (layout->size > 0)
        return (void*)data;
    error_set(world_failure(match->world), RTK_ERROR_STATE, "the rtk_game has no .%s", member);
    return blank_stand_in(match);
}

#define GAME_DATA(match, member, data) data_or_stand_in(match, &(match)->rules->game->member, #member, data)

void* rtk_match_data(rtk_match* match)
{
    PUBLIC_MATCH_CALL(match);
    return match ? GAME_DATA(match, match_data, (MatchHeader*)table_edit(&match->world->tables[MATCH], 0) + 1) : NULL;
}

const void* rtk_match_parameters(rtk_match* match)
{
    PUBLIC_MATCH_CALL(match);
    return match
        ? GAME_DATA(match, parameters, (const PlainHeader*)table_read(&match->world->tables[PARAMETERS], 0) + 1)
        : NULL;
}

void* rtk_match_result(rtk_match* match)
{
    PUBLIC_MATCH_CALL(match);
    if (!match)
        return NULL;
    void* result = (PlainHeader*)table_edit(&match->world->tables[RESULT], 0) + 1;
    if (match_is_past_its_end(match))
        result = memcpy(match->stand_in, result, match->rules->game->result.size);
    return GAME_DATA(match, result, result);
}

bool match_accepts_player(rtk_match* match, rtk_player player)
{
    return match
        && (player_header(match, player)
            || FAIL(world_failure(match->world), RTK_ERROR_HANDLE, "player %d is not in the match", (int)player));
}

bool rtk_player_exists(rtk_match* match, rtk_player player)
{
    return match && player_header(match, player);
}

rtk_player rtk_player_next(rtk_match* match, rtk_player previous)
{
    _Static_assert(RTK_NOBODY == NO_ID, "nobody comes after the last");
    return match ? table_next_live(&match->world->tables[PLAYERS], previous + 1) : RTK_NOBODY;
}

void* rtk_player_data(rtk_match* match, rtk_player player)
{
    PUBLIC_MATCH_CALL(match);
    if (match && player < match->rules->max_players && !player_header(match, player)) {
        match->has_asked_for_free_slot = true;
        return NULL;
    }
    return match_accepts_player(match, player) ? GAME_DATA(match, player_data, edit_data(match, PLAYERS, player))
                                               : NULL;
}

const char* rtk_player_account(rtk_match* match, rtk_player player)
{
    PUBLIC_MATCH_CALL(match);
    return match_accepts_player(match, player)
        ? ((const TicketHeader*)table_read(&match->world->tables[TICKETS], player))->account
        : "";
}

const void* rtk_player_ticket(rtk_match* match, rtk_player player)
{
    PUBLIC_MATCH_CALL(match);
    return match_accepts_player(match, player)
        ? GAME_DATA(match, ticket, (const TicketHeader*)table_read(&match->world->tables[TICKETS], player) + 1)
        : NULL;
}

rtk_body rtk_player_body(rtk_match* match, rtk_player player)
{
    PUBLIC_MATCH_CALL(match);
    return match_accepts_player(match, player) ? body_if_alive(match, header_of(match, PLAYERS, player))
                                               : (rtk_body) { 0 };
}

bool rtk_player_set_body(rtk_match* match, rtk_player player, rtk_body body)
{
    PUBLIC_MATCH_CALL(match);
    if (!match_accepts_player(match, player) || !accepts_optional_body(match, body))
        return false;
    ((ObjectHeader*)table_edit(&match->world->tables[PLAYERS], player))->body = body;
    return true;
}

rtk_player rtk_body_player(rtk_match* match, rtk_body body)
{
    if (match && !RTK_IS_NULL(body))
        FOR_EACH_LIVE (player, &match->world->tables[PLAYERS])
            if (RTK_SAME(header_of(match, PLAYERS, player)->body, body))
                return player;
    return RTK_NOBODY;
}

bool rtk_player_is_bot(rtk_match* match, rtk_player player)
{
    PUBLIC_MATCH_CALL(match);
    return match_accepts_player(match, player) && player_header(match, player)->is_bot;
}

bool rtk_player_is_away(rtk_match* match, rtk_player player)
{
    PUBLIC_MATCH_CALL(match);
    return match_accepts_player(match, player) && player_header(match, player)->is_away;
}

bool rtk_player_view(rtk_match* match, rtk_player player, rtk_past* past)
{
    PUBLIC_MATCH_CALL(match);
    if (!match_accepts_player(match, player) || !world_accepts_pointer(match->world, "the past", past))
        return false;
    *past = (rtk_past) { 0 };
    const Viewpoint* viewpoint = &match->viewpoints[player];
    uint64_t now = (uint64_t)match->input_tick * VIEW_STEPS_PER_TICK;
    if (!(match->viewers >> player & 1) || viewpoint->age > now)
        return false;
    past->tick = (uint32_t)((now - viewpoint->age) / VIEW_STEPS_PER_TICK);
    past->fraction = (float)((now - viewpoint->age) % VIEW_STEPS_PER_TICK) / VIEW_STEPS_PER_TICK;
    for (uint32_t i = 0; i < RTK_MAX_CURRENT_BODIES && viewpoint->predicted[i]; i++) {
        uint32_t id = viewpoint->predicted[i] - 1;
        past->current[i] = (rtk_body) { id, table_generation(&match->world->tables[BODIES], id) };
    }
    return rtk_world_remembers(match->world, past);
}

uint32_t rtk_entity_kind(rtk_entity entity)
{
    return entity.id / MAX_IDS;
}

static uint32_t table_of(rtk_entity entity)
{
    return FIRST_KIND + rtk_entity_kind(entity);
}

static uint32_t slot_of(rtk_entity entity)
{
    return entity.id % MAX_IDS;
}

static bool accepts_kind(rtk_match* match, uint32_t kind)
{
    return match
        && (kind < match->rules->game->kind_count
            || FAIL(world_failure(match->world), RTK_ERROR_ARGUMENT, "there is no kind %u: the game has %u", kind,
                match->rules->game->kind_count));
}

static bool accepts_entity(rtk_match* match, rtk_entity entity)
{
    return accepts_kind(match, rtk_entity_kind(entity))
        && world_holds(match->world, table_of(entity), slot_of(entity), entity.generation);
}

bool rtk_entity_exists(rtk_match* match, rtk_entity entity)
{
    return match && table_of(entity) < match->rules->table_count
        && table_holds(&match->world->tables[table_of(entity)], slot_of(entity), entity.generation);
}

static const void* record_at(const Table* table, uint32_t id, uint32_t tick)
{
    return tick == PRESENT ? table_find(table, id) : table_find_at(table, id, tick);
}

Persona body_persona(const rtk_match* match, rtk_body body, uint32_t tick)
{
    const Table* tables = match->world->tables;
    const rtk_entity* entity = RTK_IS_NULL(body) ? NULL : record_at(&tables[BODY_ENTITIES], body.id, tick);
    const ObjectHeader* header = entity && table_of(*entity) < match->rules->table_count
        ? record_at(&tables[table_of(*entity)], slot_of(*entity), tick)
        : NULL;
    /* The link outlasts a body that was destroyed by itself, and its id may have been used again. */
    if (header && generation_is_live(header->generation) && header->generation == entity->generation
        && RTK_SAME(header->body, body))
        return (Persona) { *entity, header->identity };
    return (Persona) { .identity = (uint64_t)body.generation << 32 | body.id };
}

rtk_entity rtk_body_entity(rtk_match* match, rtk_body body)
{
    return match ? body_persona(match, body, PRESENT).entity : (rtk_entity) { 0 };
}

rtk_entity rtk_entity_spawn(rtk_match* match, uint32_t kind, rtk_body body)
{
    PUBLIC_MATCH_CALL(match);
    if (!accepts_kind(match, kind) || !accepts_optional_body(match, body) || !world_may_change(match->world))
        return (rtk_entity) { 0 };
    /* On a mirror, that entity is left from a prediction whose body has been taken back, or came ahead of its body. */
    if (!RTK_IS_NULL(rtk_body_entity(match, body)) && !match->is_mirror) {
        error_set(world_failure(match->world), RTK_ERROR_STATE, "body %u belongs to an entity already", body.id);
        return (rtk_entity) { 0 };
    }
    uint32_t slot = world_new_id(match->world, FIRST_KIND + kind);
    if (slot == NO_ID)
        return (rtk_entity) { 0 };
    ObjectHeader* header = table_edit(&match->world->tables[FIRST_KIND + kind], slot);
    uint64_t birth = (uint64_t)match_tick_number(match) << 32 | match->running.spawn_count++;
    *header = (ObjectHeader) { .generation = header->generation + 1,
        .body = body,
        .owner = match->running.owner,
        .identity = scramble(match->running.actor + birth) };
    rtk_entity entity = { kind * MAX_IDS + slot, header->generation };
    if (!RTK_IS_NULL(body))
        *(rtk_entity*)table_edit(&match->world->tables[BODY_ENTITIES], body.id) = entity;
    return entity;
}

bool rtk_entity_destroy(rtk_match* match, rtk_entity entity)
{
    PUBLIC_MATCH_CALL(match);
    if (!accepts_entity(match, entity) || !world_may_change(match->world))
        return false;
    rtk_body body = rtk_entity_body(match, entity);
    if (!RTK_IS_NULL(body)) {
        *(rtk_entity*)table_edit(&match->world->tables[BODY_ENTITIES], body.id) = (rtk_entity) { 0 };
        rtk_body_destroy(match->world, body);
    }
    table_release(&match->world->tables[table_of(entity)], slot_of(entity), entity.generation + 1);
    ARRAY_PUSH(match->destroyed) = (rtk_entity) { entity.id, entity.generation + 1 };
    return true;
}

void match_sweep_destroyed(rtk_match* match)
{
    FOR_EACH (entity, match->destroyed) {
        Table* table = &match->world->tables[table_of(*entity)];
        if (table_generation(table, slot_of(*entity)) == entity->generation)
            table_release(table, slot_of(*entity), entity->generation);
    }
    match->destroyed.count = 0;
}

rtk_entity rtk_entity_next(rtk_match* match, uint32_t kind, rtk_entity previous)
{
    PUBLIC_MATCH_CALL(match);
    if (!accepts_kind(match, kind))
        return (rtk_entity) { 0 };
    const Table* table = &match->world->tables[FIRST_KIND + kind];
    uint32_t slot = table_next_live(table, RTK_IS_NULL(previous) ? 0 : slot_of(previous) + 1);
    return slot == NO_ID ? (rtk_entity) { 0 } : (rtk_entity) { kind * MAX_IDS + slot, table_generation(table, slot) };
}

void* rtk_entity_data(rtk_match* match, rtk_entity entity)
{
    PUBLIC_MATCH_CALL(match);
    if (!accepts_entity(match, entity))
        return NULL;
    const rtk_kind* kind = &match->rules->game->kinds[rtk_entity_kind(entity)];
    if (kind->data.size > 0)
        return edit_data(match, table_of(entity), slot_of(entity));
    error_set(world_failure(match->world), RTK_ERROR_STATE, "the rtk_kind \"%s\" has no .data", kind->name);
    return blank_stand_in(match);
}

rtk_body rtk_entity_body(rtk_match* match, rtk_entity entity)
{
    PUBLIC_MATCH_CALL(match);
    return accepts_entity(match, entity) ? body_if_alive(match, header_of(match, table_of(entity), slot_of(entity)))
                                         : (rtk_body) { 0 };
}

rtk_player rtk_entity_owner(rtk_match* match, rtk_entity entity)
{
    PUBLIC_MATCH_CALL(match);
    return accepts_entity(match, entity) ? header_of(match, table_of(entity), slot_of(entity))->owner - 1U : RTK_NOBODY;
}

bool rtk_entity_set_owner(rtk_match* match, rtk_entity entity, rtk_player owner)
{
    PUBLIC_MATCH_CALL(match);
    if (!accepts_entity(match, entity) || (owner != RTK_NOBODY && !match_accepts_player(match, owner)))
        return false;
    ((ObjectHeader*)table_edit(&match->world->tables[table_of(entity)], slot_of(entity)))->owner = (uint8_t)(owner + 1);
    return true;
}

uint64_t rtk_entity_identity(rtk_match* match, rtk_entity entity)
{
    PUBLIC_MATCH_CALL(match);
    return accepts_entity(match, entity) ? header_of(match, table_of(entity), slot_of(entity))->identity : 0;
}

bool rtk_body_set_showing(rtk_match* match, rtk_body body, rtk_showing showing)
{
    PUBLIC_MATCH_CALL(match);
    if (!match || !body_to_change(match->world, body))
        return false;
    if ((unsigned)showing > RTK_SHOW_INTERPOLATED)
        return FAIL(world_failure(match->world), RTK_ERROR_ARGUMENT, "the showing is not an rtk_showing");
    table_write(&match->world->tables[SHOWINGS], body.id, &(Showing) { body.generation, showing });
    return true;
}

rtk_showing body_showing(const rtk_match* match, rtk_body body)
{
    const Showing* record = table_find(&match->world->tables[SHOWINGS], body.id);
    return record && record->generation == body.generation ? (rtk_showing)record->showing : RTK_SHOW_BY_REACH;
}
