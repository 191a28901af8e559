#include "proto/wire/schema.h"

_Static_assert(RTK_MAX_INPUT_BYTES + sizeof(TicketHeader) / 4 <= MAX_WORDS && sizeof(Viewpoint) <= sizeof(TicketHeader),
    "an input or a notice is never divided");

static const rtk_field MOTION_UNIT_FIELDS[] = { { RTK_FIELD(MotionUnit, generation, RTK_U32) },
    { RTK_FIELD(MotionUnit, teleports, RTK_U8) }, { RTK_FIELD(MotionUnit, asleep, RTK_BOOL) } };
static const rtk_field SHAPE_UNIT_FIELDS[] = { { RTK_FIELD(ShapeUnit, points, RTK_VEC2) } };

static void add_motion_words(WordRules* words, const rtk_layout* motion)
{
    enum { POSE_FIELDS = 2 };
    word_rules_add(words, &(rtk_layout) { motion->fields, POSE_FIELDS, 0 }, FOR_ALL);
    word_rules_add(words, &(rtk_layout)RTK_LAYOUT(MotionUnit, MOTION_UNIT_FIELDS), FOR_ALL);
    word_rules_add(
        words, &(rtk_layout) { motion->fields + POSE_FIELDS, motion->field_count - POSE_FIELDS, 0 }, FOR_ALL);
}

static void add_streams(Schema* schema, uint32_t table, Audience audience)
{
    const TableDesc* desc = &schema->rules->tables[table];
    uint32_t first = schema->words.count;
    if (table == MOTIONS)
        add_motion_words(&schema->words, &desc->layout);
    else
        word_rules_add(&schema->words, &desc->layout, audience);
    if (table == SHAPES)
        word_rules_add(&schema->words, &(rtk_layout)RTK_LAYOUT(ShapeUnit, SHAPE_UNIT_FIELDS), FOR_ALL);
    for (; first < schema->words.count; first += MAX_UNIT_WORDS) {
        uint32_t count = MIN(schema->words.count - first, (uint32_t)MAX_UNIT_WORDS);
        ARRAY_PUSH(schema->streams) =
            (Stream) { table, desc->id_limit, audience, table == MOTIONS ? POSE_WORDS : count, { NULL, count } };
    }
}

static Packer add_packer(Schema* schema, const rtk_layout* layout)
{
    uint32_t first = schema->words.count;
    word_rules_add(&schema->words, layout, FOR_ALL);
    return (Packer) { NULL, schema->words.count - first };
}

/* Once the rules have stopped moving, in the order in which they were added. */
static void point_packers(Schema* schema)
{
    const WordRule* next = schema->words.items;
    FOR_EACH (stream, schema->streams)
        stream->packer.rules = next, next += stream->packer.count;
    FOR_EACH (event, schema->events)
        event->rules = next, next += event->count;
    schema->input.rules = next;
    next += schema->input.count;
    for (NoticeKind kind = 0; kind < NOTICE_KIND_COUNT; kind++)
        schema->notices[kind].rules = next, next += schema->notices[kind].count;
}

Schema* schema_create(const rtk_game* game, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    Rules* rules = rules_create(game, error);
    if (!rules)
        return NULL;
    Schema* schema = NEW(Schema);
    schema->rules = rules;
    for (uint32_t table = 0; table < rules->table_count; table++) {
        if (rules->tables[table].kind != TABLE_LISTS)
            add_streams(schema, table, FOR_ALL);
        if (table == PLAYERS || table >= FIRST_KIND)
            add_streams(schema, table, FOR_OWNER);
        schema->first_streams[table + 1] = schema->streams.count;
    }
    for (uint32_t type = 0; type < game->event_count; type++) {
        Packer packer = add_packer(schema, &game->events[type].data);
        ARRAY_PUSH(schema->events) = packer;
    }
    schema->input = add_packer(schema, &rules->input);
    for (NoticeKind kind = 0; kind < NOTICE_KIND_COUNT; kind++)
        schema->notices[kind] = add_packer(schema, notice_layout(rules, kind));
    point_packers(schema);
    input_settle(schema, &schema->neutral_input);
    return schema;
}

void schema_destroy(Schema* schema)
{
    if (!schema)
        return;
    rules_destroy(schema->rules);
    ARRAY_FREE(schema->streams);
    ARRAY_FREE(schema->events);
    ARRAY_FREE(schema->words);
    memory_free(schema);
}

static void complete_motion(const Store* store, uint32_t id, uint32_t tick, MotionUnit* unit)
{
    const Body* body = table_find_at(&store->tables[BODIES], id, tick);
    unit->generation = body ? body->generation : 0;
    unit->teleports = body ? body->teleports : 0;
    unit->asleep = unit->motion.next_asleep != 0;
}

static void complete_shape(const Store* store, uint32_t id, uint32_t tick, ShapeUnit* unit)
{
    memset(unit->points, 0, sizeof unit->points);
    if (!generation_is_live(unit->shape.generation)) {
        unit->shape = (Shape) { .generation = unit->shape.generation };
        return;
    }
    const Chunk* shapes = page_at(table_page(&store->tables[SHAPES], id / PAGE_SLOTS), tick);
    const Chunk* points = page_at(table_page(&store->tables[POINTS], id / PAGE_SLOTS), tick);
    uint32_t offset = shape_point_offset((const Shape*)shapes->records, shapes->count, id);
    memcpy(unit->points, (const rtk_vec2*)points->records + offset, unit->shape.point_count * sizeof(rtk_vec2));
}

void stream_read(const Stream* stream, const Store* store, uint32_t id, uint32_t tick, uint32_t* words)
{
    UnitRecord record;
    table_read_at(&store->tables[stream->table], id, tick, &record);
    if (stream->table == MOTIONS)
        complete_motion(store, id, tick, &record.motion);
    if (stream->table == SHAPES)
        complete_shape(store, id, tick, &record.shape);
    pack_words(stream->packer, &record, words);
    if (stream->table == MOTIONS)
        words[WORD_ANGLE] = (uint32_t)low_bits(words[WORD_ANGLE], ANGLE_BITS);
}

static void round_trip(const rtk_layout* layout, Packer packer, void* record)
{
    uint32_t words[MAX_WORDS];
    pack_words(packer, record, words);
    unpack_words(packer, words, record);
    input_sanitize(layout, record);
}

/* A value that rounding could not settle would come out differently on an exact client. */
static void settle(const rtk_layout* layout, Packer packer, void* record)
{
    _Alignas(8) uint8_t again[MAX(sizeof(Input), sizeof(Notice))];
    input_sanitize(layout, record);
    round_trip(layout, packer, record);
    round_trip(layout, packer, memcpy(again, record, layout->size));
    if (memcmp(again, record, layout->size) != 0) {
        input_sanitize(layout, memset(record, 0, layout->size));
        round_trip(layout, packer, record);
    }
}

void input_settle(const Schema* schema, void* input)
{
    settle(&schema->rules->input, schema->input, input);
}

void notice_settle(const Schema* schema, NoticeKind kind, void* data)
{
    settle(notice_layout(schema->rules, kind), schema->notices[kind], data);
}
