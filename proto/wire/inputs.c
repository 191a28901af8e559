#include "proto/wire/inputs.h"

static void write_from(Bits* bits, const Schema* schema, const InputMessage* message, uint32_t skipped)
{
    bits_begin_writing(bits);
    put_bits(bits, message->epoch, 8);
    put_bits(bits, message->is_ready, 1);
    put_bits(bits, message->stamp, 16);
    put_bits(bits, message->acks.latest, 16);
    put_bits(bits, message->acks.bits, 32);
    put_bits(bits, message->first_tick + skipped, 16);
    put_bits(bits, message->count - skipped, 6);
    uint32_t words[2][MAX_WORDS];
    for (uint32_t i = skipped; i < message->count; i++) {
        pack_words(schema->input, &message->inputs[i], words[i % 2]);
        put_changes(bits, i == skipped ? ZERO_WORDS : words[(i + 1) % 2], words[i % 2], schema->input.count);
    }
}

void input_message_write(Bits* bits, const Schema* schema, const InputMessage* message, uint32_t max_bytes)
{
    write_from(bits, schema, message, 0);
    for (uint32_t kept = message->count * 3 / 4; bits_overran(bits) || bits_size(bits) > max_bytes; kept = kept * 3 / 4)
        write_from(bits, schema, message, message->count - kept);
}

bool input_message_read(Bits* bits, const Schema* schema, uint32_t wanted_from, InputMessage* message)
{
    message->epoch = (uint8_t)get_bits(bits, 8);
    message->is_ready = get_bits(bits, 1);
    message->stamp = (uint16_t)get_bits(bits, 16);
    message->acks.latest = get_count(bits, message->acks.latest);
    message->acks.bits = get_bits(bits, 32);
    uint32_t first_tick = get_count(bits, message->first_tick), count = get_bits(bits, 6), words[MAX_WORDS];
    message->first_tick = MAX(first_tick, wanted_from);
    message->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!get_changes(bits, i == 0 ? ZERO_WORDS : words, words, schema->input.count))
            return false;
        if (first_tick + i < wanted_from)
            continue;
        Input* input = memset(&message->inputs[message->count++], 0, sizeof(Input));
        unpack_words(schema->input, words, input);
        input_settle(schema, input);
    }
    return bits_are_used_up(bits);
}
