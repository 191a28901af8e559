#include "server/stream/outlet.h"

#include "proto/wire/entries.h"

enum {
    LEAST_USEFUL_BYTES = 32,
    REMEMBERED_PARTS_PER_ROUND = 8, /* two seconds of four */
    OVERDUE_MARGIN_US = 40000,
    CLEAN_LINK_REPEATS = 2,
    LOSS_TELLING_US = 1000000,
};

void outlet_init(
    Outlet* outlet, Connection* connection, bool is_exact, uint32_t kbits, uint32_t send_rate, uint64_t now_us)
{
    *outlet = (Outlet) { connection, is_exact, send_rate, .next_sequence = 1, .next_due_sequence = 1 };
    budget_init(&outlet->budget, kbits, now_us);
    ARRAY_RESIZE(outlet->sent, REMEMBERED_PARTS_PER_ROUND * send_rate);
}

void outlet_free(Outlet* outlet)
{
    feed_writer_free(&outlet->feed);
    ARRAY_FREE(outlet->sent);
}

void outlet_post(Outlet* outlet, const Control* control)
{
    Bytes message = { 0 };
    control_write(&message, control);
    entry_write(&outlet->feed.bytes, (Entry) { ENTRY_CONTROL, message.items, message.count });
    ARRAY_FREE(message);
}

/* Only a change is told, so a clean link pays nothing. */
static void tell_loss(Outlet* outlet, uint64_t now_us)
{
    if (now_us < outlet->next_telling_us)
        return;
    outlet->next_telling_us = now_us + LOSS_TELLING_US;
    uint32_t loss = seal_loss_per_mille(&outlet->connection->seal);
    if (loss != outlet->told_loss)
        outlet_post(outlet, &(Control) { CONTROL_LOSS, .loss.per_mille = loss });
    outlet->told_loss = loss;
}

static SentMessage* sent_message(const Outlet* outlet, uint32_t sequence)
{
    return &outlet->sent.items[sequence % outlet->sent.count];
}

static void note_overdue(Outlet* outlet, uint64_t now_us)
{
    uint64_t wait_us = outlet->budget.rtt_us + outlet->budget.rtt_us / 4 + OVERDUE_MARGIN_US;
    for (; outlet->next_due_sequence != outlet->next_sequence; outlet->next_due_sequence++) {
        const SentMessage* message = sent_message(outlet, outlet->next_due_sequence);
        if (message->sequence == outlet->next_due_sequence && message->sent_us + wait_us > now_us)
            return;
        outlet->feed.overdue = MAX(outlet->feed.overdue, message->feed.to);
    }
}

/* What is left for a part that comes after so many. */
static uint32_t room_after(const Round* round, uint32_t count)
{
    size_t used = MESSAGE_OVERHEAD_BYTES;
    for (uint32_t i = 0; i < count; i++)
        used += bits_size(&round->parts[i]) + MESSAGE_OVERHEAD_BYTES;
    return count == MAX_PARTS || used > round->room
        ? 0
        : MIN(round->room - (uint32_t)used, connection_message_limit(round->outlet->connection));
}

static uint32_t room_for_piece(const Round* round)
{
    uint32_t room = room_after(round, round->count);
    return room < PART_FRAME_BYTES + LEAST_USEFUL_BYTES ? 0 : room - PART_FRAME_BYTES;
}

static void begin_part(Round* round, FeedPiece piece)
{
    StateHeader header = round->header;
    header.part = round->count;
    header.sequence = round->outlet->next_sequence + round->count;
    header.has_echo &= round->count == 0;
    header.feed = piece;
    round->feed[round->count] = (Span) { piece.offset, piece.offset + piece.size };
    state_header_write(&round->parts[round->count++], &header, round->outlet->is_exact);
}

bool outlet_begin_round(Outlet* outlet, Round* round, const StateHeader* header, uint32_t least_size, uint64_t now_us)
{
    uint32_t room = budget_room(&outlet->budget, now_us, outlet->send_rate);
    round->outlet = outlet;
    round->header = *header;
    round->count = 0;
    round->room = room;
    if (room_for_piece(round) <= least_size)
        return false;
    /* A thin client's units must get through too. */
    if (!outlet->is_exact)
        round->room = MAX(room / 2, (uint32_t)MESSAGE_OVERHEAD_BYTES + PART_FRAME_BYTES + LEAST_USEFUL_BYTES);
    tell_loss(outlet, now_us);
    note_overdue(outlet, now_us);
    FeedWriter* feed = &outlet->feed;
    uint64_t retried = 0;
    uint32_t repeats = now_us < outlet->budget.lossy_until_us ? FEED_REPEATS : CLEAN_LINK_REPEATS;
    begin_part(round,
        outlet->owes_retry && feed_has_overdue(feed) ? feed_overdue_piece(feed, room_for_piece(round), &retried)
                                                     : feed_first_piece(feed, room_for_piece(round), repeats));
    while (room_for_piece(round) > 0 && round->count < MAX_PARTS / (outlet->is_exact ? 1 : 2)) {
        FeedPiece piece = feed_next_piece(feed, room_for_piece(round), &retried);
        if (piece.size == 0)
            break;
        begin_part(round, piece);
    }
    outlet->owes_retry = retried == 0 && feed_has_overdue(feed);
    round->room = room;
    return true;
}

uint32_t round_part_limit(const Round* round)
{
    return room_after(round, round->count - 1);
}

bool round_add_part(Round* round)
{
    if (room_for_piece(round) == 0)
        return false;
    begin_part(round, (FeedPiece) { 0 });
    return true;
}

void outlet_send_round(Outlet* outlet, const Round* round, uint64_t now_us)
{
    Connection* connection = outlet->connection;
    for (uint32_t i = 0; i < round->count; i++, outlet->next_sequence++) {
        uint32_t size = (uint32_t)bits_size(&round->parts[i]);
        *sent_message(outlet, outlet->next_sequence) = (SentMessage) { outlet->next_sequence, round->header.tick,
            size + MESSAGE_OVERHEAD_BYTES, true, now_us, round->feed[i] };
        connection_send(connection, CHANNEL_TICKS, round->parts[i].bytes, size);
    }
    connection_flush(connection, now_us);
    uint64_t sent_bytes = connection->bytes_sent + connection->datagrams_sent * UDP_HEADER_BYTES;
    budget_spend(&outlet->budget, sent_bytes - outlet->charged_bytes);
    outlet->charged_bytes = sent_bytes;
}

uint32_t outlet_acknowledge(Outlet* outlet, Recent acks, uint64_t now_us)
{
    uint32_t fresh = 0;
    FOR_EACH_BIT (back, acks.bits) {
        SentMessage* message = sent_message(outlet, acks.latest - (uint32_t)back);
        if (message->sequence != acks.latest - (uint32_t)back || !message->is_awaited)
            continue;
        message->is_awaited = false;
        fresh |= 1U << back;
        outlet->budget.period.delivered_bytes += message->size;
        feed_acknowledge(&outlet->feed, message->feed);
    }
    if (fresh & 1 && (int32_t)(acks.latest - outlet->latest_acknowledged) > 0) {
        uint64_t awaited_since_us = sent_message(outlet, outlet->latest_acknowledged + 1)->sent_us;
        budget_note_wait(&outlet->budget, now_us, (uint32_t)(now_us - awaited_since_us));
        outlet->latest_acknowledged = acks.latest;
        budget_hear(&outlet->budget, now_us, (uint32_t)(now_us - sent_message(outlet, acks.latest)->sent_us),
            acks.latest, acks.bits);
    }
    return fresh;
}
