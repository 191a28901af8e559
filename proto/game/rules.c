#include "proto/game/rules.h"

#include "box2d/base/hash.h"
#include "box2d/state/layout.h"

_Static_assert(
    FIRST_KIND + RTK_MAX_KINDS <= MAX_TABLES && RTK_MAX_PLAYERS == PLAYER_RANGES, "the store must have room");
_Static_assert(sizeof(MatchHeader) == HEADER_BYTES && sizeof(ObjectHeader) == HEADER_BYTES, "data follows either");

enum { MAX_GAME_NAME_BYTES = 63 };

static const rtk_field MATCH_FIELDS[] = {
    { RTK_FIELD(MatchHeader, secret_seed, RTK_U64), .server_only = true },
    { RTK_FIELD(MatchHeader, shared_seed, RTK_U64) },
};

static const rtk_field OBJECT_FIELDS[] = {
    { RTK_FIELD(ObjectHeader, generation, RTK_U32) },
    { RTK_FIELD(ObjectHeader, spare, RTK_U32), .server_only = true },
    { RTK_FIELD(ObjectHeader, body, RTK_HANDLE) },
};

static const rtk_field BODY_ENTITY_FIELDS[] = { { "entity", RTK_HANDLE, .offset = 0, .size = sizeof(rtk_entity) } };

static bool check_input(const rtk_layout* input, rtk_error* error)
{
    if (input->size > RTK_MAX_INPUT_BYTES)
        return FAIL(error, RTK_ERROR_LIMIT, "it has %u bytes, and the limit is %d", input->size, RTK_MAX_INPUT_BYTES);
    if (!layout_check(input, error))
        return false;
    for (const rtk_field* field = input->fields; field && field < input->fields + input->field_count; field++)
        if (field->server_only)
            return FAIL(error, RTK_ERROR_ARGUMENT, "field \"%s\" comes from a client, so it cannot be server_only",
                field->name);
    return true;
}

static bool check_game(const rtk_game* game, rtk_error* error)
{
    if (game->max_players > RTK_MAX_PLAYERS)
        return FAIL(
            error, RTK_ERROR_LIMIT, "max_players is %u, and the limit is %d", game->max_players, RTK_MAX_PLAYERS);
    if (game->kind_count > RTK_MAX_KINDS || (game->kind_count > 0 && !game->kinds))
        return FAIL(error, RTK_ERROR_LIMIT, "kinds must be an array of at most %d", RTK_MAX_KINDS);
    if (!check_input(&game->input, error))
        return FAIL_AT(error, "input");
    if (!layout_check(&game->match_data, error))
        return FAIL_AT(error, "match_data");
    if (!layout_check(&game->player_data, error))
        return FAIL_AT(error, "player_data");
    for (uint32_t kind = 0; kind < game->kind_count; kind++) {
        if (!game->kinds[kind].name)
            return FAIL(error, RTK_ERROR_ARGUMENT, "kind %u has no name", kind);
        if (!layout_check(&game->kinds[kind].data, error))
            return FAIL_AT(error, "kind \"%s\"", game->kinds[kind].name);
    }
    return true;
}

static rtk_layout with_header(rtk_layout header, const rtk_layout* data)
{
    rtk_field* fields = memory_allocate((header.field_count + data->field_count) * sizeof *fields);
    memcpy(fields, header.fields, header.field_count * sizeof *fields);
    for (uint32_t i = 0; i < data->field_count; i++) {
        rtk_field* field = &fields[header.field_count + i];
        *field = data->fields[i];
        field->offset += HEADER_BYTES;
        /* Nothing holds a game to a range, so a snapshot must not be refused for leaving it. */
        field->min = field->max = 0;
    }
    return (rtk_layout) { fields, header.field_count + data->field_count, HEADER_BYTES + (data->size + 7) / 8 * 8 };
}

static void add_table(Rules* rules, TableDesc table)
{
    rules->tables[rules->table_count++] = table;
    rules->tables_hash = layout_hash(&table.layout, hash_text(table.name, rules->tables_hash));
}

Rules* rules_create(const rtk_game* game, rtk_error* error)
{
    if (!game || !game->name || !game->name[0] || strlen(game->name) > MAX_GAME_NAME_BYTES) {
        error_set(error, RTK_ERROR_ARGUMENT, "a game is needed, with a name of 1 to %d bytes", MAX_GAME_NAME_BYTES);
        return NULL;
    }
    if (!check_game(game, error)) {
        error_locate(error, "game \"%s\"", game->name);
        return NULL;
    }
    Rules* rules = NEW(Rules);
    rules->game = game;
    rules->max_players = game->max_players ? game->max_players : RTK_MAX_PLAYERS;
    rules->tables_hash = layout_hash(&game->input, 0);
    for (uint32_t table = 0; table < WORLD_TABLE_COUNT; table++)
        add_table(rules, WORLD_TABLES[table]);
    const rtk_layout match = RTK_LAYOUT(MatchHeader, MATCH_FIELDS), object = RTK_LAYOUT(ObjectHeader, OBJECT_FIELDS);
    add_table(rules, (TableDesc) { "match", TABLE_SLOTS, with_header(match, &game->match_data), 1, 0 });
    add_table(
        rules, (TableDesc) { "player", TABLE_OBJECTS, with_header(object, &game->player_data), RTK_MAX_PLAYERS, 0 });
    add_table(
        rules, (TableDesc) { "entity of body", TABLE_SLOTS, RTK_LAYOUT(rtk_entity, BODY_ENTITY_FIELDS), MAX_IDS, 0 });
    for (const rtk_kind* kind = game->kinds; rules->table_count < FIRST_KIND + game->kind_count; kind++)
        add_table(rules, (TableDesc) { kind->name, TABLE_OBJECTS, with_header(object, &kind->data), MAX_IDS, 0 });
    return rules;
}

void rules_destroy(Rules* rules)
{
    for (uint32_t table = MATCH; rules && table < rules->table_count; table++)
        if (table != BODY_ENTITIES)
            memory_free((void*)rules->tables[table].layout.fields);
    memory_free(rules);
}
