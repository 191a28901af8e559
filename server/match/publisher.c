#include "server/match/publisher.h"

void publisher_init(Publisher* publisher, const Schema* schema, uint32_t tick_rate)
{
    *publisher =
        (Publisher) { .news = id_sets_create(schema->streams.count), .known = id_sets_create(schema->streams.count) };
    tracks_init(&publisher->tracks, schema, tick_rate);
}

void publisher_free(Publisher* publisher)
{
    id_sets_destroy(publisher->news, publisher->tracks.schema->streams.count);
    id_sets_destroy(publisher->known, publisher->tracks.schema->streams.count);
    tracks_free(&publisher->tracks);
}

static void publish_page(Publisher* publisher, const Store* store, uint32_t number, uint32_t page)
{
    const Schema* schema = publisher->tracks.schema;
    const Stream* stream = &schema->streams.items[number];
    /* A rollback can take back a record that was sent, so the units that have versions are looked at too. */
    uint64_t slots = low_bits(UINT32_MAX, stream_page_size(stream, store, page, publisher->tick))
        | id_set_page(&publisher->known[number], page);
    uint32_t changed = 0, words[MAX_WORDS];
    FOR_EACH_BIT (slot, slots) {
        uint32_t id = page * PAGE_SLOTS + (uint32_t)slot;
        stream_read(stream, store, id, publisher->tick, words);
        if (memcmp(words, tracks_newest(&publisher->tracks, number, id), stream->packer.count * sizeof *words) == 0)
            continue;
        tracks_add(&publisher->tracks, number, id, publisher->tick, words, unit_hash(schema, number, id, words));
        changed |= 1U << slot;
    }
    id_set_add_mask(&publisher->news[number], page, changed);
    id_set_add_mask(&publisher->known[number], page, changed);
}

void publish(Publisher* publisher, rtk_world* world)
{
    STANDARD_FLOAT_MODE;
    const Schema* schema = publisher->tracks.schema;
    publisher->tick = world->settings->tick;
    for (uint32_t number = 0; number < schema->streams.count; number++) {
        const Stream* stream = &schema->streams.items[number];
        id_set_clear(&publisher->news[number]);
        for (uint32_t page = stream_next_changed_page(stream, &world->store, 0); page != NO_ID;
             page = stream_next_changed_page(stream, &world->store, page + 1))
            publish_page(publisher, &world->store, number, page);
    }
    for (uint32_t table = 0; table < world->store.table_count; table++)
        id_set_clear(&world->tables[table].changed);
}
