#include "proto/game/rules.h"

#include "box2d/base/hash.h"
#include "box2d/state/layout.h"

_Static_assert(
    FIRST_KIND + RTK_MAX_KINDS <= MAX_TABLES && RTK_MAX_PLAYERS == PLAYER_RANGES, "the store must have room");
_Static_assert(RTK_MAX_NAME_BYTES < RTK_MAX_EVENT_BYTES, "an order's text is its data");

enum { DEFAULT_REWIND_MS = 500 };

static const rtk_field MATCH_FIELDS[] = {
    { RTK_FIELD(MatchHeader, secret_seed, RTK_U64), .server_only = true },
    { RTK_FIELD(MatchHeader, shared_seed, RTK_U64) },
    { RTK_FIELD(MatchHeader, level, RTK_TEXT) },
    { RTK_FIELD(MatchHeader, end_tick, RTK_U32) },
};

static const rtk_field OBJECT_FIELDS[] = {
    { RTK_FIELD(ObjectHeader, generation, RTK_U32) },
    { RTK_FIELD(ObjectHeader, body, RTK_HANDLE) },
    { RTK_FIELD(ObjectHeader, owner, RTK_U8), .max = RTK_MAX_PLAYERS },
    { RTK_FIELD(ObjectHeader, is_bot, RTK_BOOL) },
    { RTK_FIELD(ObjectHeader, is_away, RTK_BOOL) },
    { RTK_FIELD(ObjectHeader, spare, RTK_U8), .server_only = true },
    { RTK_FIELD(ObjectHeader, identity, RTK_U64) },
};

static const rtk_field TICKET_FIELDS[] = { { RTK_FIELD(TicketHeader, account, RTK_TEXT) } };
static const rtk_field PLAIN_FIELDS[] = { { RTK_FIELD(PlainHeader, spare, RTK_U64), .server_only = true } };
static const rtk_field BODY_ENTITY_FIELDS[] = { { "entity", RTK_HANDLE, .offset = 0, .size = sizeof(rtk_entity) } };

static const rtk_field SHOWING_FIELDS[] = {
    { RTK_FIELD(Showing, generation, RTK_U32) },
    { RTK_FIELD(Showing, showing, RTK_U32), .max = RTK_SHOW_INTERPOLATED },
};

static const rtk_field GAME_EVENT_FIELDS[] = {
    { RTK_FIELD(GameEvent, type, RTK_U32), .max = ORDER_END },
    { RTK_FIELD(GameEvent, player, RTK_U32) },
    { RTK_FIELD(GameEvent, source, RTK_U64) },
    { RTK_FIELD(GameEvent, about, RTK_HANDLE) },
    { RTK_FIELD(GameEvent, data, RTK_U8) },
};

static const rtk_field VIEWPOINT_FIELDS[] = {
    { "view.age", RTK_U32, offsetof(Viewpoint, age), sizeof(uint32_t), .guess = RTK_GUESS_CLEAR },
    { "view.predicted", RTK_U32, offsetof(Viewpoint, predicted), RTK_MAX_CURRENT_BODIES * sizeof(uint32_t),
        .guess = RTK_GUESS_CLEAR },
};

enum { MAY_REWIND = 1, MAY_BE_SERVER_ONLY = 2, MAY_BE_OWNER_ONLY = 4, MAY_HAVE_DEFAULT = 8 };

static bool check_default(const rtk_field* field, rtk_error* error)
{
    uint64_t scalar = 0;
    double value = field->by_default;
    if (value == 0)
        return true;
    bool is_number = field->type <= RTK_VEC2 && value > -1e38 && value < 1e38;
    if (is_number)
        field_write(field, &scalar, value);
    return (is_number && (field_is_float(field) || field_read(field, &scalar) == value)
               && (field->type != RTK_BOOL || value == 1)
               && (!field_has_range(field) || (value >= field->min && value <= field->max)))
        || FAIL(error, RTK_ERROR_ARGUMENT, "field \"%s\": by_default is %g, which is outside its type or range",
            field->name, value);
}

static bool check_layout(const rtk_layout* layout, uint32_t max_size, unsigned allowed, rtk_error* error)
{
    if (layout->size > max_size)
        return FAIL(error, RTK_ERROR_LIMIT, "it has %u bytes, and the limit is %u", layout->size, max_size);
    if (!layout_check(layout, error))
        return false;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        const char* misplaced = field->rewinds && !(allowed & MAY_REWIND) ? "rewinds, which is for an input"
            : field->server_only && !(allowed & MAY_BE_SERVER_ONLY)
            ? "server_only, which is for data that thin clients are sent"
            : field->owner_only && !(allowed & MAY_BE_OWNER_ONLY)     ? "owner_only, which is for a player or an entity"
            : field->by_default != 0 && !(allowed & MAY_HAVE_DEFAULT) ? "given by_default, which is for a parameter"
                                                                      : NULL;
        if (misplaced)
            return FAIL(error, RTK_ERROR_ARGUMENT, "field \"%s\" cannot be %s", field->name, misplaced);
        if (!check_default(field, error))
            return false;
    }
    return true;
}

static bool check_limits(const rtk_game* game, rtk_error* error)
{
    const struct {
        const char* name;
        uint32_t value, limit;
    } limits[] = { { "max_players", game->max_players, RTK_MAX_PLAYERS },
        { "max_spectators", game->max_spectators, RTK_MAX_SPECTATORS },
        { "rewind_ms", game->rewind_ms, RTK_MAX_REWIND_MS }, { "kind_count", game->kind_count, RTK_MAX_KINDS },
        { "event_count", game->event_count, RTK_MAX_EVENT_TYPES } };
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (limits[i].value > limits[i].limit)
            return FAIL(error, RTK_ERROR_LIMIT, "%s is %u, and the limit is %u", limits[i].name, limits[i].value,
                limits[i].limit);
    return (game->sight_radius >= 0 && game->sight_radius <= MAX_POSITION)
        || FAIL(error, RTK_ERROR_ARGUMENT, "sight_radius must be from 0 to %g", (double)MAX_POSITION);
}

/* A member that is left out of an initializer is zero, and no compiler remarks on it. */
static bool check_companions(const rtk_game* game, rtk_error* error)
{
    const struct {
        const char *member, *companion;
        bool is_alone;
    } pairs[] = { { "kinds", "kind_count; RTK_KINDS gives both", game->kinds && !game->kind_count },
        { "kind_count", "kinds", game->kind_count && !game->kinds },
        { "events", "event_count; RTK_EVENTS gives both", game->events && !game->event_count },
        { "event_count", "events", game->event_count && !game->events },
        { "control", "input", game->control && !game->input.size }, { "bot", "input", game->bot && !game->input.size },
        { "obey", "command", game->obey && !game->command.size },
        { "bot_command", "obey", game->bot_command && !game->obey },
        { "obey_backend", "backend_command", game->obey_backend && !game->backend_command.size } };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i].is_alone)
            return FAIL(error, RTK_ERROR_ARGUMENT, "it has .%s, but no .%s", pairs[i].member, pairs[i].companion);
    return true;
}

static bool check_game(const rtk_game* game, rtk_error* error)
{
    if (!check_limits(game, error) || !check_companions(game, error))
        return false;
    const struct {
        const char* name;
        const rtk_layout* layout;
        uint32_t max_size;
        unsigned allowed;
    } layouts[] = { { "input", &game->input, RTK_MAX_INPUT_BYTES, MAY_REWIND },
        { "command", &game->command, RTK_MAX_INPUT_BYTES, 0 },
        { "match_data", &game->match_data, MAX_RECORD_BYTES, MAY_BE_SERVER_ONLY },
        { "player_data", &game->player_data, MAX_RECORD_BYTES, MAY_BE_SERVER_ONLY | MAY_BE_OWNER_ONLY },
        { "parameters", &game->parameters, MAX_RECORD_BYTES, MAY_BE_SERVER_ONLY | MAY_HAVE_DEFAULT },
        { "ticket", &game->ticket, RTK_MAX_INPUT_BYTES, 0 },
        { "backend_command", &game->backend_command, RTK_MAX_INPUT_BYTES, 0 },
        { "result", &game->result, MAX_RECORD_BYTES, 0 } };
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (!check_layout(layouts[i].layout, layouts[i].max_size, layouts[i].allowed, error))
            return FAIL_AT(error, "%s", layouts[i].name);
    for (uint32_t kind = 0; kind < game->kind_count; kind++) {
        if (!game->kinds[kind].name)
            return FAIL(error, RTK_ERROR_ARGUMENT, "kind %u has no name", kind);
        if (!check_layout(&game->kinds[kind].data, MAX_RECORD_BYTES, MAY_BE_SERVER_ONLY | MAY_BE_OWNER_ONLY, error))
            return FAIL_AT(error, "kind \"%s\"", game->kinds[kind].name);
    }
    for (uint32_t type = 0; type < game->event_count; type++) {
        if (!game->events[type].name)
            return FAIL(error, RTK_ERROR_ARGUMENT, "event %u has no name", type);
        if (!check_layout(&game->events[type].data, RTK_MAX_EVENT_BYTES, MAY_BE_SERVER_ONLY, error))
            return FAIL_AT(error, "event \"%s\"", game->events[type].name);
    }
    return true;
}

static uint32_t padded(uint32_t size)
{
    return (size + 7) / 8 * 8;
}

/* The second's fields lose their ranges: nothing holds game data to one, so no snapshot may be refused for it. */
static rtk_layout joined(rtk_layout first, rtk_layout second)
{
    rtk_field* fields = memory_allocate((first.field_count + second.field_count + 1) * sizeof *fields);
    for (uint32_t i = 0; i < first.field_count; i++)
        fields[i] = first.fields[i];
    for (uint32_t i = 0; i < second.field_count; i++) {
        rtk_field* field = &fields[first.field_count + i];
        *field = second.fields[i];
        field->offset += padded(first.size);
        field->min = field->max = 0;
    }
    return (rtk_layout) { fields, first.field_count + second.field_count, padded(first.size) + padded(second.size) };
}

static rtk_layout kept_from_clients(rtk_layout layout)
{
    for (uint32_t i = 0; i < layout.field_count; i++)
        ((rtk_field*)layout.fields)[i].server_only = true;
    return layout;
}

static void add_table(Rules* rules, TableDesc table)
{
    rules->tables[rules->table_count++] = table;
    rules->tables_hash = layout_hash(&table.layout, hash_text(table.name, rules->tables_hash));
}

static void add_tables(Rules* rules)
{
    const rtk_game* game = rules->game;
    const rtk_layout match = RTK_LAYOUT(MatchHeader, MATCH_FIELDS), object = RTK_LAYOUT(ObjectHeader, OBJECT_FIELDS);
    for (uint32_t table = 0; table < WORLD_TABLE_COUNT; table++)
        add_table(rules, WORLD_TABLES[table]);
    add_table(rules, (TableDesc) { "match", TABLE_SLOTS, joined(match, game->match_data), 1, 0 });
    add_table(rules, (TableDesc) { "player", TABLE_OBJECTS, joined(object, game->player_data), rules->max_players, 0 });
    add_table(
        rules, (TableDesc) { "entity of body", TABLE_SLOTS, RTK_LAYOUT(rtk_entity, BODY_ENTITY_FIELDS), MAX_IDS, 0 });
    add_table(rules, (TableDesc) { "showing of body", TABLE_SLOTS, RTK_LAYOUT(Showing, SHOWING_FIELDS), MAX_IDS, 0 });
    add_table(rules, (TableDesc) { "game event", TABLE_LISTS, RTK_LAYOUT(GameEvent, GAME_EVENT_FIELDS), 1, 0 });
    const rtk_layout plain = RTK_LAYOUT(PlainHeader, PLAIN_FIELDS), ticket = RTK_LAYOUT(TicketHeader, TICKET_FIELDS);
    add_table(rules, (TableDesc) { "parameters", TABLE_SLOTS, joined(plain, game->parameters), 1, 0 });
    add_table(rules, (TableDesc) { "result", TABLE_SLOTS, kept_from_clients(joined(plain, game->result)), 1, 0 });
    add_table(rules,
        (TableDesc) {
            "ticket of player", TABLE_SLOTS, kept_from_clients(joined(ticket, game->ticket)), rules->max_players, 0 });
    rules->ticket = joined(ticket, game->ticket);
    for (const rtk_kind* kind = game->kinds; rules->table_count < FIRST_KIND + game->kind_count; kind++)
        add_table(rules, (TableDesc) { kind->name, TABLE_OBJECTS, joined(object, kind->data), MAX_IDS, 0 });
}

Rules* rules_create(const rtk_game* game, rtk_error* error)
{
    if (!game || !game->name || !game->name[0] || strlen(game->name) > RTK_MAX_NAME_BYTES) {
        error_set(error, RTK_ERROR_ARGUMENT, "a game is needed, with a name of 1 to %d bytes", RTK_MAX_NAME_BYTES);
        return NULL;
    }
    if (!check_game(game, error)) {
        error_locate(error, "game \"%s\"", game->name);
        return NULL;
    }
    Rules* rules = NEW(Rules);
    rules->game = game;
    rules->max_players = game->max_players ? game->max_players : RTK_MAX_PLAYERS;
    for (uint32_t i = 0; i < game->input.field_count; i++)
        rules->has_viewpoint |= game->input.fields[i].rewinds;
    rules->input = joined(
        game->input, rules->has_viewpoint ? (rtk_layout)RTK_LAYOUT(Viewpoint, VIEWPOINT_FIELDS) : (rtk_layout) { 0 });
    rules->tables_hash =
        layout_hash(&game->backend_command, layout_hash(&game->command, layout_hash(&rules->input, 0)));
    for (uint32_t type = 0; type < game->event_count; type++)
        rules->tables_hash =
            layout_hash(&game->events[type].data, hash_text(game->events[type].name, rules->tables_hash));
    rules->tables_hash = hash_bytes(&rules->max_players, sizeof rules->max_players, rules->tables_hash);
    add_tables(rules);
    return rules;
}

void rules_destroy(Rules* rules)
{
    if (!rules)
        return;
    for (uint32_t table = MATCH; table < rules->table_count; table++)
        if (table <= PLAYERS || table >= PARAMETERS)
            memory_free((void*)rules->tables[table].layout.fields);
    memory_free((void*)rules->input.fields);
    memory_free((void*)rules->ticket.fields);
    memory_free(rules);
}

rtk_world_desc rules_world_desc(const Rules* rules, rtk_world_desc desc, uint32_t tick_rate, uint32_t history_ticks)
{
    desc.tick_rate = tick_rate;
    desc.history_ticks = history_ticks;
    desc.rewind_ticks = ticks_in_ms(rules->game->rewind_ms ? rules->game->rewind_ms : DEFAULT_REWIND_MS, tick_rate);
    return desc;
}
