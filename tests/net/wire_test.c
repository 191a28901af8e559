/* Properties of the pieces that messages are made of. */
#include "proto/wire/control.h"
#include "proto/wire/entries.h"
#include "proto/wire/feed.h"
#include "proto/wire/tracks.h"
#include "tests/support/test.h"
#include "tests/support/workshop.h"

enum { PIECE_BYTES = 200, MAX_IN_FLIGHT = 64 };

typedef struct {
    FeedPiece piece;
    uint8_t bytes[PIECE_BYTES];
} Parcel;

static uint8_t byte_at(uint64_t offset)
{
    return (uint8_t)scramble(offset);
}

static void deliver(FeedWriter* writer, FeedReader* reader, Parcel parcel, bool is_acknowledged)
{
    parcel.piece.bytes = parcel.bytes;
    assert_true(feed_receive(reader, parcel.piece));
    for (uint64_t at = reader->start; at < reader->whole; at++)
        assert_int_equal(reader->bytes.items[at - reader->start], byte_at(at));
    feed_consume(reader, (uint32_t)(reader->whole - reader->start));
    if (is_acknowledged)
        feed_acknowledge(writer, (Span) { parcel.piece.offset, parcel.piece.offset + parcel.piece.size });
}

TEST(a_feed_arrives_whole_and_in_order_whatever_is_lost_doubled_or_overtaken)
{
    for (uint64_t seed = 0; seed < seed_count(40); seed++) {
        Random random = random_stream(seed, 0);
        FeedWriter writer = { 0 };
        FeedReader reader = { 0 };
        Parcel flying[MAX_IN_FLIGHT] = { 0 };
        for (int round = 0; round < 3000; round++) {
            for (uint32_t size = round >= 500 ? 0 : random_below(&random, round % 97 ? 40 : 5000); size > 0; size--) {
                uint8_t byte = byte_at(feed_end(&writer));
                ARRAY_PUSH(writer.bytes) = byte;
            }
            writer.overdue = round % 8 ? writer.overdue : writer.sent;
            uint64_t retried = 0;
            for (int part = 0; part < 3; part++) {
                uint32_t room = 1 + random_below(&random, PIECE_BYTES);
                Parcel parcel = { part ? feed_next_piece(&writer, room, &retried)
                                       : feed_first_piece(&writer, room, FEED_REPEATS),
                    { 0 } };
                assert_between(parcel.piece.size, 0, room);
                if (parcel.piece.size > 0)
                    memcpy(parcel.bytes, parcel.piece.bytes, parcel.piece.size);
                flying[random_below(&random, MAX_IN_FLIGHT)] = parcel;
                deliver(&writer, &reader, flying[random_below(&random, MAX_IN_FLIGHT)], random_below(&random, 4) > 0);
            }
        }
        assert_true(reader.whole == feed_end(&writer) && reader.whole > 10000 && writer.bytes.count == 0);
        assert_false(
            feed_receive(&reader, (FeedPiece) { true, false, reader.whole + FEED_WINDOW_BYTES, 1, flying[0].bytes }));
        feed_writer_free(&writer);
        feed_reader_free(&reader);
    }
}

/* The server may name any tick that was acknowledged as a baseline. */
TEST(a_track_gives_the_words_of_every_recent_tick_that_it_heard_in_any_order)
{
    Schema* schema = schema_create(&WORKSHOP, NULL);
    for (uint64_t seed = 0; seed < seed_count(200); seed++) {
        Random random = random_stream(seed, 0);
        Tracks tracks;
        uint32_t values[300] = { 0 }, latest = 0;
        bool was_heard[COUNT_OF(values)] = { false };
        tracks_init(&tracks, schema, 60);
        for (uint32_t tick = 1; tick < COUNT_OF(values); tick++)
            values[tick] = random_below(&random, 1 + (uint32_t)seed % 5) ? values[tick - 1] : random_below(&random, 3);
        for (uint32_t now = 12; now < COUNT_OF(values); now++) {
            uint32_t tick = now - random_below(&random, 12);
            tracks_hear(&tracks, (Unit) { MOTION_STREAM, 0 }, tick, (uint32_t[MAX_WORDS]) { values[tick] });
            was_heard[tick] = true;
            latest = MAX(latest, tick);
            assert_int_equal(tracks_newest(&tracks, MOTION_STREAM, 0)[0], values[latest]);
            for (uint32_t old = latest - MIN(latest, 24U); old <= latest; old++)
                if (was_heard[old])
                    assert_int_equal(track_at(tracks_find(&tracks, MOTION_STREAM, 0), old)->words[0], values[old]);
        }
        tracks_free(&tracks);
    }
    schema_destroy(schema);
}

typedef struct {
    uint32_t words[RTK_MAX_INPUT_BYTES / 4];
} Wide;

static void fill_at_random(const Schema* schema, Random* random, TickInput* tick)
{
    tick->notices.count = 0;
    for (uint32_t changes = random_below(random, 2) ? 2 : 4000; changes > 0; changes--)
        ((Wide*)input_of(tick, schema->rules, random_below(random, RTK_MAX_PLAYERS)))->words[random_below(random, 32)] =
            (uint32_t)random_next(random);
    while (random_below(random, 2)) {
        Notice notice = { (NoticeKind)random_below(random, NOTICE_KIND_COUNT), random_below(random, RTK_MAX_PLAYERS),
            { 0 } };
        notice.data[77] = notice.kind == NOTICE_COMMAND ? (uint8_t)random_next(random) : 0;
        ARRAY_PUSH(tick->notices) = notice;
    }
}

TEST(the_largest_ticks_cross_the_wire_unchanged)
{
    static const rtk_field fields[] = { { RTK_FIELD(Wide, words, RTK_U32) } };
    Schema* schema = schema_create(
        &(rtk_game) { "wide", .input = RTK_LAYOUT(Wide, fields), .command = RTK_LAYOUT(Wide, fields) }, NULL);
    Random random = { 1 };
    TickInput before, tick, read;
    tick_input_init(&before, schema->rules);
    tick_input_init(&tick, schema->rules);
    tick_input_init(&read, schema->rules);
    for (int round = 0; round < 100; round++) {
        Bytes bytes = { 0 };
        Entry entry = { 0 };
        fill_at_random(schema, &random, &tick);
        tick_write(&bytes, schema, &before, &tick);
        read.notices.count = 0;
        for (uint32_t at = 0; at < bytes.count;)
            assert_true(
                entry_read(bytes.items, bytes.count, &at, &entry) == ENTRY_GOOD && tick_read(entry, schema, &read));
        assert_true(entry.kind == ENTRY_TICK && read.notices.count == tick.notices.count);
        assert_memory_equal(read.inputs, tick.inputs, inputs_size(schema->rules));
        for (uint32_t i = 0; i < tick.notices.count; i++)
            assert_memory_equal(&read.notices.items[i], &tick.notices.items[i], sizeof(Notice));
        tick_input_copy(&before, &tick, schema->rules);
        ARRAY_FREE(bytes);
    }
    tick_input_free(&before);
    tick_input_free(&tick);
    tick_input_free(&read);
    schema_destroy(schema);
}

TEST(an_empty_text_crosses_the_wire)
{
    Bytes bytes = { 0 };
    Control read;
    control_write(&bytes, &(Control) { CONTROL_SEAT, .seat.player = 3 });
    assert_true(control_read(bytes.items, bytes.count, &read) && read.seat.player == 3);
    assert_string_equal(read.seat.refusal, "");
    ARRAY_FREE(bytes);
}

typedef struct {
    float aim[2];
} Aim;

TEST(an_aim_in_any_direction_survives_rounding)
{
    static const float precisions[] = { 0.125f, 0.01f, 0.003f, 0.001f, 1.0f / 360, 1.0f / 4096, 1.0f / 65536 };
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        const rtk_field fields[] = { { RTK_FIELD(Aim, aim, RTK_ROTATION), .precision = precisions[i] } };
        const rtk_game game = { .name = "aiming", .input = RTK_LAYOUT(Aim, fields) };
        Schema* schema = schema_create(&game, NULL);
        for (int step = -5000; step <= 5000; step++) {
            Aim aim = { { (float)sin(step * M_PI / 5000), (float)cos(step * M_PI / 5000) } }, settled = aim;
            input_settle(schema, &settled);
            assert_between(
                hypotf(settled.aim[0] - aim.aim[0], settled.aim[1] - aim.aim[1]), 0, 2 * M_PI * (double)precisions[i]);
        }
        schema_destroy(schema);
    }
}

RUN_TESTS(CASE(a_feed_arrives_whole_and_in_order_whatever_is_lost_doubled_or_overtaken),
    CASE(a_track_gives_the_words_of_every_recent_tick_that_it_heard_in_any_order),
    CASE(the_largest_ticks_cross_the_wire_unchanged), CASE(an_empty_text_crosses_the_wire),
    CASE(an_aim_in_any_direction_survives_rounding))
