#include "proto/wire/schema.h"

#include "proto/game/input.h"

_Static_assert(RTK_MAX_INPUT_BYTES <= MAX_WORDS, "an input is never divided");

static const rtk_field MOTION_UNIT_FIELDS[] = { { RTK_FIELD(MotionUnit, generation, RTK_U32) },
    { RTK_FIELD(MotionUnit, asleep, RTK_BOOL) } };
static const rtk_field SHAPE_UNIT_FIELDS[] = { { RTK_FIELD(ShapeUnit, points, RTK_VEC2) } };

static void add_streams(Schema* schema, uint32_t table)
{
    const TableDesc* desc = &schema->rules->tables[table];
    uint32_t first = schema->words.count;
    word_rules_add(&schema->words, &desc->layout, 0);
    if (table == MOTIONS)
        word_rules_add(&schema->words, &(rtk_layout)RTK_LAYOUT(MotionUnit, MOTION_UNIT_FIELDS), 0);
    if (table == SHAPES)
        word_rules_add(&schema->words, &(rtk_layout)RTK_LAYOUT(ShapeUnit, SHAPE_UNIT_FIELDS), 0);
    if (table == PLAYERS)
        schema->player_stream = schema->streams.count;
    uint32_t second_table = table == MOTIONS ? BODIES : table == SHAPES ? POINTS : table;
    for (; first < schema->words.count; first += MAX_WORDS)
        ARRAY_PUSH(schema->streams) = (Stream) { table, second_table, desc->id_limit,
            { NULL, MIN(schema->words.count - first, (uint32_t)MAX_WORDS) } };
}

Schema* schema_create(const rtk_game* game, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    Rules* rules = rules_create(game, error);
    if (!rules)
        return NULL;
    Schema* schema = NEW(Schema);
    schema->rules = rules;
    for (uint32_t table = 0; table < rules->table_count; table++)
        if (rules->tables[table].kind != TABLE_LISTS)
            add_streams(schema, table);
    word_rules_add(&schema->words, &game->input, 0);

    const WordRule* next = schema->words.items;
    FOR_EACH (stream, schema->streams) {
        stream->packer.rules = next;
        next += stream->packer.count;
    }
    schema->input = (Packer) { next, (uint32_t)(schema->words.items + schema->words.count - next) };
    return schema;
}

void schema_destroy(Schema* schema)
{
    if (!schema)
        return;
    rules_destroy(schema->rules);
    ARRAY_FREE(schema->streams);
    ARRAY_FREE(schema->words);
    memory_free(schema);
}

static void complete_motion(const Store* store, uint32_t id, uint32_t tick, MotionUnit* unit)
{
    const Chunk* bodies = page_at(table_page(&store->tables[BODIES], id / PAGE_SLOTS), tick);
    unit->generation = id % PAGE_SLOTS < bodies->count ? ((const Body*)bodies->records)[id % PAGE_SLOTS].generation : 0;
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
}

uint32_t stream_page_size(const Stream* stream, const Store* store, uint32_t page, uint32_t tick)
{
    return page_at(table_page(&store->tables[stream->table == MOTIONS ? BODIES : stream->table], page), tick)->count;
}

uint32_t stream_next_changed_page(const Stream* stream, const Store* store, uint32_t page)
{
    uint32_t first = id_set_next(&store->tables[stream->table].changed, page);
    uint32_t second = id_set_next(&store->tables[stream->second_table].changed, page);
    return MIN(first, second);
}

void input_round_trip(const Schema* schema, void* input)
{
    uint32_t words[MAX_WORDS];
    input_sanitize(&schema->rules->game->input, input);
    pack_words(schema->input, input, words);
    unpack_words(schema->input, words, input);
    input_sanitize(&schema->rules->game->input, input);
}
