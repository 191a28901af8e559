#include "proto/game/migration.h"

#include "box2d/state/layout.h"
#include "box2d/state/snapshot.h"

#include <math.h>

bool migration_is_possible(const Rules* from, const Rules* to, rtk_error* error)
{
    if (strcmp(from->game->name, to->game->name) != 0)
        return FAIL(error, RTK_ERROR_VERSION, "it is the game \"%s\", not \"%s\"", to->game->name, from->game->name);
    for (uint32_t kind = 0; kind < from->game->kind_count; kind++)
        if (kind >= to->game->kind_count || strcmp(from->game->kinds[kind].name, to->game->kinds[kind].name) != 0)
            return FAIL(error, RTK_ERROR_VERSION,
                "kind %u is no longer \"%s\"; running matches can take new kinds only at the end", kind,
                from->game->kinds[kind].name);
    return to->max_players >= from->max_players
        || FAIL(error, RTK_ERROR_VERSION, "it takes %u players, and running matches may have %u", to->max_players,
            from->max_players);
}

/* A game's field may have the name of one in its record's header, and then comes second on both sides. */
static const rtk_field* find_forebear(const rtk_layout* from, const rtk_layout* to, const rtk_field* field)
{
    uint32_t namesakes = 0;
    for (const rtk_field* earlier = to->fields; earlier < field; earlier++)
        namesakes += strcmp(earlier->name, field->name) == 0;
    for (const rtk_field* old = from->fields; old < from->fields + from->field_count; old++)
        if (strcmp(old->name, field->name) == 0 && namesakes-- == 0)
            return old;
    return NULL;
}

static bool is_number(const rtk_field* field)
{
    return field->type <= RTK_FLOAT;
}

static void migrate_field(const rtk_field* old, const uint8_t* from, const rtk_field* field, uint8_t* to)
{
    if (old->type == field->type) {
        memcpy(to, from, MIN(old->size, field->size));
        return;
    }
    uint32_t count = is_number(old) && is_number(field)
        ? MIN(old->size / field_scalar_size(old), field->size / field_scalar_size(field))
        : 0;
    for (size_t i = 0; i < count; i++) {
        double value = field_read(old, from + i * field_scalar_size(old));
        field_write(field, to + i * field_scalar_size(field),
            !__builtin_isfinite(value)    ? 0
                : field->type == RTK_BOOL ? value != 0
                                          : value);
    }
}

static void migrate_table(const Table* from, Table* to)
{
    const rtk_layout *old = &from->desc.layout, *layout = &to->desc.layout;
    for (const rtk_field* field = layout->fields; field < layout->fields + layout->field_count; field++) {
        const rtk_field* forebear = find_forebear(old, layout, field);
        for (uint32_t page = 0; forebear && page < from->pages.count; page++)
            for (uint32_t id = page * PAGE_SLOTS; id < page * PAGE_SLOTS + from->pages.items[page].count; id++)
                migrate_field(forebear, (const uint8_t*)table_find(from, id) + forebear->offset, field,
                    (uint8_t*)table_edit(to, id) + field->offset);
    }
}

static void copy_table(const Table* from, Table* to)
{
    for (uint32_t page = 0; page < from->pages.count; page++)
        if (from->pages.items[page].count > 0) {
            table_overwrite_page(to, page, from->pages.items[page].records, from->pages.items[page].count);
            table_edit_page(to, page);
        }
}

/* By way of a snapshot, so that the result is checked as any other is. The last tick's events have been told. */
bool match_migrate(rtk_match* match, const rtk_match* last, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    if (!migration_is_possible(last->rules, match->rules, error))
        return false;
    Store store;
    Ring ring;
    store_init(&store, match->rules->tables, match->rules->table_count);
    ring_init(&ring, &store, 1, match->world->ring.hash);
    for (uint32_t table = 0; table < last->rules->table_count; table++)
        if (table != GAME_EVENTS)
            (table < WORLD_TABLE_COUNT ? copy_table : migrate_table)(&last->world->tables[table], &store.tables[table]);
    Bytes snapshot = { 0 };
    ring_save(&ring, match_tick_number(last));
    snapshot_append(&snapshot, &ring, match_tick_number(last));
    bool is_loaded = world_load(match->world, snapshot.items, snapshot.count)
        || FAIL(error, RTK_ERROR_FORMAT, "%s", match->world->error.message);
    ARRAY_FREE(snapshot);
    ring_free(&ring);
    store_free(&store);
    return is_loaded;
}
