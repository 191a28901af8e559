#include "proto/wire/state.h"

#include "box2d/world/world.h"

enum { ECHO_STEP_US = 250, FEED_OFFSET_BITS = 24, MAX_INPUT_GAP = 30000 };

void state_header_write(Bits* bits, const StateHeader* header, bool is_exact)
{
    int32_t input_gap = (int32_t)(header->inputs_heard_until - header->tick);
    bits_begin_writing(bits);
    put_bits(bits, header->epoch, 8);
    put_bits(bits, header->sequence, 16);
    put_bits(bits, header->tick, 16);
    put_number(bits, header->part);
    put_number(bits, header->tick - header->final_tick);
    put_number(bits, zigzag((uint32_t)MAX(input_gap, -MAX_INPUT_GAP)));
    put_bits(bits, header->is_admitted, 1);
    put_bits(bits, header->has_echo, 1);
    if (header->has_echo) {
        put_bits(bits, header->echo_stamp, 16);
        put_bits(bits, (uint32_t)CLAMP(header->echo_age_us / ECHO_STEP_US, INT16_MIN, INT16_MAX), 16);
    }
    if (is_exact)
        put_bits(bits, header->running_hash, 32);
    put_bits(bits, header->feed.is_last, 1);
    put_bits(bits, header->feed.is_present, 1);
    if (header->feed.is_present) {
        put_bits(bits, header->feed.offset, FEED_OFFSET_BITS);
        put_number(bits, header->feed.size);
        put_bytes(bits, header->feed.bytes, header->feed.size);
    }
}

bool state_header_read(Bits* bits, StateHeader* header, bool is_exact)
{
    header->epoch = (uint8_t)get_bits(bits, 8);
    header->sequence = get_count(bits, header->sequence);
    header->tick = get_count(bits, header->tick);
    header->part = get_number(bits);
    header->final_tick = header->tick - get_number(bits);
    header->inputs_heard_until = header->tick + unzigzag(get_number(bits));
    header->is_admitted = get_bits(bits, 1);
    header->has_echo = get_bits(bits, 1);
    if (header->has_echo) {
        header->echo_stamp = (uint16_t)get_bits(bits, 16);
        header->echo_age_us = (int16_t)get_bits(bits, 16) * ECHO_STEP_US;
    }
    if (is_exact)
        header->running_hash = get_bits(bits, 32);
    header->feed.is_last = get_bits(bits, 1);
    header->feed.is_present = get_bits(bits, 1);
    if (header->feed.is_present) {
        header->feed.offset = widen(get_bits(bits, FEED_OFFSET_BITS), FEED_OFFSET_BITS, header->feed.offset);
        header->feed.size = get_number(bits);
        header->feed.bytes = get_bytes(bits, header->feed.size);
    }
    return !bits_overran(bits) && header->tick > 0 && header->tick <= MAX_TICK && header->part < MAX_PARTS
        && header->final_tick <= header->tick;
}
