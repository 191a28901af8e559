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

static const char* const CALLBACK_NAMES[] = { "setup", "leave", "join", "obey", "bot", "before_step", "after_step",
    "control", "update" };

MatchWatch* match_watch;

const char* match_note_callback(rtk_match* match, const char* callback)
{
    const char* last = match->callback;
    match->callback = callback;
    match->updated_kind = NULL;
    match->has_asked_for_free_slot = false;
    if (match_watch)
        match_watch->running = callback ? match : NULL;
    return last;
}

Occasion match_occasion(const rtk_match* match)
{
    return (Occasion) { match->callback, match->updated_kind,
        match->is_in_tick ? match->input_tick : match_tick_number(match), match->is_mirror };
}

void match_note_failure(rtk_match* match, const char* function, const char* message)
{
    Failure failure = failure_of(match_occasion(match), function, message);
    failures_add(&match->failures, &failure);
    if (match_watch) {
        match_watch->last_failure = failure;
        failures_add(&match_watch->failures, &failure);
    }
}

static void note_failed_call(void* context)
{
    rtk_match* match = context;
    if (match->callback)
        match_note_failure(match, match->world->call, match->world->error.message);
}

static void enter(rtk_match* match, Callback callback, uint64_t subject, uint32_t range)
{
    uint64_t seed = callback >= IN_CONTROL ? match_header(match)->shared_seed : match_header(match)->secret_seed;
    uint64_t actor = scramble(scramble(subject + 1) + callback);
    match->running = (Running) { random_stream(seed, actor + match_tick_number(match)), actor, 0, (uint8_t)range };
    match->world->range = range;
    match_note_callback(match, CALLBACK_NAMES[callback]);
}

static bool ask_game_about_contact(void* context, rtk_world* world, rtk_contact* contact)
{
    (void)world;
    rtk_match* match = context;
    const char* outer = match_note_callback(match, "contact");
    bool is_kept = match->rules->game->contact(match, contact);
    match_note_callback(match, outer);
    return is_kept;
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
    world->on_failure = note_failed_call;
    world->failure_context = match;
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
    ARRAY_FREE(match->failures);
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
    match_note_callback(match, NULL);
    match->is_in_tick = false;
    match->viewers = 0;
    match_sweep_destroyed(match);
    return world_save(match->world);
}

static void run_for_match(rtk_match* match, Callback callback, void (*function)(rtk_match*))
{
    enter(match, callback, 0, 0);
    if (function && !match_is_past_its_end(match))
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
    input_fill_defaults(layout, kept, parameters != NULL);
    input_sanitize(layout, kept);
    *(MatchHeader*)table_edit(&match->world->tables[MATCH], 0) = (MatchHeader) { secret_seed, shared_seed, "", 0 };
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

static void obey(rtk_match* match, rtk_player player, const void* command, uint32_t place)
{
    run_for_player(match, IN_OBEY, NULL, player, place);
    if (match->rules->game->obey && !match_is_past_its_end(match))
        match->rules->game->obey(match, player, command);
}

static void take_notice(rtk_match* match, const Notice* notice, uint32_t place)
{
    const rtk_game* game = match->rules->game;
    rtk_player player = notice->player;
    bool is_join = notice->kind == NOTICE_JOIN || notice->kind == NOTICE_JOIN_BOT;
    if (notice->kind == NOTICE_BACKEND_COMMAND && game->obey_backend && !match_is_past_its_end(match)) {
        enter(match, IN_OBEY, (uint64_t)place << 32 | RTK_NOBODY, 0);
        match_note_callback(match, "obey_backend");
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
    } else {
        obey(match, player, notice->data, place);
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
    uint64_t seed = match_header(match)->secret_seed;
    Input command;
    run_for_player(match, IN_BOT, NULL, player, 0);
    if (bot_has_new_whim(match, player, seed) && bot_command(match, player, seed, &command)) {
        obey(match, player, &command, MAX_NOTICES_PER_TICK);
        run_for_player(match, IN_BOT, NULL, player, 1);
    }
    Input input = bot_input(match, player, seed);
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

static void update_entity(rtk_match* match, rtk_entity entity, void* stand_in)
{
    const rtk_kind* kind = &match->rules->game->kinds[rtk_entity_kind(entity)];
    enter(match, IN_UPDATE, rtk_entity_identity(match, entity), range_of_id(entity.id % MAX_IDS));
    match->updated_kind = kind->name;
    /* Its ids stay in its maker's range, though another player may have that slot by now. */
    match->running.owner = (uint8_t)(rtk_entity_owner(match, entity) + 1);
    kind->update(match, entity, stand_in ? stand_in : rtk_entity_data(match, entity));
}

/* All those of the first one's kind, and returns the next. A kind may lack data by mistake, so it is given some. */
static const rtk_entity* update_kind(rtk_match* match, const rtk_entity* entity, const rtk_entity* end)
{
    uint32_t kind = rtk_entity_kind(*entity);
    uint64_t blank[MAX_RECORD_BYTES / 8];
    void* stand_in = match->rules->game->kinds[kind].data.size ? NULL : memset(blank, 0, sizeof blank);
    for (; entity < end && rtk_entity_kind(*entity) == kind; entity++)
        if (rtk_entity_exists(match, *entity))
            update_entity(match, *entity, stand_in);
    if (stand_in && !memory_is_zero(blank, sizeof blank))
        match_note_failure(match, NULL, "it wrote to its data, but the rtk_kind has no .data");
    return entity;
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
    const rtk_entity* next = match->to_update.items;
    while (next && next < match->to_update.items + match->to_update.count)
        next = update_kind(match, next, match->to_update.items + match->to_update.count);
}

static void control_players(rtk_match* match, const TickInput* input)
{
    FOR_EACH_LIVE (player, &match->world->tables[PLAYERS])
        if (player_header(match, player)->is_bot)
            control_bot(match, player);
        else
            control(match, player, input_of(input, match->rules, player));
}

static void step(rtk_match* match)
{
    match_note_callback(match, NULL);
    world_step(match->world);
}

uint64_t match_tick(rtk_match* match, const TickInput* input)
{
    STANDARD_FLOAT_MODE;
    begin_tick(match);
    for (uint32_t i = 0; i < input->notices.count; i++)
        take_notice(match, &input->notices.items[i], i);
    if (!match_is_past_its_end(match)) {
        control_players(match, input);
        update_entities(match, RTK_NOBODY, NULL);
    }
    run_for_match(match, IN_BEFORE_STEP, match->rules->game->before_step);
    step(match);
    run_for_match(match, IN_AFTER_STEP, match->rules->game->after_step);
    return save(match);
}

void match_predict_tick(rtk_match* match, rtk_player player, const Input* input, const IdSet* predicted_bodies)
{
    STANDARD_FLOAT_MODE;
    begin_tick(match);
    if (!match_is_past_its_end(match)) {
        if (player_header(match, player))
            control(match, player, input);
        update_entities(match, player, predicted_bodies);
    }
    step(match);
    save(match);
}

void match_begin_asking(rtk_match* match, const char* callback)
{
    match_note_callback(match, callback);
    match->world->is_locked = true;
}

void match_end_asking(rtk_match* match)
{
    match_note_callback(match, NULL);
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
    return match ? match_header(match)->level : "";
}

bool rtk_match_is_ending(rtk_match* match)
{
    return match && match_header(match)->end_tick != 0;
}
