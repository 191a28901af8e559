#include "proto/record/description.h"

#include "box2d/base/error.h"
#include "proto/record/header.h"
#include "proto/wire/unpack.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_TABLES_READ = 1024, MAX_NAME_BYTES = 255 };

typedef struct {
    Unpacker unpacker;
    Description* description;
    rtk_error* error;
} Reader;

static void* allocate(const Reader* reader, size_t size)
{
    return ARRAY_PUSH(reader->description->allocations) = memory_zeroed(size + 1);
}

static const char* read_name(Reader* reader)
{
    char name[MAX_NAME_BYTES + 1];
    unpack_text(&reader->unpacker, name, sizeof name);
    text_make_printable(name);
    return memcpy(allocate(reader, strlen(name)), name, strlen(name) + 1);
}

static uint32_t read_up_to(Reader* reader, uint32_t limit)
{
    double number = unpack_number(&reader->unpacker);
    reader->unpacker.has_failed |= !(number >= 0 && number <= limit);
    return reader->unpacker.has_failed ? 0 : (uint32_t)number;
}

static uint32_t read_count(Reader* reader, bool is_map, uint32_t limit)
{
    uint32_t count = unpack_count(&reader->unpacker, is_map);
    reader->unpacker.has_failed |= count > limit;
    return reader->unpacker.has_failed ? 0 : count;
}

/* Returns how many more items it has than we know of, which a later version may have added. */
static uint32_t open_tuple(Reader* reader, uint32_t known)
{
    uint32_t count = unpack_count(&reader->unpacker, false);
    reader->unpacker.has_failed |= count < known;
    return reader->unpacker.has_failed ? 0 : count - known;
}

static void read_facts(Reader* reader, Facts* facts)
{
    for (uint32_t left = read_count(reader, true, MAX_FACTS - facts->count); left > 0; left--) {
        Fact fact;
        unpack_text(&reader->unpacker, fact.name, sizeof fact.name);
        unpack_text(&reader->unpacker, fact.value, sizeof fact.value);
        facts_add(facts, fact.name, fact.value);
    }
}

static rtk_field read_field(Reader* reader)
{
    uint32_t more = open_tuple(reader, 8);
    rtk_field field = { .name = read_name(reader) };
    field.type = (rtk_field_type)read_up_to(reader, UINT8_MAX);
    field.offset = read_up_to(reader, UINT32_MAX);
    field.size = read_up_to(reader, UINT32_MAX);
    double precision = unpack_number(&reader->unpacker);
    field.precision = precision >= 0 && precision <= 1e30 ? (float)precision : -1;
    field.min = unpack_number(&reader->unpacker);
    field.max = unpack_number(&reader->unpacker);
    uint32_t flags = read_up_to(reader, UINT32_MAX);
    field.rewinds = flags & FIELD_REWINDS;
    field.server_only = flags & FIELD_SERVER_ONLY;
    field.owner_only = flags & FIELD_OWNER_ONLY;
    field.guess = (rtk_guess)(flags >> FIELD_GUESS_SHIFT & 3);
    unpack_skip(&reader->unpacker, more);
    return field;
}

static rtk_layout read_layout(Reader* reader, uint32_t max_size)
{
    uint32_t more = open_tuple(reader, 2);
    rtk_layout layout = { .size = read_up_to(reader, max_size) };
    uint32_t count = read_count(reader, false, layout.size), covered = 0;
    rtk_field* fields = allocate(reader, count * sizeof *fields);
    for (; layout.field_count < count && !reader->unpacker.has_failed; layout.field_count++) {
        const rtk_field* field = &fields[layout.field_count];
        fields[layout.field_count] = read_field(reader);
        reader->unpacker.has_failed |= !field_check(field, layout.size, NULL) || field->offset < covered;
        covered = field->offset + field->size;
    }
    layout.fields = fields;
    unpack_skip(&reader->unpacker, more);
    return layout;
}

static void read_table(Reader* reader)
{
    uint32_t more = open_tuple(reader, 6);
    TableInfo table = { .name = read_name(reader) };
    table.layout = read_layout(reader, 2 * MAX_RECORD_BYTES);
    table.kind = (TableKind)read_up_to(reader, TABLE_LISTS);
    table.id_limit = read_up_to(reader, UINT32_MAX);
    table.section = read_up_to(reader, MAX_SECTIONS - 1);
    table.entity_kind = read_up_to(reader, MAX_TABLES_READ);
    reader->unpacker.has_failed |= table.layout.size < (table.kind == TABLE_OBJECTS ? sizeof(uint32_t) : 1);
    ARRAY_PUSH(reader->description->tables) = table;
    unpack_skip(&reader->unpacker, more);
}

static void read_event(Reader* reader)
{
    uint32_t more = open_tuple(reader, 2);
    EventInfo event = { .name = read_name(reader) };
    event.data = read_layout(reader, RTK_MAX_EVENT_BYTES);
    ARRAY_PUSH(reader->description->events) = event;
    unpack_skip(&reader->unpacker, more);
}

static void read_member(Reader* reader, const char* key)
{
    Description* it = reader->description;
    if (strcmp(key, "about") == 0 || strcmp(key, "build") == 0 || strcmp(key, "settings") == 0) {
        read_facts(reader, key[0] == 'a' ? &it->about : key[0] == 'b' ? &it->build : &it->settings);
    } else if (strcmp(key, "sections") == 0) {
        for (uint32_t left = read_count(reader, false, MAX_SECTIONS - it->sections.count); left > 0; left--) {
            const char* name = read_name(reader);
            ARRAY_PUSH(it->sections) = name;
        }
    } else if (strcmp(key, "tables") == 0) {
        for (uint32_t left = read_count(reader, false, MAX_TABLES_READ - it->tables.count); left > 0; left--)
            read_table(reader);
    } else if (strcmp(key, "events") == 0) {
        for (uint32_t left = read_count(reader, false, RTK_MAX_EVENT_TYPES - it->events.count); left > 0; left--)
            read_event(reader);
    } else if (strcmp(key, "input") == 0) {
        it->input = read_layout(reader, sizeof(Input));
    } else if (strcmp(key, "command") == 0 || strcmp(key, "ticket") == 0 || strcmp(key, "backend_command") == 0) {
        NoticeKind kind = key[0] == 'c' ? NOTICE_COMMAND : key[0] == 't' ? NOTICE_TICKET : NOTICE_BACKEND_COMMAND;
        it->notices[kind] = read_layout(reader, sizeof(((Notice*)0)->data));
    } else {
        unpack_skip(&reader->unpacker, 1);
    }
}

static bool read_members(Reader* reader)
{
    Description* it = reader->description;
    for (uint32_t left = read_count(reader, true, MAX_FACTS); left > 0; left--) {
        const char* key = read_name(reader);
        read_member(reader, key);
        if (reader->unpacker.has_failed)
            return FAIL(reader->error, RTK_ERROR_FORMAT, "its \"%s\" is malformed", key);
    }
    it->is_view = strcmp(fact_of(&it->about, "holds"), "view") == 0;
    unsigned long max_players = strtoul(fact_of(&it->settings, "max_players"), NULL, 10);
    it->max_players = (uint32_t)MIN(max_players, RTK_MAX_PLAYERS);
    FOR_EACH (table, it->tables)
        if (table->section >= it->sections.count)
            return FAIL(reader->error, RTK_ERROR_FORMAT, "its table \"%s\" is in no section", table->name);
    return it->tables.count > 0 || FAIL(reader->error, RTK_ERROR_FORMAT, "it describes no tables");
}

Description* description_read(Block header, rtk_error* error)
{
    Bytes bytes = { 0 };
    Description* description = NEW(Description);
    bool is_good = block_unpack(header, &bytes, error)
        && read_members(&(Reader) { { bytes.items, bytes.count, 0, false }, description, error });
    ARRAY_FREE(bytes);
    if (is_good)
        return description;
    error_locate(error, "the header");
    description_destroy(description);
    return NULL;
}

void description_destroy(Description* description)
{
    if (!description)
        return;
    FOR_EACH (allocation, description->allocations)
        memory_free(*allocation);
    ARRAY_FREE(description->allocations);
    ARRAY_FREE(description->about);
    ARRAY_FREE(description->build);
    ARRAY_FREE(description->settings);
    ARRAY_FREE(description->sections);
    ARRAY_FREE(description->tables);
    ARRAY_FREE(description->events);
    memory_free(description);
}

const char* fact_of(const Facts* facts, const char* name)
{
    FOR_EACH (fact, *facts)
        if (strcmp(fact->name, name) == 0)
            return fact->value;
    return "";
}

void facts_add(Facts* facts, const char* name, const char* value)
{
    Fact fact;
    (void)snprintf(fact.name, sizeof fact.name, "%.31s", name);
    (void)snprintf(fact.value, sizeof fact.value, "%.95s", value);
    text_make_printable(fact.name);
    text_make_printable(fact.value);
    if (value[0])
        ARRAY_PUSH(*facts) = fact;
}

uint32_t table_named(const Description* description, const char* name)
{
    for (uint32_t table = 0; table < description->tables.count; table++)
        if (strcmp(description->tables.items[table].name, name) == 0)
            return table;
    return NO_ID;
}
