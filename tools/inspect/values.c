#include "tools/inspect/values.h"

#include "box2d/base/bytes.h"
#include "box2d/state/layout.h"

#include <math.h>

const char* const NOTICE_NAMES[NOTICE_KIND_COUNT] = { "join", "join as a bot", "leave", "away", "back", "command" };

static json_t* json_of_text(const uint8_t* bytes, uint32_t size)
{
    char* text = memcpy(memory_zeroed(size + 1), bytes, size);
    text_make_printable(text);
    json_t* json = json_string(text);
    memory_free(text);
    return json;
}

json_t* json_of_scalar(const rtk_field* field, const uint8_t* scalar)
{
    if (field->type == RTK_TEXT)
        return json_of_text(scalar, field->size);
    double value = field_read(field, scalar);
    if (field->type == RTK_BOOL && value <= 1)
        return json_boolean(value == 1);
    if (!isfinite(value) || (!field_is_float(field) && fabs(value) >= 0x1p53))
        return json_string(field_scalar_text(field, scalar).text);
    return field_is_float(field) ? json_real(value) : json_integer((json_int_t)value);
}

static json_t* json_of_element(const rtk_field* field, const uint8_t* at)
{
    if (field->type == RTK_HANDLE && memory_is_zero(at, sizeof(rtk_body)))
        return json_null();
    if (field_element_size(field) == field_scalar_size(field))
        return json_of_scalar(field, at);
    json_t *first = json_of_scalar(field, at), *second = json_of_scalar(field, at + field_scalar_size(field));
    if (field->type == RTK_VEC2)
        return json_pack("[o, o]", first, second);
    bool is_handle = field->type == RTK_HANDLE;
    return json_pack("{s:o, s:o}", is_handle ? "id" : "sine", first, is_handle ? "generation" : "cosine", second);
}

static json_t* json_of_field(const rtk_field* field, const uint8_t* record)
{
    if (field->type == RTK_TEXT || field->size == field_element_size(field))
        return json_of_element(field, record + field->offset);
    json_t* array = json_array();
    for (uint32_t at = 0; at < field->size; at += field_element_size(field))
        json_array_append_new(array, json_of_element(field, record + field->offset + at));
    return array;
}

/* A game's field may have the name of one of ours. */
static json_t* with_fields(json_t* object, const rtk_layout* layout, const uint8_t* record, bool is_view)
{
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        char name[300];
        (void)snprintf(name, sizeof name, json_object_get(object, field->name) ? "data.%s" : "%s", field->name);
        if (!is_view || !field->server_only)
            json_object_set_new(object, name, json_of_field(field, record));
    }
    return object;
}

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
    json_object_set_new(event, "data", with_fields(json_object(), &info->data, record + data->offset, false));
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
            json_array_append_new(records, with_fields(object, &table->layout, record, still->description->is_view));
            if (number == table_named(still->description, "game event"))
                name_game_event(object, still->description, table, record);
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
                with_fields(json_pack("{s:i}", "player", (int)player), &description->input,
                    input->inputs + (size_t)player * description->input.size, false));
    FOR_EACH (notice, input->notices) {
        json_t* command = notice->kind == NOTICE_COMMAND
            ? with_fields(json_object(), &description->command, notice->command, false)
            : NULL;
        json_array_append_new(notices,
            json_pack("{s:s, s:i, s:o*}", "kind", NOTICE_NAMES[notice->kind], "player", (int)notice->player, "command",
                command));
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
