#include "server/match/sender.h"

_Static_assert(PARTS_PER_TICK <= (int)MAX_PARTS, "a header must be able to number every part");

static uint32_t stream_count(const Sender* sender)
{
    return sender->publisher->tracks.schema->streams.count;
}

void sender_init(Sender* sender, const Publisher* publisher, uint8_t epoch)
{
    *sender = (Sender) { .publisher = publisher, .epoch = epoch };
    ARRAY_RESIZE(sender->sent, 2 * publisher->tracks.tick_rate * PARTS_PER_TICK);
    sender->streams = memory_zeroed(stream_count(sender) * sizeof *sender->streams);
    for (uint32_t stream = 0; stream < stream_count(sender); stream++) {
        id_set_add_all(&sender->streams[stream].pending, &publisher->known[stream]);
        id_set_add_all(&sender->streams[stream].unseen, &publisher->known[stream]);
    }
}

void sender_free(Sender* sender)
{
    for (StreamState* state = sender->streams; state < sender->streams + stream_count(sender); state++) {
        id_set_free(&state->pending);
        id_set_free(&state->unseen);
        ARRAY_FREE(state->acknowledged_ticks);
    }
    FOR_EACH (message, sender->sent)
        ARRAY_FREE(message->units);
    ARRAY_FREE(sender->sent);
    FOR_EACH (list, sender->spare_lists)
        ARRAY_FREE(*list);
    ARRAY_FREE(sender->spare_lists);
    memory_free(sender->streams);
}

typedef struct {
    Sender* sender;
    Connection* connection;
    StateHeader header;
    DeltaWriter writer;
    SentMessage* message;
} Outbox;

static void begin_part(Outbox* outbox)
{
    Sender* sender = outbox->sender;
    outbox->header.sequence = sender->next_sequence++;
    SentMessage* message = outbox->message = &sender->sent.items[outbox->header.sequence % sender->sent.count];
    if (!message->units.items && sender->spare_lists.count > 0)
        message->units = sender->spare_lists.items[--sender->spare_lists.count];
    message->sequence = outbox->header.sequence;
    message->tick = outbox->header.tick;
    message->units.count = 0;
    delta_begin(&outbox->writer, &sender->publisher->tracks, &outbox->header);
}

static void send_part(Outbox* outbox)
{
    delta_finish(&outbox->writer, &outbox->header);
    connection_send(outbox->connection, CHANNEL_TICKS, outbox->writer.bits.bytes, bits_size(&outbox->writer.bits));
    outbox->header.part++;
    outbox->header.has_echo = false;
}

/* Returns whether the tick had room for it. */
static bool add_unit(Outbox* outbox, uint32_t stream, uint32_t id)
{
    const IdList* ticks = &outbox->sender->streams[stream].acknowledged_ticks;
    while (!delta_add(&outbox->writer, stream, id, id < ticks->count ? ticks->items[id] : 0)) {
        if (outbox->header.part + 1 == PARTS_PER_TICK)
            return false;
        send_part(outbox);
        begin_part(outbox);
    }
    ARRAY_PUSH(outbox->message->units) = stream * MAX_IDS + id;
    return true;
}

static bool add_pending_between(Outbox* outbox, UnitKey from, UnitKey to, UnitKey already_added)
{
    Sender* sender = outbox->sender;
    for (uint32_t stream = from / MAX_IDS; stream * MAX_IDS < to; stream++) {
        const IdSet* pending = &sender->streams[stream].pending;
        for (uint32_t id = id_set_next(pending, stream == from / MAX_IDS ? from % MAX_IDS : 0); id != NO_ID;
             id = id_set_next(pending, id + 1)) {
            UnitKey key = stream * MAX_IDS + id;
            if (key >= to)
                break;
            if (key != already_added && !add_unit(outbox, stream, id)) {
                sender->resume_at = key;
                return false;
            }
        }
    }
    return true;
}

void sender_send_tick(Sender* sender, Connection* connection, StateHeader header, uint32_t own_body)
{
    for (uint32_t stream = 0; stream < stream_count(sender); stream++)
        id_set_add_all(&sender->streams[stream].pending, &sender->publisher->news[stream]);
    Outbox outbox;
    outbox.writer.bits.at = 0;
    outbox.sender = sender;
    outbox.connection = connection;
    outbox.header = header;
    outbox.header.epoch = sender->epoch;
    outbox.header.tick = sender->publisher->tick;
    begin_part(&outbox);

    /* Each tick goes on from where the last one stopped, so that no unit starves. */
    UnitKey start = sender->resume_at, first = NO_ID;
    if (start != 0 && own_body != NO_ID && id_set_has(&sender->streams[MOTION_STREAM].pending, own_body)) {
        add_unit(&outbox, MOTION_STREAM, own_body);
        first = MOTION_STREAM * MAX_IDS + own_body;
    }
    sender->resume_at = 0;
    outbox.header.is_everything = add_pending_between(&outbox, start, stream_count(sender) * MAX_IDS, first)
        && add_pending_between(&outbox, 0, start, first);
    outbox.header.is_last_part = true;
    send_part(&outbox);
}

static void acknowledge_message(Sender* sender, SentMessage* message)
{
    FOR_EACH (key, message->units) {
        uint32_t stream = *key / MAX_IDS, id = *key % MAX_IDS;
        StreamState* state = &sender->streams[stream];
        if (id >= state->acknowledged_ticks.count)
            ARRAY_RESIZE(state->acknowledged_ticks, id + 1);
        uint32_t* tick = &state->acknowledged_ticks.items[id];
        if (*tick == 0)
            id_set_remove(&state->unseen, id);
        *tick = MAX(*tick, message->tick);
        if (track_version(tracks_find(&sender->publisher->tracks, stream, id), 0)->tick <= *tick)
            id_set_remove(&state->pending, id);
    }
    ARRAY_PUSH(sender->spare_lists) = message->units;
    message->units = (IdList) { 0 };
}

void sender_acknowledge(Sender* sender, Acks acks)
{
    FOR_EACH_BIT (back, acks.bits) {
        uint32_t sequence = acks.sequence - (uint32_t)back;
        SentMessage* message = &sender->sent.items[sequence % sender->sent.count];
        if (message->sequence == sequence && message->units.items)
            acknowledge_message(sender, message);
    }
}

bool sender_is_loaded(const Sender* sender)
{
    for (uint32_t stream = 0; stream < stream_count(sender); stream++)
        if (id_set_next_page(&sender->streams[stream].unseen, 0) != NO_ID)
            return false;
    return true;
}
