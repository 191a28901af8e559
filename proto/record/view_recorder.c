#include "proto/record/view_recorder.h"

#include "box2d/base/hash.h"

typedef struct {
    rtk_vec2 points[RTK_MAX_POLYGON_POINTS];
} Points;

static const rtk_field POINTS_FIELDS[] = { { RTK_FIELD(Points, points, RTK_VEC2) } };

static uint64_t hash_chunk(const void* bytes, size_t size)
{
    return hash_bytes(bytes, size, 0);
}

/* The match's tables, but a motion is only a pose, and each shape has its points to itself. */
static void create_tables(ViewRecorder* view)
{
    const Rules* rules = view->schema->rules;
    TableDesc tables[MAX_TABLES];
    memcpy(tables, rules->tables, sizeof tables);
    memcpy(view->motion_fields, rules->tables[MOTIONS].layout.fields, sizeof view->motion_fields);
    tables[MOTIONS].layout = (rtk_layout)RTK_LAYOUT(Pose, view->motion_fields);
    tables[POINTS] = (TableDesc) { "points of shape", TABLE_SLOTS, RTK_LAYOUT(Points, POINTS_FIELDS), MAX_IDS, 0 };
    store_init_plain(&view->store, tables, rules->table_count);
    ring_init(&view->ring, &view->store, 1, hash_chunk);
    view->has_begun = false;
}

static void free_tables(ViewRecorder* view)
{
    ring_free(&view->ring);
    store_free(&view->store);
}

ViewRecorder* view_recorder_create(const Schema* schema, const Preface* preface)
{
    ViewRecorder* view = NEW(ViewRecorder);
    view->schema = schema;
    view->recorder.preface = *preface;
    view->recorder.is_view = view->recorder.is_streamed = true;
    create_tables(view);
    return view;
}

void view_recorder_destroy(ViewRecorder* view)
{
    if (!view)
        return;
    free_tables(view);
    recorder_free(&view->recorder);
    memory_free(view);
}

void view_recorder_clear(ViewRecorder* view)
{
    free_tables(view);
    create_tables(view);
}

void view_recorder_put(ViewRecorder* view, Unit unit, const uint32_t* words)
{
    const Stream* stream = &view->schema->streams.items[unit.stream];
    Table* table = &view->store.tables[stream->table];
    UnitRecord record;
    memcpy(&record, table_read(table, unit.id), table->desc.layout.size);
    unpack_words((Packer) { stream->packer.rules, stream->kept_words }, words, &record);
    bool is_gone = unit.stream == MOTION_STREAM && !generation_is_live(words[WORD_GENERATION]);
    table_write(table, unit.id, is_gone ? NULL : &record);
    if (unit.stream == SHAPE_STREAM)
        table_write(&view->store.tables[POINTS], unit.id, record.shape.points);
}

void view_recorder_end_tick(ViewRecorder* view, uint32_t tick, bool is_comparable)
{
    if (view->recorder.has_row && tick <= view->recorder.tick)
        return;
    ring_save(&view->ring, tick);
    (view->has_begun ? recorder_add_view : recorder_begin)(
        &view->recorder, &view->ring, tick, is_comparable ? ROW_IS_COMPARABLE : 0);
    view->has_begun = true;
}
