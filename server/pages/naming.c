#include "server/pages/naming.h"

#include "box2d/base/bytes.h"

#include <stdio.h>

const uint8_t* still_field(const Still* still, uint32_t table, uint32_t id, const char* field, rtk_field_type type)
{
    const uint8_t* record = still_record(still, table, id);
    const rtk_field* found = record ? field_named(&still_table(still, table)->layout, field) : NULL;
    return found && found->type == type ? record + found->offset : NULL;
}

static uint32_t body_named_by(const Still* still, uint32_t table, uint32_t id, const char* field)
{
    const uint8_t* handle = still_field(still, table, id, field, RTK_HANDLE);
    const uint8_t* body =
        handle ? still_record(still, table_named(still->description, "body"), load_u32(handle)) : NULL;
    return body && memcmp(body, handle + 4, 1) == 0 ? load_u32(handle) : NO_ID;
}

/* Whose it is, or the entity that it belongs to. */
static void describe_role(const Still* still, uint32_t body, char* text, size_t capacity)
{
    const Description* description = still->description;
    uint32_t players = table_named(description, "player");
    for (uint32_t player = 0; player < description->max_players; player++)
        if (body_named_by(still, players, player, "body") == body)
            (void)snprintf(text, capacity, " (player %u)", player);
    const uint8_t* entity = still_field(still, table_named(description, "entity of body"), body, "entity", RTK_HANDLE);
    for (uint32_t table = 0; entity && !text[0] && table < description->tables.count; table++)
        if (still_table(still, table)->entity_kind == 1 + load_u32(entity) / MAX_IDS
            && body_named_by(still, table, load_u32(entity) % MAX_IDS, "body") == body)
            (void)snprintf(text, capacity, " (%.30s %u)", still_table(still, table)->name, load_u32(entity) % MAX_IDS);
}

static Subject on_body(const Still* still, const char* before, uint32_t body)
{
    Subject subject = { .body = body };
    uint32_t names = table_named(still->description, "name of body");
    const char* name = (const char*)still_field(still, names, body, "text", RTK_TEXT);
    int length = name ? (int)MIN(field_named(&still_table(still, names)->layout, "text")->size, 63U) : 0;
    char role[48] = "";
    describe_role(still, body, role, sizeof role);
    (void)snprintf(subject.text, sizeof subject.text, "%.56sbody %u%s%.*s%s%s", before, body, name ? " \"" : "", length,
        name ? name : "", name ? "\"" : "", role);
    text_make_printable(subject.text);
    return subject;
}

static bool is_about(const TableInfo* table, const char* what)
{
    const char* last_word = strrchr(table->name, ' ');
    return !table->entity_kind && table->kind != TABLE_LISTS
        && strcmp(last_word ? last_word + 1 : table->name, what) == 0;
}

Subject subject_of(const Still* still, uint32_t table, uint32_t page, uint32_t index)
{
    const TableInfo* info = still_table(still, table);
    uint32_t id = page * PAGE_SLOTS + index;
    Subject subject = { .body = NO_ID };
    if (is_about(info, "body"))
        return on_body(still, "", id);
    if (is_about(info, "shape") || is_about(info, "joint")) {
        const char* what = is_about(info, "shape") ? "shape" : "joint";
        uint32_t body =
            body_named_by(still, table_named(still->description, what), id, is_about(info, "shape") ? "body" : "b");
        (void)snprintf(subject.text, sizeof subject.text, body == NO_ID ? "%s %u" : "%s %u of ", what, id);
        return body == NO_ID ? subject : on_body(still, subject.text, body);
    }
    if (info->kind == TABLE_LISTS && info->id_limit > 1)
        (void)snprintf(subject.text, sizeof subject.text, "%.60s %u of page %u", info->name, index, page);
    else
        (void)snprintf(subject.text, sizeof subject.text,
            info->kind != TABLE_LISTS && info->id_limit == 1 ? "%.60s" : "%.60s %u", info->name, id);
    text_make_printable(subject.text); /* the name may have been cut within a character */
    subject.body = info->kind == TABLE_OBJECTS ? body_named_by(still, table, id, "body") : NO_ID;
    return subject;
}
