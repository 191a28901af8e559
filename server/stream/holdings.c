#include "server/stream/holdings.h"

#include "box2d/world/level.h"

/* Between the two poses that give a heading. Fewer ticks make its rounding count for more, and more its curve. */
enum { HEADING_TICKS = 2 };

static const Schema* schema_of(const Holdings* holdings)
{
    return holdings->publisher->tracks.schema;
}

void holdings_init(Holdings* holdings, const Publisher* publisher)
{
    *holdings = (Holdings) { .publisher = publisher, .sight.publisher = publisher };
    holdings->streams = memory_zeroed(schema_of(holdings)->streams.count * sizeof *holdings->streams);
}

void holdings_free(Holdings* holdings)
{
    for (uint32_t number = 0; holdings->streams && number < schema_of(holdings)->streams.count; number++) {
        StreamHoldings* stream = &holdings->streams[number];
        id_set_free(&stream->shown);
        id_set_free(&stream->pending);
        id_set_free(&stream->unseen);
        FOR_EACH (page, stream->pages)
            memory_free(*page);
        ARRAY_FREE(stream->pages);
    }
    memory_free(holdings->streams);
    sight_free(&holdings->sight);
    holdings->streams = NULL;
}

void holdings_make_pending(Holdings* holdings, uint32_t stream, uint32_t page, uint32_t mask)
{
    StreamHoldings* held = &holdings->streams[stream];
    uint32_t fresh = mask & ~id_set_page(&held->pending, page);
    if (fresh == 0)
        return;
    if (page >= held->pages.count)
        ARRAY_RESIZE(held->pages, page + 1);
    if (!held->pages.items[page])
        held->pages.items[page] = memory_zeroed(PAGE_SLOTS * sizeof(Holding));
    FOR_EACH_BIT (slot, fresh)
        held->pages.items[page][slot].waiting_since = holdings->publisher->tick;
    id_set_add_mask(&held->pending, page, fresh);
}

/* Shows or hides it, if what the client may see has changed. */
static void review(Holdings* holdings, Unit unit)
{
    IdSet* shown = &holdings->streams[unit.stream].shown;
    if (!id_set_has(&holdings->publisher->known[unit.stream], unit.id)
        || sight_allows(&holdings->sight, unit) == id_set_has(shown, unit.id))
        return;
    id_set_put(shown, unit.id, !id_set_has(shown, unit.id));
    holdings_make_pending(holdings, unit.stream, unit.id / PAGE_SLOTS, 1U << unit.id % PAGE_SLOTS);
    holding_of(holdings, unit)->acknowledged = (Recent) { 0 };
    holding_of(holdings, unit)->turned_at = holdings->publisher->tick;
}

static void review_record(Holdings* holdings, uint32_t table, uint32_t id)
{
    const uint32_t* first = schema_of(holdings)->first_streams;
    for (uint32_t stream = first[table]; stream < first[table + 1]; stream++)
        review(holdings, (Unit) { stream, id });
}

/* A record's fate is that of its table's first stream, or of the shape or joint whose options it is. */
static void review_object(Holdings* holdings, uint32_t table, uint32_t id)
{
    review_record(holdings, table, id);
    if (table == SHAPES || table == JOINTS)
        review_record(holdings, table == SHAPES ? SHAPE_OPTIONS : JOINT_OPTIONS, id);
}

static void review_body(Holdings* holdings, uint32_t id)
{
    static const uint32_t tables[] = { BODIES, MOTIONS, NAMES, CHARACTERS, BODY_ENTITIES, SHOWINGS };
    rtk_match* match = holdings->publisher->match;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        review_record(holdings, tables[i], id);
    const rtk_entity* entity = table_read(&match->world->tables[BODY_ENTITIES], id);
    if (!RTK_IS_NULL(*entity))
        review_record(holdings, FIRST_KIND + rtk_entity_kind(*entity), entity->id % MAX_IDS);
    if (!id_set_has(&holdings->publisher->bodies, id))
        return;
    const BodyCache* body = body_cache(match->world, id);
    FOR_EACH (shape, body->shapes)
        review_object(holdings, SHAPES, *shape);
    FOR_EACH (joint, body->joints)
        review_object(holdings, JOINTS, *joint);
    FOR_EACH (property, *properties_of(match->world, rtk_of_body(handle_of_body(body))))
        review_record(holdings, PROPERTIES, *property);
}

static void follow_stream(Holdings* holdings, uint32_t number, const IdSet* news)
{
    const Schema* schema = schema_of(holdings);
    uint32_t table = schema->streams.items[number].table;
    IdSet* shown = &holdings->streams[number].shown;
    bool has_owner = schema->streams.items[schema->first_streams[table + 1] - 1].audience == FOR_OWNER;
    if (!game_hides(schema->rules->game) && !has_owner)
        id_set_add_all(shown, news);
    /* A motion has no say in whether its body is seen, and there are too many to ask about. */
    else if (number != MOTION_STREAM || !holdings->has_begun)
        FOR_EACH_ID (id, news) {
            if (table == BODIES)
                review_body(holdings, id);
            else
                review_object(holdings, table, id);
        }
    FOR_EACH_PAGE (page, news)
        holdings_make_pending(holdings, number, page, id_set_page(news, page) & id_set_page(shown, page));
}

void holdings_follow(Holdings* holdings, rtk_player player, rtk_player followed)
{
    const Publisher* publisher = holdings->publisher;
    const Schema* schema = schema_of(holdings);
    bool has_new_player = holdings->has_begun && player != holdings->sight.player;
    sight_update(&holdings->sight, player, followed);
    FOR_EACH_ID (id, &holdings->sight.turned)
        review_body(holdings, id);
    for (uint32_t stream = 0; stream < schema->streams.count; stream++) {
        follow_stream(holdings, stream, holdings->has_begun ? &publisher->news[stream] : &publisher->known[stream]);
        if (schema->rules->game->sees)
            FOR_EACH_ID (id, &publisher->bodiless[stream])
                review_record(holdings, schema->streams.items[stream].table, id);
        if (has_new_player)
            FOR_EACH_ID (id, &publisher->known[stream])
                review(holdings, (Unit) { stream, id });
    }
    for (uint32_t stream = 0; !holdings->has_begun && stream < schema->streams.count; stream++)
        id_set_add_all(&holdings->streams[stream].unseen, &holdings->streams[stream].pending);
    holdings->has_begun = true;
}

static uint32_t far_tick(Recent acknowledged, uint32_t near)
{
    uint32_t far = near > HEADING_TICKS ? recent_up_to(acknowledged, near - HEADING_TICKS) : 0;
    return far || near == 0 ? far : recent_up_to(acknowledged, near - 1);
}

Baseline holdings_usual_baseline(const Holdings* holdings)
{
    return (
        Baseline) { holdings->acknowledged.latest, far_tick(holdings->acknowledged, holdings->acknowledged.latest) };
}

/* The baseline x86-64 has no instruction for it, and a call costs more than this. */
static inline uint32_t count_ones(uint32_t bits)
{
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
}

/* The version that held at a tick, if the client has it, be it from an earlier one. */
static inline const Version* known_at(const Track* track, Recent acknowledged, uint32_t tick)
{
    uint32_t age = track->heard.latest - MIN(tick, track->heard.latest);
    uint32_t back = age < RECENT_SPAN ? count_ones(track->heard.bits & ((1U << age) - 1)) : track_search(track, tick);
    const Version* version = track_version(track, back);
    return back < track->count && version->tick <= recent_up_to(acknowledged, tick) ? version : NULL;
}

Baseline holdings_baseline(const Holdings* holdings, Unit unit, Baseline usual, Versions* versions)
{
    const Track* track = tracks_find(&holdings->publisher->tracks, unit.stream, unit.id);
    Recent acknowledged = holding_of(holdings, unit)->acknowledged;
    *versions = (Versions) { track_version(track, 0), known_at(track, acknowledged, usual.near), NULL };
    if (versions->near && unit.stream == MOTION_STREAM)
        versions->far = known_at(track, acknowledged, usual.far);
    if (versions->near && (versions->far || unit.stream != MOTION_STREAM))
        return usual;
    uint32_t near = versions->near ? usual.near : acknowledged.latest, far = far_tick(acknowledged, near);
    versions->near = known_at(track, acknowledged, near);
    if (versions->near && unit.stream == MOTION_STREAM)
        versions->far = known_at(track, acknowledged, far);
    return (Baseline) { versions->near ? near : 0, versions->far ? far : 0 };
}

static void acknowledge_unit(StreamHoldings* stream, const Publisher* publisher, Unit unit, uint32_t tick)
{
    Holding* holding = &stream->pages.items[unit.id / PAGE_SLOTS][unit.id % PAGE_SLOTS];
    if (tick < holding->turned_at)
        return;
    if (holding->acknowledged.latest == 0)
        id_set_remove(&stream->unseen, unit.id);
    recent_add(&holding->acknowledged, tick);
    if (tracks_find(&publisher->tracks, unit.stream, unit.id)->heard.latest <= tick
        || !id_set_has(&stream->shown, unit.id))
        id_set_remove(&stream->pending, unit.id);
}

void holdings_acknowledge(Holdings* holdings, const IdList* keys, uint32_t tick)
{
    recent_add(&holdings->acknowledged, tick);
    for (uint32_t i = 0, count = keys->count; i < count; i++) {
        Unit unit = unit_of(keys->items[i]);
        acknowledge_unit(&holdings->streams[unit.stream], holdings->publisher, unit, tick);
    }
}

bool holdings_are_loaded(const Holdings* holdings)
{
    for (uint32_t stream = 0; stream < schema_of(holdings)->streams.count; stream++)
        if (id_set_next_page(&holdings->streams[stream].unseen, 0) != NO_ID)
            return false;
    return holdings->has_begun;
}
