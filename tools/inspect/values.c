#include "tools/inspect/values.h"

const char* const NOTICE_NAMES[NOTICE_KIND_COUNT] = { "join", "join as a bot", "leave", "away", "back", "command",
    "ticket", "backend command" };

static void name_game_event(
    json_t* event, const Description* description, const TableInfo* table, const uint8_t* record)
{
    const rtk_field* data = field_named(&table->layout, "data");
    json_int_t type = json_integer_value(json_object_get(event, "type"));
    if (!data || type < 0 || type >= description->events.count
        || description->events.items[type].data.size > data->size)
        return;
    const EventInfo* info = &description->events.items[type];
    json_object_set_new(event, "type", json_string(info->name));
    json_object_set_new(event, "data", json_with_record(json_object(), &info->data, record + data->offset, false));
}

/* A record has the owner plus one, and an event has RTK_NOBODY. Both read better as the player, or null. */
static void name_player(json_t* object, const char* key, json_int_t excess)
{
    json_int_t player = json_whole_at(object, key) - excess;
    if (json_object_get(object, key))
        json_object_set_new(object, key, player >= 0 && player < RTK_MAX_PLAYERS ? json_integer(player) : json_null());
}

static json_t* json_of_table(const Still* still, uint32_t number)
{
    const TableInfo* table = still_table(still, number);
    json_t* records = json_array();
    for (uint32_t place = still_place_of(still, number, 0);
         place < still->leaves.count && still->leaves.items[place].table == number; place++) {
        const Leaf* leaf = &still->leaves.items[place];
        for (uint32_t index = 0; index < leaf->count; index++) {
            const uint8_t* record = leaf->records + (size_t)index * table->layout.size;
            if (!record_is_used(table, record))
                continue;
            json_t* object = table->kind == TABLE_LISTS
                ? json_pack("{s:I}", "page", (json_int_t)leaf->page)
                : json_pack("{s:I}", "id", (json_int_t)leaf->page * PAGE_SLOTS + index);
            json_array_append_new(
                records, json_with_record(object, &table->layout, record, still->description->is_view));
            if (table->entity_kind || number == table_named(still->description, "player")) {
                name_player(object, "owner", 1);
            } else if (number == table_named(still->description, "game event")) {
                name_player(object, "player", 0);
                name_game_event(object, still->description, table, record);
            }
        }
    }
    return records;
}

void json_add_still(json_t* object, const Still* still)
{
    json_t *tables = json_object(), *entities = json_object();
    for (uint32_t number = 0; number < still->description->tables.count; number++) {
        const TableInfo* table = still_table(still, number);
        json_t *group = table->entity_kind ? entities : tables, *records = json_of_table(still, number);
        /* Two kinds may have one name. */
        if (json_array_extend(json_object_get(group, table->name), records) != 0)
            json_object_set(group, table->name, records);
        json_decref(records);
    }
    json_object_set_new(object, "tables", tables);
    json_object_set_new(object, "entities", entities);
}

void json_add_inputs(json_t* object, const Still* still, const TickInput* input)
{
    const Description* description = still->description;
    json_t *inputs = json_array(), *notices = json_array();
    for (uint32_t player = 0; player < description->max_players; player++)
        if (still_record(still, table_named(description, "player"), player))
            json_array_append_new(inputs,
                json_with_record(json_pack("{s:i}", "player", (int)player), &description->input,
                    input->inputs + (size_t)player * description->input.size, false));
    FOR_EACH (notice, input->notices) {
        const rtk_layout* layout = &description->notices[notice->kind];
        json_t* data = layout->size > 0 ? json_with_record(json_object(), layout, notice->data, false) : NULL;
        json_array_append_new(notices,
            json_pack(
                "{s:s, s:i, s:o*}", "kind", NOTICE_NAMES[notice->kind], "player", (int)notice->player, "data", data));
    }
    json_object_set_new(object, "inputs", inputs);
    json_object_set_new(object, "notices", notices);
}

json_t* json_of_facts(const Facts* facts)
{
    json_t* object = json_object();
    FOR_EACH (fact, *facts)
        json_object_set_new(object, fact->name, json_string(fact->value));
    return object;
}
