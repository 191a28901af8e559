#include "proto/wire/inputs.h"

#include "proto/game/input.h"
#include "proto/wire/tracks.h"

static void write_from(Bits* bits, const Schema* schema, const InputMessage* message, uint32_t skipped)
{
    bits_begin_writing(bits);
    put_bits(bits, message->epoch, 8);
    put_bits(bits, message->stamp, 16);
    put_bits(bits, message->acks.sequence, 16);
    put_bits(bits, message->acks.bits, 32);
    put_bits(bits, message->first_tick + skipped, 16);
    put_bits(bits, message->count - skipped, 6);
    uint32_t words[2][MAX_WORDS];
    for (uint32_t i = skipped; i < message->count; i++) {
        pack_words(schema->input, &message->inputs[i], words[i % 2]);
        put_changes(bits, i == skipped ? ZERO_WORDS : words[(i + 1) % 2], words[i % 2], schema->input.count);
    }
}

void input_message_write(Bits* bits, const Schema* schema, const InputMessage* message)
{
    write_from(bits, schema, message, 0);
    for (uint32_t kept = message->count * 3 / 4; bits_overran(bits); kept = kept * 3 / 4)
        write_from(bits, schema, message, message->count - kept);
}

bool input_message_read(Bits* bits, const Schema* schema, InputMessage* message)
{
    message->epoch = (uint8_t)get_bits(bits, 8);
    message->stamp = (uint16_t)get_bits(bits, 16);
    message->acks.sequence = widen_16(get_bits(bits, 16), message->acks.sequence);
    message->acks.bits = get_bits(bits, 32);
    message->first_tick = widen_16(get_bits(bits, 16), message->first_tick);
    message->count = get_bits(bits, 6);
    uint32_t words[MAX_WORDS];
    for (uint32_t i = 0; i < message->count; i++) {
        if (!get_changes(bits, i == 0 ? ZERO_WORDS : words, words, schema->input.count))
            return false;
        message->inputs[i] = (Input) { 0 };
        unpack_words(schema->input, words, &message->inputs[i]);
        input_sanitize(&schema->rules->game->input, &message->inputs[i]);
    }
    return !bits_overran(bits) && bits_size(bits) == bits->end / 8;
}
