#include "proto/record/header.h"

#include "box2d/state/snapshot.h"
#include "box2d/step/solver.h"
#include "proto/record/blocks.h"
#include "proto/record/build.h"
#include "proto/wire/unpack.h"

#include <stdio.h>
#include <time.h>

enum {
    IN_MATCH,
    IN_PLAYERS,
    IN_ENTITIES,
    IN_WORLD,
    IN_BODIES,
    IN_SHAPES,
    IN_JOINTS,
    IN_MOTION,
    IN_CONTACTS,
    IN_EVENTS,
    IN_PAST
};

/* Roughly from cause to effect, which is the order in which differences are listed. */
const char* const SECTION_NAMES[SECTION_COUNT] = { "match", "players", "entities", "world", "bodies", "shapes",
    "joints", "motion", "contacts", "events", "past" };

static uint32_t section_of_table(uint32_t table)
{
    static const uint8_t sections[FIRST_KIND] = { [SETTINGS] = IN_WORLD,
        [MARKERS] = IN_WORLD,
        [PROPERTIES] = IN_WORLD,
        [PAST_BODIES] = IN_PAST,
        [PAST_SHAPES] = IN_PAST,
        [PAST_POINTS] = IN_PAST,
        [BODIES] = IN_BODIES,
        [NAMES] = IN_BODIES,
        [SHOWINGS] = IN_BODIES,
        [MOTIONS] = IN_MOTION,
        [CHARACTERS] = IN_MOTION,
        [SHAPES] = IN_SHAPES,
        [POINTS] = IN_SHAPES,
        [SHAPE_OPTIONS] = IN_SHAPES,
        [JOINTS] = IN_JOINTS,
        [JOINT_OPTIONS] = IN_JOINTS,
        [OVERLAPS] = IN_CONTACTS,
        [CONTACTS] = IN_CONTACTS,
        [EVENTS] = IN_EVENTS,
        [GAME_EVENTS] = IN_EVENTS,
        [MATCH] = IN_MATCH,
        [PARAMETERS] = IN_MATCH,
        [RESULT] = IN_MATCH,
        [PLAYERS] = IN_PLAYERS,
        [TICKETS] = IN_PLAYERS,
        [BODY_ENTITIES] = IN_ENTITIES };
    return table < FIRST_KIND ? sections[table] : IN_ENTITIES;
}

void sections_of_frame(const Frame* frame, uint32_t table_count, uint16_t sections[SECTION_COUNT])
{
    memset(sections, 0, SECTION_COUNT * sizeof *sections);
    for (uint32_t table = 0; table < table_count; table++)
        sections[section_of_table(table)] += frame->tables.hashes[table];
}

LabelText match_id_text(const MatchLabel* label)
{
    LabelText id;
    for (size_t i = 0; i < MATCH_ID_BYTES; i++)
        (void)snprintf(id.text + 2 * i, 3, "%02x", label->id[i]);
    return id;
}

LabelText match_start_text(const MatchLabel* label)
{
    LabelText start = { "" };
    time_t seconds = (time_t)MIN(label->started_utc, UINT32_MAX);
    struct tm utc = { 0 };
#ifdef _WIN32
    gmtime_s(&utc, &seconds);
#else
    gmtime_r(&seconds, &utc);
#endif
    (void)strftime(start.text, sizeof start.text, "%Y-%m-%dT%H:%M:%SZ", &utc);
    return start;
}

static LabelText decimal(uint32_t number)
{
    LabelText label;
    (void)snprintf(label.text, sizeof label.text, "%u", number);
    return label;
}

static LabelText hexadecimal(uint64_t hash)
{
    LabelText label = { "" };
    if (hash)
        (void)snprintf(label.text, sizeof label.text, "%016llx", (unsigned long long)hash);
    return label;
}

void build_facts(BuildFacts* facts, const Rules* rules, uint64_t game_hash)
{
    const rtk_game* game = rules->game;
    const Kernels* kernels = kernels_from_environment(NULL);
    *facts = (BuildFacts) {
        { { "retick", RTK_VERSION }, { "revision", BUILD_REVISION }, { "simulation", facts->simulation.text },
            { "compiler", BUILD_COMPILER }, { "optimized", BUILD_OPTIMIZED }, { "platform", BUILD_PLATFORM },
            { "lanes", facts->lanes.text }, { "game", game->name }, { "game_version", facts->game_version.text },
            { "game_build", game->build ? game->build : "" }, { "game_hash", facts->game_hash.text },
            { "field_tables", facts->field_tables.text } },
        decimal(SIMULATION_VERSION), decimal(kernels ? kernels->lanes : 0), decimal(game->version),
        hexadecimal(game_hash), hexadecimal(rules->tables_hash)
    };
}

static void pack_text(msgpack_packer* packer, const char* text)
{
    msgpack_pack_str_with_body(packer, text, strlen(text));
}

static void pack_facts(msgpack_packer* packer, const char* name, const char* (*facts)[2], size_t count)
{
    pack_text(packer, name);
    msgpack_pack_map(packer, count);
    for (size_t i = 0; i < count; i++) {
        pack_text(packer, facts[i][0]);
        pack_text(packer, facts[i][1]);
    }
}

static void pack_all_facts(msgpack_packer* packer, const Preface* preface, bool is_view)
{
    const MatchLabel* label = &preface->label;
    const LabelText id = match_id_text(label), start = match_start_text(label), tick_rate = decimal(label->tick_rate),
                    send_rate = decimal(label->send_rate), late_window = decimal(label->late_window_ticks),
                    max_players = decimal(preface->rules->max_players);
    BuildFacts build;
    build_facts(&build, preface->rules, preface->game_hash);
    const char* about[][2] = { { "match_id", id.text }, { "match", label->name }, { "started", start.text },
        { "source", preface->source }, { "holds", is_view ? "view" : "state" } };
    const char* settings[][2] = { { "tick_rate", tick_rate.text }, { "send_rate", send_rate.text },
        { "late_window_ticks", late_window.text }, { "max_players", max_players.text } };
    pack_facts(packer, "about", about, COUNT_OF(about));
    pack_facts(packer, "build", build.pairs, BUILD_FACT_COUNT);
    pack_facts(packer, "settings", settings, COUNT_OF(settings));
}

static void pack_layout(msgpack_packer* packer, const char* name, const rtk_layout* layout)
{
    pack_text(packer, name);
    msgpack_pack_array(packer, 2);
    msgpack_pack_uint32(packer, layout->size);
    msgpack_pack_array(packer, layout->field_count);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        msgpack_pack_array(packer, 8);
        pack_text(packer, field->name);
        msgpack_pack_uint32(packer, field->type);
        msgpack_pack_uint32(packer, field->offset);
        msgpack_pack_uint32(packer, field->size);
        msgpack_pack_float(packer, field->precision);
        msgpack_pack_double(packer, field->min);
        msgpack_pack_double(packer, field->max);
        msgpack_pack_uint32(packer,
            (field->rewinds ? FIELD_REWINDS : 0U) | (field->server_only ? FIELD_SERVER_ONLY : 0U)
                | (field->owner_only ? FIELD_OWNER_ONLY : 0U) | field->guess << FIELD_GUESS_SHIFT);
    }
}

void header_write(Bytes* drafts, const Preface* preface, const Store* store, bool is_view)
{
    const rtk_game* game = preface->rules->game;
    uint32_t start = draft_begin(drafts, BLOCK_HEADER);
    msgpack_packer packer;
    msgpack_packer_init(&packer, drafts, append_packed_bytes);
    msgpack_pack_map(&packer, 10);
    pack_all_facts(&packer, preface, is_view);
    pack_text(&packer, "sections");
    msgpack_pack_array(&packer, SECTION_COUNT);
    for (uint32_t section = 0; section < SECTION_COUNT; section++)
        pack_text(&packer, SECTION_NAMES[section]);
    pack_text(&packer, "tables");
    msgpack_pack_array(&packer, store->table_count);
    for (uint32_t table = 0; table < store->table_count; table++) {
        const TableDesc* desc = &store->tables[table].desc;
        msgpack_pack_array(&packer, 6);
        pack_layout(&packer, desc->name, &desc->layout);
        msgpack_pack_uint32(&packer, desc->kind);
        msgpack_pack_uint32(&packer, desc->id_limit);
        msgpack_pack_uint32(&packer, section_of_table(table));
        msgpack_pack_uint32(&packer, table < FIRST_KIND ? 0 : 1 + table - FIRST_KIND);
    }
    pack_layout(&packer, "input", &preface->rules->input);
    pack_layout(&packer, "command", &game->command);
    pack_layout(&packer, "ticket", &preface->rules->ticket);
    pack_layout(&packer, "backend_command", &game->backend_command);
    pack_text(&packer, "events");
    msgpack_pack_array(&packer, game->event_count);
    for (uint32_t type = 0; type < game->event_count; type++) {
        msgpack_pack_array(&packer, 2);
        pack_layout(&packer, game->events[type].name, &game->events[type].data);
    }
    draft_end(drafts, start);
}
