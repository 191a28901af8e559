#include "server/stream/publisher.h"

void publisher_init(Publisher* publisher, const Schema* schema, rtk_match* match)
{
    uint32_t count = schema->streams.count;
    *publisher = (Publisher) {
        .match = match, .news = id_sets_create(count), .known = id_sets_create(count), .bodiless = id_sets_create(count)
    };
    lookout_init(&publisher->lookout, schema);
    tracks_init(&publisher->tracks, schema, match->world->settings->tick_rate);
}

void publisher_free(Publisher* publisher)
{
    uint32_t count = publisher->tracks.schema->streams.count;
    id_sets_destroy(publisher->news, count);
    id_sets_destroy(publisher->known, count);
    id_sets_destroy(publisher->bodiless, count);
    id_set_free(&publisher->bodies);
    id_set_free(&publisher->level);
    id_set_free(&publisher->unindexed);
    id_set_free(&publisher->moving);
    id_set_free(&publisher->always_predicted);
    ARRAY_FREE(publisher->spots);
    ARRAY_FREE(publisher->columns);
    lookout_free(&publisher->lookout);
    tracks_free(&publisher->tracks);
}

static void note_motion(Publisher* publisher, uint32_t id, const uint32_t* words)
{
    if (id >= publisher->spots.count) {
        ARRAY_RESIZE(publisher->spots, id + 1);
        ARRAY_RESIZE(publisher->columns, id / PAGE_SLOTS + 1);
    }
    id_set_put(&publisher->moving, id, words[WORD_VX] | words[WORD_VY] | words[WORD_SPIN]);
    if (!generation_is_live(words[WORD_GENERATION]))
        return;
    const BodyCache* body = body_cache(publisher->match->world, id);
    Spot* spot = &publisher->spots.items[id];
    *spot = (Spot) { to_world(body->motion->pose, body->built.mass.center), body->motion->velocity, body->extent,
        vec_length(body->motion->velocity), { words[WORD_VX], words[WORD_VY], words[WORD_SPIN] } };
    SpotColumns* columns = &publisher->columns.items[id / PAGE_SLOTS];
    columns->x[id % PAGE_SLOTS] = spot->position.x;
    columns->y[id % PAGE_SLOTS] = spot->position.y;
    columns->reach[id % PAGE_SLOTS] = spot_reach(spot);
}

uint32_t spots_within(const Publisher* publisher, uint32_t page, rtk_vec2 point, float distance)
{
    typedef float Floats __attribute__((vector_size(16), aligned(4)));
    typedef uint32_t Masks __attribute__((vector_size(16)));
    const SpotColumns* columns = &publisher->columns.items[page];
    Masks within = { 0 }, bits = { 1, 2, 4, 8 };
    for (uint32_t slot = 0; slot < PAGE_SLOTS; slot += 4, bits <<= 4) {
        Floats x = *(const Floats*)&columns->x[slot] - point.x, y = *(const Floats*)&columns->y[slot] - point.y;
        Floats limit = *(const Floats*)&columns->reach[slot] + distance;
        within |= (Masks)(x * x + y * y < limit * limit) & bits;
    }
    return within[0] | within[1] | within[2] | within[3];
}

static void publish_page(Publisher* publisher, uint32_t number, uint32_t page)
{
    const Schema* schema = publisher->tracks.schema;
    const Stream* stream = &schema->streams.items[number];
    const Store* store = &publisher->match->world->store;
    uint32_t slots = id_set_page(lookout_changed_units(&publisher->lookout, number), page), changed = 0,
             words[MAX_WORDS];
    tracks_prefetch(&publisher->tracks, number, page, slots, 1);
    FOR_EACH_BIT (slot, slots) {
        Unit unit = { number, page * PAGE_SLOTS + (uint32_t)slot };
        stream_read(stream, store, unit.id, publisher->tick, words);
        if (number == MOTION_STREAM)
            note_motion(publisher, unit.id, words);
        if (memcmp(words, tracks_newest(&publisher->tracks, number, unit.id), stream->kept_words * sizeof *words) == 0)
            continue;
        Track* track = tracks_add(&publisher->tracks, unit, publisher->tick, words);
        track_version(track, 0)->hash = unit_hash(schema, unit, words);
        recent_add(&track->heard, publisher->tick);
        changed |= 1U << slot;
    }
    id_set_add_mask(&publisher->news[number], page, changed);
    id_set_add_mask(&publisher->known[number], page, changed);
}

static void sort_body(Publisher* publisher, uint32_t id)
{
    const Body* body = table_read(&publisher->match->world->tables[BODIES], id);
    bool is_live = generation_is_live(body->generation);
    id_set_put(&publisher->bodies, id, is_live);
    id_set_put(&publisher->level, id,
        is_live && body->type == RTK_STATIC
            && RTK_IS_NULL(rtk_body_entity(publisher->match, (rtk_body) { id, body->generation })));
}

static void check_if_indexed(Publisher* publisher, uint32_t id)
{
    const rtk_world* world = publisher->match->world;
    const BodyCache* body = id_set_has(&publisher->bodies, id) ? body_cache(world, id) : NULL;
    bool has_proxy = false;
    for (uint32_t i = 0; body && !body->built.disabled && i < body->shapes.count && !has_proxy; i++)
        has_proxy = !shape_cache(world, body->shapes.items[i])->built.disabled;
    id_set_put(&publisher->unindexed, id, body && !has_proxy);
}

static void find_unindexed(Publisher* publisher)
{
    FOR_EACH_ID (id, &publisher->news[BODY_STREAM])
        check_if_indexed(publisher, id);
    /* The body that a shape is on, and the one that it was on. */
    FOR_EACH_ID (id, &publisher->news[SHAPE_STREAM]) {
        const Track* track = tracks_find(&publisher->tracks, SHAPE_STREAM, id);
        for (uint32_t back = 0; back < MIN(track->count, 2U); back++) {
            ShapeUnit unit;
            unpack_words(
                publisher->tracks.schema->streams.items[SHAPE_STREAM].packer, track_version(track, back)->words, &unit);
            check_if_indexed(publisher, unit.shape.body.id);
        }
    }
}

static void sort_news(Publisher* publisher)
{
    const Schema* schema = publisher->tracks.schema;
    FOR_EACH_ID (id, &publisher->news[BODY_STREAM])
        sort_body(publisher, id);
    FOR_EACH_ID (id, &publisher->news[schema->first_streams[BODY_ENTITIES]])
        sort_body(publisher, id);
    if (schema->rules->game->sight_radius > 0)
        find_unindexed(publisher);
    FOR_EACH_ID (id, &publisher->news[schema->first_streams[SHOWINGS]]) {
        const Showing* showing = table_read(&publisher->match->world->tables[SHOWINGS], id);
        id_set_put(&publisher->always_predicted, id, showing->showing == RTK_SHOW_PREDICTED);
    }
    for (uint32_t table = FIRST_KIND; table < schema->rules->table_count; table++) {
        uint32_t stream = schema->first_streams[table], bodies[2];
        FOR_EACH_ID (id, &publisher->news[stream])
            id_set_put(&publisher->bodiless[stream], id, unit_bodies(publisher, (Unit) { stream, id }, bodies) == 0);
    }
}

void publish(Publisher* publisher)
{
    STANDARD_FLOAT_MODE;
    const Schema* schema = publisher->tracks.schema;
    rtk_world* world = publisher->match->world;
    publisher->tick = world->settings->tick;
    lookout_look(&publisher->lookout, &world->store, publisher->tick);
    for (uint32_t number = 0; number < schema->streams.count; number++) {
        id_set_clear(&publisher->news[number]);
        FOR_EACH_PAGE (page, lookout_changed_units(&publisher->lookout, number))
            publish_page(publisher, number, page);
    }
    sort_news(publisher);
    for (uint32_t table = 0; table < world->store.table_count; table++)
        id_set_clear(&world->tables[table].changed);
}

uint32_t unit_bodies(const Publisher* publisher, Unit unit, uint32_t bodies[2])
{
    rtk_world* world = publisher->match->world;
    uint32_t table = publisher->tracks.schema->streams.items[unit.stream].table;
    if (table == SETTINGS || table == MARKERS || table == MATCH || table == PLAYERS)
        return 0;
    table = table == SHAPE_OPTIONS ? SHAPES : table == JOINT_OPTIONS ? JOINTS : table;
    if (table == BODIES || world->tables[table].desc.kind == TABLE_SLOTS) {
        bodies[0] = unit.id;
        return id_set_has(&publisher->bodies, unit.id) ? 1 : NO_ID;
    }
    if (!generation_is_live(table_generation(&world->tables[table], unit.id)))
        return NO_ID;
    const void* record = table_find(&world->tables[table], unit.id);
    if (table == JOINTS) {
        bodies[0] = ((const Joint*)record)->a.id;
        bodies[1] = ((const Joint*)record)->b.id;
        return 2;
    }
    if (table == PROPERTIES) {
        bodies[0] = ((const Property*)record)->owner.id;
        return ((const Property*)record)->owner.kind == RTK_OWNER_BODY;
    }
    rtk_body body = table == SHAPES ? ((const Shape*)record)->body : ((const ObjectHeader*)record)->body;
    bodies[0] = body.id;
    return RTK_IS_NULL(body) ? 0 : rtk_body_exists(world, body) ? 1 : NO_ID;
}
