/* Bits in a datagram, least significant first. Running off either end is noted, to be asked about afterwards. */
#pragma once

#include "box2d/base/bytes.h"
#include "proto/link/sizes.h"

/* Words are read and written eight bytes at a time. */
enum { BITS_SLACK_BYTES = 16 };

typedef struct {
    uint8_t bytes[MAX_MESSAGE_BYTES + BITS_SLACK_BYTES];
    uint32_t at, end; /* in bits */
} Bits;

static inline void bits_begin_writing(Bits* bits)
{
    bits->bytes[0] = 0;
    bits->at = 0;
    bits->end = 8 * MAX_MESSAGE_BYTES;
}

/* The message has at most MAX_MESSAGE_BYTES. */
static inline void bits_begin_reading(Bits* bits, const void* message, size_t size)
{
    memcpy(bits->bytes, message, size);
    memset(bits->bytes + size, 0, BITS_SLACK_BYTES);
    bits->at = 0;
    bits->end = 8 * (uint32_t)size;
}

static inline bool bits_overran(const Bits* bits)
{
    return bits->at > bits->end;
}

static inline size_t bits_size(const Bits* bits)
{
    return (bits->at + 7) / 8;
}

/* Whether a reader has come to the end, and not past it. */
static inline bool bits_are_used_up(const Bits* bits)
{
    return !bits_overran(bits) && bits_size(bits) == bits->end / 8;
}

static inline uint64_t low_bits(uint64_t value, uint32_t count)
{
    return value & (((uint64_t)1 << count) - 1);
}

/* Up to 56 bits. A writer can take back what it wrote by setting `at`. */
static inline void put_bits(Bits* bits, uint64_t value, uint32_t count)
{
    if (bits_overran(bits))
        return;
    uint8_t* place = bits->bytes + bits->at / 8;
    uint64_t word = low_bits(*place, bits->at % 8) | low_bits(value, count) << bits->at % 8;
    memcpy(place, &word, sizeof word);
    bits->at += count;
}

static inline uint64_t peek_bits(const Bits* bits)
{
    return bits_overran(bits) ? 0 : load_u64(bits->bytes + bits->at / 8) >> bits->at % 8;
}

/* Up to 32 bits. */
static inline uint32_t get_bits(Bits* bits, uint32_t count)
{
    uint32_t value = (uint32_t)low_bits(peek_bits(bits), count);
    bits->at += bits_overran(bits) ? 0 : count;
    return value;
}

static inline uint32_t bit_length(uint64_t value)
{
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

/* Exponential Golomb: n zeros, a one, and the low n bits of the value plus one. Zero takes one bit. */
static inline void put_number(Bits* bits, uint32_t value)
{
    uint32_t zeros = bit_length((uint64_t)value + 1) - 1;
    put_bits(bits, (uint64_t)1 << zeros, zeros + 1);
    put_bits(bits, (uint64_t)value + 1, zeros);
}

static inline uint32_t get_number(Bits* bits)
{
    uint32_t zeros = (uint32_t)__builtin_ctzll(peek_bits(bits) | (uint64_t)1 << 33);
    bits->at = zeros > 32 || bits_overran(bits) ? bits->end + 1 : bits->at + zeros + 1;
    return zeros > 32 ? 0 : (uint32_t)(((uint64_t)1 << zeros | get_bits(bits, zeros)) - 1);
}

/* Interleaves a wrapped difference's signs, so that small is small either way. */
static inline uint32_t zigzag(uint32_t difference)
{
    return difference << 1 ^ (0U - (difference >> 31));
}

static inline uint32_t unzigzag(uint32_t code)
{
    return code >> 1 ^ (0U - (code & 1));
}

/* The count nearest to `near` whose low bits these are. */
static inline uint64_t widen(uint32_t low, uint32_t bit_count, uint64_t near)
{
    uint64_t half = (uint64_t)1 << (bit_count - 1);
    return near + low_bits(low - near + half, bit_count) - half;
}

static inline uint32_t get_count(Bits* bits, uint32_t near)
{
    return (uint32_t)widen(get_bits(bits, 16), 16, near);
}

/* From the next whole byte. The writer has room. */
static inline void put_bytes(Bits* bits, const void* bytes, uint32_t size)
{
    uint32_t start = (uint32_t)bits_size(bits);
    if (size > 0)
        memcpy(bits->bytes + start, bytes, size);
    bits->at = 8 * (start + size);
}

/* They may lie past the end, which bits_overran then says. */
static inline const uint8_t* get_bytes(Bits* bits, uint32_t size)
{
    uint32_t start = (uint32_t)bits_size(bits);
    bits->at = size > MAX_MESSAGE_BYTES ? bits->end + 1 : 8 * (start + size);
    return bits->bytes + (start < MAX_MESSAGE_BYTES ? start : 0);
}
