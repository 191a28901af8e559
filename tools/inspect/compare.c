#include "tools/inspect/compare.h"

#include "box2d/base/bytes.h"
#include "box2d/state/layout.h"
#include "tools/inspect/values.h"

#include <math.h>

enum { PRINTED_DIFFERENCES = 12 };

typedef struct {
    Differences* differences;
    const Still* stills[2]; /* NULL for inputs */
    bool is_view[2];
    const char* table_name;
    uint32_t tables[2], page, index;
} Comparison;

void differences_free(Differences* differences)
{
    json_decref(differences->listed);
    *differences = (Differences) { 0 };
}

/* Returns the entry to fill in, or NULL if it is only counted. */
static json_t* add_difference(const Comparison* it, const char* field)
{
    Differences* differences = it->differences;
    if (differences->count++ >= MAX_LISTED_DIFFERENCES)
        return NULL;
    Subject subject = { .body = NO_ID };
    int side = it->stills[0] && !still_record(it->stills[0], it->tables[0], it->page * PAGE_SLOTS + it->index);
    if (it->stills[0])
        subject = subject_of(it->stills[side], it->tables[side], it->page, it->index);
    else
        (void)snprintf(subject.text, sizeof subject.text, "%s of player %u", it->table_name, it->index);
    json_t* entry = json_pack("{s:s, s:s, s:I, s:s}", "entity", subject.text, "table", it->table_name, "id",
        (json_int_t)it->page * PAGE_SLOTS + it->index, "field", field);
    if (subject.body != NO_ID)
        json_object_set_new(entry, "body", json_integer(subject.body));
    differences->listed = differences->listed ? differences->listed : json_array();
    json_array_append_new(differences->listed, entry);
    return entry;
}

static void add_values(const Comparison* it, const char* field, json_t* a, json_t* b)
{
    json_object_set_new(add_difference(it, field), "values", json_pack("[o, o]", a, b));
}

/* Floats in the order of their values, with one step from each to the next. */
static int64_t rank_of_float(uint32_t bits)
{
    return bits >> 31 ? -(int64_t)(bits & INT32_MAX) : bits;
}

static void add_scalars(const Comparison* it, const rtk_field* field, uint32_t at, const uint8_t* a, const uint8_t* b)
{
    Label name = field_scalar_name(field, at);
    text_make_printable(name.text);
    json_t* entry = add_difference(it, field->type == RTK_TEXT ? field->name : name.text);
    if (!entry)
        return;
    json_object_set_new(entry, "values", json_pack("[o, o]", json_of_scalar(field, a), json_of_scalar(field, b)));
    if (!field_is_float(field))
        return;
    json_object_set_new(
        entry, "bits", json_pack("[o, o]", json_sprintf("%08x", load_u32(a)), json_sprintf("%08x", load_u32(b))));
    if (!isnan(load_float(a)) && !isnan(load_float(b)))
        json_object_set_new(
            entry, "ulps", json_integer(llabs(rank_of_float(load_u32(a)) - rank_of_float(load_u32(b)))));
}

/* The wire rounds to the nearest step, and clamps what is huge or not a number. */
static bool is_within_rounding(const rtk_field* field, const uint8_t* a, const uint8_t* b)
{
    double step = (double)field->precision * (field->type == RTK_ROTATION ? 2 * M_PI : 1);
    double left = field_read(field, a), right = field_read(field, b), size = fabs(left) + fabs(right);
    return step > 0 && (fabs(left - right) <= 0.6 * step + size * 0x1p-23 || !(size < 2e9 * step));
}

static void compare_field(const Comparison* it, const rtk_field* field, const uint8_t* a, const uint8_t* b)
{
    bool is_rounded = it->is_view[0] != it->is_view[1];
    bool is_unsent = (field->server_only && (it->is_view[0] || it->is_view[1]))
        || (field->owner_only
            && ((it->is_view[0] && memory_is_zero(a, field->size))
                || (it->is_view[1] && memory_is_zero(b, field->size))));
    uint32_t size = field->type == RTK_TEXT ? field->size : field_scalar_size(field);
    for (uint32_t at = 0; !is_unsent && at < field->size; at += size)
        if (memcmp(a + at, b + at, size) != 0 && !(is_rounded && is_within_rounding(field, a + at, b + at)))
            add_scalars(it, field, at, a + at, b + at);
}

static void compare_records(
    const Comparison* it, const rtk_layout* const layouts[2], const uint8_t* a, const uint8_t* b)
{
    for (uint32_t i = 0; i < layouts[0]->field_count; i++) {
        const rtk_field* field = &layouts[0]->fields[i];
        bool is_in_place = i < layouts[1]->field_count && strcmp(layouts[1]->fields[i].name, field->name) == 0;
        const rtk_field* other = is_in_place ? &layouts[1]->fields[i] : field_named(layouts[1], field->name);
        if (other && other->type == field->type && other->size == field->size)
            compare_field(it, field, a + field->offset, b + other->offset);
    }
}

static void compare_page(Comparison* it)
{
    static const uint8_t zeros[2 * MAX_RECORD_BYTES];
    const TableInfo* tables[2] = { still_table(it->stills[0], it->tables[0]),
        still_table(it->stills[1], it->tables[1]) };
    const Leaf* leaves[2] = { still_leaf(it->stills[0], it->tables[0], it->page),
        still_leaf(it->stills[1], it->tables[1], it->page) };
    uint32_t counts[2] = { leaves[0] ? leaves[0]->count : 0, leaves[1] ? leaves[1]->count : 0 };
    if (tables[0]->kind == TABLE_LISTS && counts[0] != counts[1]) {
        it->index = MIN(counts[0], counts[1]);
        add_values(it, "count", json_integer(counts[0]), json_integer(counts[1]));
        return;
    }
    for (it->index = 0; it->index < MAX(counts[0], counts[1]); it->index++) {
        const uint8_t* records[2];
        bool is_used[2];
        for (int side = 0; side < 2; side++) {
            records[side] = it->index < counts[side]
                ? leaves[side]->records + (size_t)it->index * tables[side]->layout.size
                : zeros;
            is_used[side] = record_is_used(tables[side], records[side]);
        }
        if ((it->is_view[0] && !is_used[0]) || (it->is_view[1] && !is_used[1]))
            continue;
        if (tables[0]->kind == TABLE_OBJECTS && is_used[0] != is_used[1])
            add_values(it, "exists", json_boolean(is_used[0]), json_boolean(is_used[1]));
        else
            compare_records(
                it, (const rtk_layout*[]) { &tables[0]->layout, &tables[1]->layout }, records[0], records[1]);
    }
}

static uint32_t next_page(const Still* still, uint32_t table, uint32_t page)
{
    uint32_t place = still_place_of(still, table, page);
    return place < still->leaves.count && still->leaves.items[place].table == table ? still->leaves.items[place].page
                                                                                    : NO_ID;
}

static void compare_table(Comparison* it, uint32_t number)
{
    const TableInfo* table = still_table(it->stills[0], number);
    const Description* other = it->stills[1]->description;
    bool is_in_place = number < other->tables.count && strcmp(other->tables.items[number].name, table->name) == 0;
    it->table_name = table->name;
    it->tables[0] = number;
    it->tables[1] = is_in_place ? number : table_named(other, table->name);
    if (it->tables[1] == NO_ID || other->tables.items[it->tables[1]].kind != table->kind
        || (table->kind == TABLE_LISTS && (it->is_view[0] || it->is_view[1])))
        return;
    for (it->page = 0;; it->page++) {
        uint32_t pages[2] = { next_page(it->stills[0], it->tables[0], it->page),
            next_page(it->stills[1], it->tables[1], it->page) };
        it->page = MIN(pages[0], pages[1]);
        if (it->page == NO_ID)
            return;
        compare_page(it);
    }
}

void compare_stills(const Still* a, const Still* b, Differences* differences)
{
    Comparison it = { differences, { a, b }, .is_view = { a->description->is_view, b->description->is_view } };
    for (uint32_t section = 0; section < a->description->sections.count; section++)
        for (uint32_t table = 0; table < a->description->tables.count; table++)
            if (still_table(a, table)->section == section)
                compare_table(&it, table);
}

static json_t* json_of_notice(const Notice* notice)
{
    return notice ? json_sprintf("%s by player %u", NOTICE_NAMES[notice->kind], notice->player) : json_null();
}

void compare_inputs(const Description* const descriptions[2], const TickInput inputs[2], Differences* differences)
{
    Comparison it = { differences, .table_name = "input" };
    const rtk_layout* layouts[2] = { &descriptions[0]->input, &descriptions[1]->input };
    for (it.index = 0; it.index < MIN(descriptions[0]->max_players, descriptions[1]->max_players); it.index++)
        compare_records(&it, layouts, inputs[0].inputs + (size_t)it.index * layouts[0]->size,
            inputs[1].inputs + (size_t)it.index * layouts[1]->size);
    for (uint32_t i = 0; i < MAX(inputs[0].notices.count, inputs[1].notices.count); i++) {
        const Notice *a = i < inputs[0].notices.count ? &inputs[0].notices.items[i] : NULL,
                     *b = i < inputs[1].notices.count ? &inputs[1].notices.items[i] : NULL;
        bool is_alike = a && b && a->kind == b->kind && a->player == b->player;
        it.index = a ? a->player : b ? b->player : 0;
        it.table_name = is_alike ? NOTICE_NAMES[a->kind] : "notice";
        if (is_alike)
            compare_records(&it,
                (const rtk_layout*[]) { &descriptions[0]->notices[a->kind], &descriptions[1]->notices[a->kind] },
                a->data, b->data);
        else
            add_values(&it, "kind", json_of_notice(a), json_of_notice(b));
    }
}

static const char* text_at(const json_t* entry, const char* key)
{
    return json_string_value(json_object_get(entry, key));
}

static void print_side(const json_t* entry, size_t side, const char* name, int width)
{
    char* value =
        json_dumps(json_array_get(json_object_get(entry, "values"), side), JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    const char* bits = json_string_value(json_array_get(json_object_get(entry, "bits"), side));
    printf(bits ? "    %-*s  %-15s  0x%s\n" : "    %-*s  %s\n", width, name, value ? value : "", bits);
    free(value);
}

void differences_print(const Differences* differences, const char* name_a, const char* name_b)
{
    int width = (int)MAX(strlen(name_a), strlen(name_b));
    for (size_t i = 0; i < MIN(differences->count, (uint64_t)PRINTED_DIFFERENCES); i++) {
        const json_t *entry = json_array_get(differences->listed, i), *ulps = json_object_get(entry, "ulps");
        printf("  %s: %s", text_at(entry, "entity"), text_at(entry, "field"));
        if (ulps)
            printf(", %lld ulp%s apart", json_integer_value(ulps), json_integer_value(ulps) == 1 ? "" : "s");
        putchar('\n');
        print_side(entry, 0, name_a, width);
        print_side(entry, 1, name_b, width);
    }
    if (differences->count > PRINTED_DIFFERENCES)
        printf("  and %llu more; --json lists up to %d\n", (unsigned long long)differences->count - PRINTED_DIFFERENCES,
            MAX_LISTED_DIFFERENCES);
}
