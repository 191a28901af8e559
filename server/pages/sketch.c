#include "server/pages/sketch.h"

#include "box2d/base/bytes.h"
#include "box2d/base/hash.h"
#include "box2d/state/layout.h"

#include <math.h>
#include <stdio.h>

/* Well past the bounds of any world. */
#define MAX_COORDINATE 1e8f

/* A field of a table. Either may be missing, and it then reads as zeros. */
typedef struct {
    uint32_t table;
    const rtk_field* field;
} Column;

/* Stands for any type of whole number. */
#define WHOLE RTK_U32

static Column column_of(const Still* still, const char* table_name, const char* name, rtk_field_type type)
{
    uint32_t table = table_named(still->description, table_name);
    const rtk_field* field = table == NO_ID ? NULL : field_named(&still_table(still, table)->layout, name);
    return (Column) { table, field && (type == WHOLE ? field->type <= RTK_I64 : field->type == type) ? field : NULL };
}

static uint32_t whole_in(const uint8_t* record, Column column)
{
    double value = record && column.field ? field_read(column.field, record + column.field->offset) : 0;
    return (uint32_t)CLAMP(value, 0, UINT32_MAX);
}

/* Of a vector or a rotation. */
static rtk_vec2 pair_in(const uint8_t* record, Column column, uint32_t index)
{
    rtk_vec2 pair = { 0, 0 };
    if (record && column.field && index < column.field->size / sizeof pair)
        memcpy(&pair, record + column.field->offset + index * sizeof pair, sizeof pair);
    return pair;
}

static bool is_drawable(rtk_vec2 point)
{
    return fabsf(point.x) <= MAX_COORDINATE && fabsf(point.y) <= MAX_COORDINATE;
}

static uint64_t hash_in(const Still* still, Column column, uint32_t id, uint64_t seed)
{
    const uint8_t* record = column.field ? still_record(still, column.table, id) : NULL;
    return record ? hash_bytes(record + column.field->offset, column.field->size, seed) : seed;
}

/* The first at or after this id that is in use, or NO_ID. */
static uint32_t next_used(const Still* still, uint32_t table, uint32_t id)
{
    for (uint32_t place = still_place_of(still, table, id / PAGE_SLOTS);
         place < still->leaves.count && still->leaves.items[place].table == table; place++) {
        const Leaf* leaf = &still->leaves.items[place];
        const TableInfo* info = still_table(still, table);
        for (uint32_t index = leaf->page == id / PAGE_SLOTS ? id % PAGE_SLOTS : 0;
             index < MIN(leaf->count, (uint32_t)PAGE_SLOTS); index++)
            if (record_is_used(info, leaf->records + (size_t)index * info->layout.size))
                return leaf->page * PAGE_SLOTS + index;
    }
    return NO_ID;
}

#define FOR_EACH_USED(id, still, table)                                                                                \
    for (uint32_t id = next_used(still, table, 0); id != NO_ID; id = next_used(still, table, id + 1))

Figure* sketch_find(const Sketch* sketch, uint32_t body)
{
    uint32_t low = 0;
    for (uint32_t high = sketch->figures.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (sketch->figures.items[middle].id < body)
            low = middle + 1;
        else
            high = middle;
    }
    return low < sketch->figures.count && sketch->figures.items[low].id == body ? &sketch->figures.items[low] : NULL;
}

/* A view holds only the low bits of a body's generation. */
static Figure* figure_in(const Sketch* sketch, const uint8_t* record, Column column)
{
    const uint8_t* handle = record && column.field ? record + column.field->offset : NULL;
    Figure* figure = handle ? sketch_find(sketch, load_u32(handle)) : NULL;
    return figure && (uint8_t)figure->generation == handle[4] ? figure : NULL;
}

/* ---- Bodies ---- */

static void read_bodies(Sketch* sketch, const Still* still)
{
    const Column generation = column_of(still, "body", "generation", WHOLE),
                 type = column_of(still, "body", "type", WHOLE), disabled = column_of(still, "body", "disabled", WHOLE),
                 position = column_of(still, "motion of body", "position", RTK_VEC2),
                 rotation = column_of(still, "motion of body", "rotation", RTK_ROTATION),
                 asleep = column_of(still, "motion of body", "next_asleep", WHOLE),
                 name = column_of(still, "name of body", "text", RTK_TEXT),
                 entity = column_of(still, "entity of body", "entity", RTK_HANDLE);
    FOR_EACH_USED (id, still, type.table) {
        const uint8_t *body = still_record(still, type.table, id), *motion = still_record(still, position.table, id);
        rtk_vec2 place = pair_in(motion, position, 0), turn = pair_in(motion, rotation, 0);
        if (!motion || !position.field || !is_drawable(place) || !is_drawable(turn)
            || sketch->figures.count == MAX_SKETCHED_BODIES) {
            sketch->left_out++;
            continue;
        }
        const uint32_t traits[] = { whole_in(body, generation), whole_in(body, type), whole_in(body, disabled) };
        ARRAY_PUSH(sketch->figures) = (Figure) { id, traits[0], traits[1], NO_ID, NO_ID, traits[2] != 0,
            whole_in(motion, asleep) != 0, place, turn.x, turn.y,
            hash_in(still, name, id, hash_in(still, entity, id, hash_bytes(traits, sizeof traits, 0))) };
    }
}

static void read_players(const Sketch* sketch, const Still* still)
{
    const Column body = column_of(still, "player", "body", RTK_HANDLE);
    for (uint32_t player = 0; player < still->description->max_players; player++) {
        Figure* figure = figure_in(sketch, still_record(still, body.table, player), body);
        if (figure) {
            figure->player = player;
            figure->look = hash_bytes(&player, sizeof player, figure->look);
        }
    }
}

/* ---- Parts ---- */

static void add_part(Sketch* sketch, Figure* figure, Part part, const rtk_vec2* points)
{
    bool is_good = part.point_count > 0 && part.radius >= 0 && part.radius <= MAX_COORDINATE;
    for (uint32_t i = 0; i < part.point_count; i++)
        is_good &= is_drawable(points[i]);
    if (!is_good || sketch->parts.count == MAX_SKETCHED_PARTS) {
        sketch->left_out++;
        return;
    }
    const uint32_t traits[] = { part.is_joint, load_u32(&part.radius), part.is_sensor, part.is_disabled, part.body_a };
    figure->look =
        hash_bytes(points, part.point_count * sizeof *points, hash_bytes(traits, sizeof traits, figure->look));
    part.first_point = sketch->points.count;
    part.next = figure->first_part;
    figure->first_part = sketch->parts.count;
    ARRAY_PUSH(sketch->parts) = part;
    for (uint32_t i = 0; i < part.point_count; i++)
        ARRAY_PUSH(sketch->points) = points[i];
}

/* A view gives each shape its own points. A state lists those of a page's shapes together. */
typedef struct {
    Column own, listed;
    uint32_t page;
    uint64_t first; /* of the next shape's in that page's list */
} PointSource;

/* Call it for every shape, in order. Returns how many it read, which is none unless all are there. */
static uint32_t take_points(const Still* still, PointSource* source, uint32_t shape, uint32_t count, rtk_vec2* points)
{
    uint64_t first = source->page == shape / PAGE_SLOTS ? source->first : 0;
    source->page = shape / PAGE_SLOTS;
    source->first = first + count;
    const uint8_t* own = source->own.field ? still_record(still, source->own.table, shape) : NULL;
    const Leaf* list = source->listed.field ? still_leaf(still, source->listed.table, source->page) : NULL;
    bool has_all =
        source->own.field ? count <= source->own.field->size / sizeof *points : list && first + count <= list->count;
    if (!has_all || count > MAX_SKETCHED_POINTS)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        points[i] = source->own.field
            ? pair_in(own, source->own, i)
            : pair_in(list->records + (first + i) * still_table(still, list->table)->layout.size, source->listed, 0);
    return count;
}

static void read_shapes(Sketch* sketch, const Still* still)
{
    const Column kind = column_of(still, "shape", "kind", WHOLE), body = column_of(still, "shape", "body", RTK_HANDLE),
                 point_count = column_of(still, "shape", "point_count", WHOLE),
                 radius = column_of(still, "shape", "radius", RTK_FLOAT),
                 sensor = column_of(still, "shape", "sensor", WHOLE),
                 disabled = column_of(still, "shape", "disabled", WHOLE);
    PointSource source = { .own = column_of(still, "points of shape", "points", RTK_VEC2),
        .listed = column_of(still, "point", "point", RTK_VEC2) };
    FOR_EACH_USED (id, still, kind.table) {
        const uint8_t* shape = still_record(still, kind.table, id);
        rtk_vec2 points[MAX_SKETCHED_POINTS];
        uint32_t count = take_points(still, &source, id, whole_in(shape, point_count), points);
        Figure* figure = figure_in(sketch, shape, body);
        /* A link's other two points are its neighbours'. */
        Part part = { .point_count = whole_in(shape, kind) == RTK_CHAIN_LINK ? MIN(count, 2U) : count,
            .radius = radius.field ? load_float(shape + radius.field->offset) : 0,
            .is_sensor = whole_in(shape, sensor) != 0,
            .is_disabled = whole_in(shape, disabled) != 0 };
        if (figure)
            add_part(sketch, figure, part, points);
    }
}

static void read_joints(Sketch* sketch, const Still* still)
{
    const Column type = column_of(still, "joint", "type", WHOLE), a = column_of(still, "joint", "a", RTK_HANDLE),
                 b = column_of(still, "joint", "b", RTK_HANDLE),
                 anchor_a = column_of(still, "joint", "anchor_a", RTK_VEC2),
                 anchor_b = column_of(still, "joint", "anchor_b", RTK_VEC2),
                 ground_a = column_of(still, "options of joint", "ground_a", RTK_VEC2),
                 ground_b = column_of(still, "options of joint", "ground_b", RTK_VEC2),
                 target = column_of(still, "options of joint", "point", RTK_VEC2);
    FOR_EACH_USED (id, still, type.table) {
        const uint8_t *joint = still_record(still, type.table, id), *options = still_record(still, target.table, id);
        Figure *figure_a = figure_in(sketch, joint, a), *figure_b = figure_in(sketch, joint, b);
        rtk_vec2 points[4] = { pair_in(joint, anchor_b, 0) };
        Part part = { .point_count = 1, .is_joint = true, .body_a = NO_ID };
        if (whole_in(joint, type) == RTK_PULLEY) {
            points[part.point_count++] = pair_in(options, ground_b, 0);
            points[part.point_count++] = pair_in(options, ground_a, 0);
        }
        if (whole_in(joint, type) == RTK_MOUSE) {
            points[part.point_count++] = pair_in(options, target, 0);
        } else if (figure_a) {
            points[part.point_count++] = pair_in(joint, anchor_a, 0);
            part.body_a = figure_a->id;
        }
        if (figure_b)
            add_part(sketch, figure_b, part, points);
    }
}

static void read_level(Sketch* sketch, const Still* still)
{
    const Column level = column_of(still, "match", "level", RTK_TEXT);
    const uint8_t* match = level.field ? still_record(still, level.table, 0) : NULL;
    (void)snprintf(sketch->level, sizeof sketch->level, "%.*s", match ? (int)level.field->size : 0,
        match ? (const char*)match + level.field->offset : "");
    text_make_printable(sketch->level);
}

void sketch_read(Sketch* sketch, const Still* still)
{
    sketch->figures.count = sketch->parts.count = sketch->points.count = sketch->left_out = 0;
    read_bodies(sketch, still);
    read_players(sketch, still);
    read_shapes(sketch, still);
    read_joints(sketch, still);
    read_level(sketch, still);
}

void sketch_free(Sketch* sketch)
{
    ARRAY_FREE(sketch->figures);
    ARRAY_FREE(sketch->parts);
    ARRAY_FREE(sketch->points);
}
