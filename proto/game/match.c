#include "proto/game/match.h"

#include "proto/game/bot.h"

#include <stdio.h>

/* Each callback draws from a sequence of its own, so that a client that skips the others draws the same numbers. */
typedef enum {
    IN_SETUP,
    IN_LEAVE,
    IN_JOIN,
    IN_OBEY,
    IN_BOT,
    IN_BEFORE_STEP,
    IN_AFTER_STEP,
    IN_CONTROL,
    IN_UPDATE
} Callback;

static const MatchHeader* header_of(const rtk_match* match)
{
    return table_read(&match->world->tables[MATCH], 0);
}

static void enter(rtk_match* match, Callback callback, uint64_t subject, uint32_t range)
{
    uint64_t seed = callback >= IN_CONTROL ? header_of(match)->shared_seed : header_of(match)->secret_seed;
    uint64_t actor = scramble(scramble(subject + 1) + callback);
    match->running = (Running) { random_stream(seed, actor + match_tick_number(match)), actor, 0, (uint8_t)range };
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

static void begin_tick(rtk_match* match)
{
    Table* events = &match->world->tables[GAME_EVENTS];
    if (table_page(events, 0)->count > 0)
        table_resize_list(events, 0, 0);
    match->is_in_tick = true;
    match->input_tick = match_tick_number(match) + 1;
}

static uint64_t save(rtk_match* match)
{
    match->is_in_tick = false;
    match->viewers = 0;
    match_sweep_destroyed(match);
    return world_save(match->world);
}

static void run_for_match(rtk_match* match, Callback callback, void (*function)(rtk_match*))
{
    enter(match, callback, 0, 0);
    if (function)
        function(match);
}

/* `place` tells apart a player's calls of one kind in one tick. */
static void run_for_player(
    rtk_match* match, Callback callback, void (*function)(rtk_match*, rtk_player), rtk_player player, uint32_t place)
{
    enter(match, callback, (uint64_t)place << 32 | player, range_of_player(player));
    if (function)
        function(match, player);
}

void match_begin(rtk_match* match, uint64_t secret_seed, uint64_t shared_seed, const void* parameters)
{
    STANDARD_FLOAT_MODE;
    const rtk_layout* layout = &match->rules->game->parameters;
    void* kept = (PlainHeader*)table_edit(&match->world->tables[PARAMETERS], 0) + 1;
    if (parameters)
        memcpy(kept, parameters, layout->size);
    input_sanitize(layout, kept);
    *(MatchHeader*)table_edit(&match->world->tables[MATCH], 0) = (MatchHeader) { secret_seed, shared_seed, "" };
    run_for_match(match, IN_SETUP, match->rules->game->setup);
    save(match);
}

/* A handle of the last level would name something else in this one. */
static void* carry_over(rtk_match* match, const rtk_match* last, uint32_t table, uint32_t id)
{
    const rtk_layout* layout = &match->rules->tables[table].layout;
    uint8_t* record = table_edit(&match->world->tables[table], id);
    memcpy(record, table_read(&last->world->tables[table], id), layout->size);
    for (const rtk_field* field = layout->fields; field < layout->fields + layout->field_count; field++)
        if (field->type == RTK_HANDLE)
            memset(record + field->offset, 0, field->size);
    return record;
}

void match_begin_level(rtk_match* match, const rtk_match* last, const char* level)
{
    STANDARD_FLOAT_MODE;
    world_start_at(match->world, match_tick_number(last));
    MatchHeader* header = carry_over(match, last, MATCH, 0);
    (void)snprintf(header->level, sizeof header->level, "%s", level);
    FOR_EACH_LIVE (player, &last->world->tables[PLAYERS]) {
        ObjectHeader* carried = carry_over(match, last, PLAYERS, player);
        carried->is_away = !carried->is_bot;
        carry_over(match, last, TICKETS, player);
    }
    carry_over(match, last, PARAMETERS, 0);
    carry_over(match, last, RESULT, 0);
    run_for_match(match, IN_SETUP, match->rules->game->setup);
    FOR_EACH_LIVE (player, &match->world->tables[PLAYERS])
        run_for_player(match, IN_JOIN, match->rules->game->join, player, MAX_NOTICES_PER_TICK);
    save(match);
}

/* Whoever takes the slot next must not be sent this player's secrets. */
static void disown_entities(rtk_match* match, rtk_player player)
{
    for (Table* table = match->world->tables + FIRST_KIND; table < match->world->tables + match->rules->table_count;
         table++)
        FOR_EACH_LIVE (slot, table)
            if (((const ObjectHeader*)table_find(table, slot))->owner == player + 1)
                ((ObjectHeader*)table_edit(table, slot))->owner = 0;
}

static void leave(rtk_match* match, rtk_player player, uint32_t place)
{
    run_for_player(match, IN_LEAVE, match->rules->game->leave, player, place);
    rtk_body body = rtk_player_body(match, player);
    rtk_entity entity = rtk_body_entity(match, body);
    if (!RTK_IS_NULL(entity))
        rtk_entity_destroy(match, entity);
    else if (!RTK_IS_NULL(body))
        rtk_body_destroy(match->world, body);
    disown_entities(match, player);
    table_write(&match->world->tables[TICKETS], player, NULL);
    Table* players = &match->world->tables[PLAYERS];
    table_release(players, player, table_generation(players, player) + 1);
}

static void take_notice(rtk_match* match, const Notice* notice, uint32_t place)
{
    const rtk_game* game = match->rules->game;
    rtk_player player = notice->player;
    bool is_join = notice->kind == NOTICE_JOIN || notice->kind == NOTICE_JOIN_BOT;
    if (notice->kind == NOTICE_BACKEND_COMMAND && game->obey_backend) {
        enter(match, IN_OBEY, (uint64_t)place << 32 | RTK_NOBODY, 0);
        game->obey_backend(match, notice->data);
    }
    if (notice->kind == NOTICE_TICKET && !player_header(match, player))
        table_write(&match->world->tables[TICKETS], player, notice->data);
    if (notice->kind >= NOTICE_TICKET || is_join == (player_header(match, player) != NULL))
        return;
    ObjectHeader* header = table_edit(&match->world->tables[PLAYERS], player);
    if (is_join) {
        *header = (ObjectHeader) { .generation = header->generation + 1,
            .owner = (uint8_t)(player + 1),
            .is_bot = notice->kind == NOTICE_JOIN_BOT };
        run_for_player(match, IN_JOIN, game->join, player, place);
    } else if (notice->kind == NOTICE_LEAVE) {
        leave(match, player, place);
    } else if (notice->kind != NOTICE_COMMAND) {
        header->is_away = notice->kind == NOTICE_AWAY;
    } else if (game->obey) {
        run_for_player(match, IN_OBEY, NULL, player, place);
        game->obey(match, player, notice->data);
    }
}

static void control(rtk_match* match, rtk_player player, const void* input)
{
    const Viewpoint* viewpoint = viewpoint_of(match->rules, input);
    if (viewpoint && viewpoint->age > 0) {
        match->viewpoints[player] = *viewpoint;
        match->viewers |= (uint64_t)1 << player;
    }
    run_for_player(match, IN_CONTROL, NULL, player, 0);
    if (match->rules->game->control)
        match->rules->game->control(match, player, input);
}

/* It decides inside the tick, so it costs no bandwidth and an exact client never guesses it wrong. */
static void control_bot(rtk_match* match, rtk_player player)
{
    run_for_player(match, IN_BOT, NULL, player, 0);
    Input input = bot_input(match, player, header_of(match)->secret_seed);
    if (input_uses_view(match->rules, &input))
        viewpoint_of(match->rules, &input)->age = VIEW_STEPS_PER_TICK;
    control(match, player, &input);
}

bool entity_is_predicted(
    const rtk_match* match, uint32_t slot, const ObjectHeader* entity, rtk_player player, const IdSet* predicted_bodies)
{
    return is_made_by(slot, player) ? body_showing(match, entity->body) != RTK_SHOW_INTERPOLATED
                                    : !RTK_IS_NULL(entity->body) && id_set_has(predicted_bodies, entity->body.id);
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
            FOR_EACH_LIVE (slot, table) {
                const ObjectHeader* header = table_find(table, slot);
                if (!predicted_bodies || entity_is_predicted(match, slot, header, player, predicted_bodies))
                    ARRAY_PUSH(match->to_update) = (rtk_entity) { kind * MAX_IDS + slot, header->generation };
            }
    }
    FOR_EACH (entity, match->to_update) {
        if (!rtk_entity_exists(match, *entity))
            continue;
        enter(match, IN_UPDATE, rtk_entity_identity(match, *entity), range_of_id(entity->id % MAX_IDS));
        /* Its ids stay in its maker's range, though another player may have that slot by now. */
        match->running.owner = (uint8_t)(rtk_entity_owner(match, *entity) + 1);
        game->kinds[rtk_entity_kind(*entity)].update(match, *entity, rtk_entity_data(match, *entity));
    }
}

uint64_t match_tick(rtk_match* match, const TickInput* input)
{
    STANDARD_FLOAT_MODE;
    begin_tick(match);
    for (uint32_t i = 0; i < input->notices.count; i++)
        take_notice(match, &input->notices.items[i], i);
    FOR_EACH_LIVE (player, &match->world->tables[PLAYERS])
        if (player_header(match, player)->is_bot)
            control_bot(match, player);
        else
            control(match, player, input_of(input, match->rules, player));
    update_entities(match, RTK_NOBODY, NULL);
    run_for_match(match, IN_BEFORE_STEP, match->rules->game->before_step);
    world_step(match->world);
    run_for_match(match, IN_AFTER_STEP, match->rules->game->after_step);
    return save(match);
}

void match_predict_tick(rtk_match* match, rtk_player player, const Input* input, const IdSet* predicted_bodies)
{
    STANDARD_FLOAT_MODE;
    begin_tick(match);
    if (player_header(match, player))
        control(match, player, input);
    update_entities(match, player, predicted_bodies);
    world_step(match->world);
    save(match);
}

void match_begin_asking(rtk_match* match)
{
    match->world->is_locked = true;
}

void match_end_asking(rtk_match* match)
{
    match->world->is_locked = false;
    for (uint32_t table = MATCH; table < match->rules->table_count; table++)
        table_revert(&match->world->tables[table]);
}

rtk_world* rtk_match_world(rtk_match* match)
{
    return match ? match->world : NULL;
}

float rtk_match_random(rtk_match* match, float low, float high)
{
    STANDARD_FLOAT_MODE;
    return FINISHED(match ? random_between(&match->running.random, low, high) : low);
}

const char* rtk_match_level(rtk_match* match)
{
    return match ? header_of(match)->level : "";
}
