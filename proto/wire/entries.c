#include "proto/wire/entries.h"

enum { KIND_BITS = 3, MAX_HEAD_BYTES = 3, PLAYER_BITS = 6 };

_Static_assert(ENTRY_KIND_COUNT <= 1 << KIND_BITS && MAX_ENTRY_BYTES < 1 << (7 * MAX_HEAD_BYTES - KIND_BITS),
    "a head must hold any kind and size");

void entry_write(Bytes* to, Entry entry)
{
    uint32_t head = entry.size << KIND_BITS | entry.kind;
    for (; head >= 0x80; head >>= 7)
        ARRAY_PUSH(*to) = (uint8_t)(head | 0x80);
    ARRAY_PUSH(*to) = (uint8_t)head;
    bytes_append(to, entry.bytes, entry.size);
}

EntryResult entry_read(const uint8_t* bytes, uint32_t size, uint32_t* at, Entry* entry)
{
    uint32_t head = 0, next = *at;
    for (uint32_t byte = 0x80, shift = 0; byte & 0x80; shift += 7) {
        if (next == size || shift == 7 * MAX_HEAD_BYTES)
            return next == size ? ENTRY_UNFINISHED : ENTRY_BAD;
        byte = bytes[next++];
        head |= (byte & 0x7F) << shift;
    }
    *entry = (Entry) { (EntryKind)low_bits(head, KIND_BITS), bytes + next, head >> KIND_BITS };
    if (entry->kind >= ENTRY_KIND_COUNT
        || entry->size > (entry->kind == ENTRY_SLICE ? MAX_ENTRY_BYTES : MAX_MESSAGE_BYTES))
        return ENTRY_BAD;
    if (entry->size > size - next)
        return ENTRY_UNFINISHED;
    *at = next + entry->size;
    return ENTRY_GOOD;
}

static void write_bits(Bytes* to, EntryKind kind, const Bits* bits)
{
    entry_write(to, (Entry) { kind, bits->bytes, (uint32_t)bits_size(bits) });
}

/* There is no end mark: padding is zeros, and every number has a one. */
static void write_inputs(
    Bytes* to, EntryKind kind, const Schema* schema, const TickInput* before, const TickInput* tick)
{
    static const Input zeros;
    const Rules* rules = schema->rules;
    Bits bits;
    bits_begin_writing(&bits);
    for (rtk_player player = 0, next = 0; player < rules->max_players; player++) {
        const uint8_t *old = before ? input_of(before, rules, player) : zeros.bytes,
                      *new = input_of(tick, rules, player);
        if (memcmp(old, new, rules->input.size) == 0)
            continue;
        uint32_t base[MAX_WORDS], words[MAX_WORDS], start = bits.at;
        pack_words(schema->input, old, base);
        pack_words(schema->input, new, words);
        put_number(&bits, player - next);
        put_changes(&bits, base, words, schema->input.count);
        next = player + 1;
        if (bits_overran(&bits)) {
            bits.at = start;
            put_bits(&bits, 0, 0);
            write_bits(to, ENTRY_INPUTS, &bits);
            bits_begin_writing(&bits);
            next = 0;
            player--;
        }
    }
    write_bits(to, kind, &bits);
}

void tick_write(Bytes* to, const Schema* schema, const TickInput* before, const TickInput* tick)
{
    FOR_EACH (notice, tick->notices) {
        Bits bits;
        bits_begin_writing(&bits);
        put_bits(&bits, notice->kind, KIND_BITS);
        put_bits(&bits, notice->player, PLAYER_BITS);
        put_record(&bits, schema->notices[notice->kind], notice->data);
        write_bits(to, ENTRY_NOTICE, &bits);
    }
    write_inputs(to, ENTRY_TICK, schema, before, tick);
}

void inputs_write(Bytes* to, const Schema* schema, const TickInput* tick)
{
    write_inputs(to, ENTRY_INPUTS, schema, NULL, tick);
}

static bool read_notice(Bits* bits, const Schema* schema, TickInput* tick)
{
    Notice notice = { .kind = (NoticeKind)get_bits(bits, KIND_BITS) };
    notice.player = get_bits(bits, PLAYER_BITS);
    if (notice.kind >= NOTICE_KIND_COUNT || notice.player >= schema->rules->max_players
        || tick->notices.count == MAX_NOTICES_PER_TICK || !get_record(bits, schema->notices[notice.kind], notice.data))
        return false;
    input_sanitize(notice_layout(schema->rules, notice.kind), notice.data);
    ARRAY_PUSH(tick->notices) = notice;
    return bits_are_used_up(bits);
}

bool tick_read(Entry entry, const Schema* schema, TickInput* tick)
{
    const Rules* rules = schema->rules;
    Bits bits;
    bits_begin_reading(&bits, entry.bytes, entry.size);
    if (entry.kind == ENTRY_NOTICE)
        return read_notice(&bits, schema, tick);
    for (rtk_player next = 0; peek_bits(&bits) != 0; next++) {
        uint32_t words[MAX_WORDS], skipped = get_number(&bits);
        if (skipped >= rules->max_players - next)
            return false;
        next += skipped;
        uint8_t* input = input_of(tick, rules, next);
        pack_words(schema->input, input, words);
        if (!get_changes(&bits, words, words, schema->input.count))
            return false;
        unpack_words(schema->input, words, input);
        input_sanitize(&rules->input, input);
    }
    return bits_are_used_up(&bits);
}

void event_write(Bytes* to, const Schema* schema, uint32_t tick, const GameEvent* event)
{
    Bits bits;
    bits_begin_writing(&bits);
    put_bits(&bits, tick, 16);
    put_number(&bits, event->type);
    put_number(&bits, event->player + 1);
    put_bits(&bits, event->source, 32);
    put_number(&bits, event->about.id);
    put_number(&bits, event->about.generation);
    put_record(&bits, schema->events.items[event->type], event->data);
    write_bits(to, ENTRY_EVENT, &bits);
}

bool event_read(Entry entry, const Schema* schema, uint32_t* tick, GameEvent* event)
{
    Bits bits;
    bits_begin_reading(&bits, entry.bytes, entry.size);
    *tick = get_count(&bits, *tick);
    *event = (GameEvent) { .type = get_number(&bits) };
    event->player = get_number(&bits) - 1;
    event->source = get_bits(&bits, 32);
    event->about.id = get_number(&bits);
    event->about.generation = get_number(&bits);
    if (event->type >= schema->events.count || !get_record(&bits, schema->events.items[event->type], event->data))
        return false;
    layout_clean_record(&schema->rules->game->events[event->type].data, event->data);
    return bits_are_used_up(&bits);
}
