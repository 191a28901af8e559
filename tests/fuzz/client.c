/* All that a server can send to a thin or an exact client, which then predicts and is asked for what to draw. The first
 * part's verb is a Setup. */
#include "box2d/state/snapshot.h"
#include "proto/wire/entries.h"
#include "proto/wire/state.h"
#include "tests/fuzz/harness/dice.h"
#include "tests/fuzz/harness/exercise.h"
#include "tests/fuzz/harness/forgery.h"
#include "tests/fuzz/harness/wiretap.h"
#include "tests/support/scratch.h"
#include "tests/support/sims.h"

#include <zstd.h>

enum {
    VERB_STATE = SHARED_VERB_COUNT, /* a state message, whose units get the right hash */
    VERB_UNIT, /* a Unit, and the unit's words */
    VERB_SNAPSHOT, /* it is hashed, sliced and compressed */
    VERB_FIRST_ENTRY, /* one for each EntryKind */
    VERB_COUNT = VERB_FIRST_ENTRY + ENTRY_KIND_COUNT
};

enum { HANDSHAKE_ROUNDS = 5, FEED_PIECE_BYTES = 1024 };

typedef struct {
    Network network;
    Listener listener;
    Puppet puppet;
    bool answers_hellos;
    rtk_client* client;
    bool has_played;

    StateHeader header; /* of the latest message */
    uint64_t feed_end;
} Stage;

static Predictor* predictor_of(const Stage* stage)
{
    return stage->client->play ? stage->client->play->predictor : NULL;
}

static void hear_client(Stage* stage)
{
    Host* host = stage->puppet.host;
    uint8_t datagram[RTK_MAX_DATAGRAM_BYTES + 1];
    rtk_address from;
    for (size_t size = sizeof datagram; host->transport.receive(host, &from, datagram, &size); size = sizeof datagram) {
        Caller* caller = NULL;
        assert_true(size <= RTK_MAX_DATAGRAM_BYTES);
        if (load_u32(datagram) != 0)
            puppet_hear(&stage->puppet, &from, (Slice) { datagram, size });
        else if (stage->answers_hellos)
            listener_receive(&stage->listener, stage->network.now_us, &from, datagram, size, &caller);
        if (caller) {
            stage->puppet.connection = &caller->connection;
            stage->feed_end = 0;
        }
    }
    puppet_flush(&stage->puppet);
}

/* The player presses everything now and then, so that there is something to predict. */
static void run_frame(Stage* stage)
{
    uint32_t frame = (uint32_t)(stage->network.now_us / SCENARIO_TICK_US), count = 0;
    Input input = { 0 };
    const WorkshopInput pressed = { 1, 1, frame % 8 == 0, frame % 8 > 4, frame % 8 == 2, 21 };
    memcpy(&input, &pressed, sizeof pressed);
    stage->has_played |= rtk_client_update(stage->client, stage->network.now_us, &input) == RTK_PLAYING;
    rtk_client_poses(stage->client, &count);
    const rtk_news* news = rtk_client_news(stage->client, &count);
    for (uint32_t i = 0; i < count; i++)
        assert_true(news[i].size < sizeof news[i].text);
    rtk_client_get_stats(stage->client);
    hear_client(stage);
}

/* Even a mute puppet opens ENet's connection, whose id no input could guess. */
static void answer_hellos(Stage* stage, uint8_t flags)
{
    stage->puppet.is_mute = false;
    stage->answers_hellos = true;
    for (int round = 0; round < HANDSHAKE_ROUNDS; round++)
        run_frame(stage);
    stage->answers_hellos = false;
    stage->puppet.is_mute = flags & CONNECT_MUTE;
}

static void send_answer(const Stage* stage, Slice rest)
{
    const Dialer* dialer = &stage->client->uplink.dialer;
    Handshake answer;
    take_bytes(&rest, &answer, sizeof answer);
    memcpy(answer.client_key, dialer->keys.public_key, KEY_BYTES);
    handshake_prove(&answer, &dialer->token.secret);
    puppet_send_raw(&stage->puppet, (Slice) { (const uint8_t*)&answer, sizeof answer });
}

/* ---- State messages ---- */

static void send_bits(const Stage* stage, const Bits* bits)
{
    puppet_send_message(&stage->puppet, CHANNEL_TICKS, (Slice) { bits->bytes, bits_size(bits) });
}

/* As docs/protocol.md has it. */
static uint32_t hash_units(const Schema* schema, const Decoded* decoded)
{
    enum { SPEED_WORDS = MOTION_WORDS - POSE_WORDS };
    const uint32_t multiplier = 0x9E3779B1;
    uint32_t hash = 0;
    FOR_EACH (unit, decoded->units) {
        const uint32_t* words = decoded->words.items + unit->first_word;
        hash = hash * multiplier + unit_hash(schema, unit->unit, words);
        for (uint32_t i = 0; unit->has_speeds && i < SPEED_WORDS; i++)
            hash = hash * multiplier + words[POSE_WORDS + i];
    }
    return hash;
}

/* The message ends wherever its units do. */
static void mend_units(Bits* bits, const Tracks* tracks, uint32_t tick)
{
    enum { HASH_BITS = 32 };
    Decoded decoded = { 0 };
    uint32_t start = bits->at;
    delta_read(bits, tracks, tick, &decoded);
    if (!bits_overran(bits) && bits->at >= start + HASH_BITS) {
        bits->at -= HASH_BITS;
        put_bits(bits, hash_units(tracks->schema, &decoded), HASH_BITS);
        bits->end = bits->at;
    }
    ARRAY_FREE(decoded.units);
    ARRAY_FREE(decoded.words);
}

static void send_state(Stage* stage, Slice message)
{
    bool is_exact = stage->client->follower.is_exact;
    Bits bits;
    StateHeader header = stage->header;
    bits_begin_reading(&bits, message.bytes, MIN(message.size, (size_t)MAX_MESSAGE_BYTES));
    if (state_header_read(&bits, &header, is_exact)) {
        stage->header = header;
        if (!is_exact && predictor_of(stage))
            mend_units(&bits, &predictor_of(stage)->view.tracks, header.tick);
    }
    bits.at = bits.end;
    send_bits(stage, &bits);
}

static void send_unit(Stage* stage, Slice rest)
{
    const Predictor* predictor = predictor_of(stage);
    const Schema* schema = stage->client->follower.schema;
    if (!predictor || stage->client->follower.is_exact)
        return;
    Unit name;
    take_bytes(&rest, &name, sizeof name);
    Unit unit = { name.stream % schema->streams.count, 0 };
    unit.id = name.id % schema->streams.items[unit.stream].id_limit;
    Version* version = memory_zeroed(sizeof(Version) + sizeof(uint32_t[MAX_WORDS]));
    take_bytes(&rest, version->words, sizeof(uint32_t[MAX_WORDS]));
    version->hash = unit_hash(schema, unit, version->words);

    Bits bits;
    DeltaWriter writer;
    bool is_motion = unit.stream == MOTION_STREAM;
    stage->header.feed = (FeedPiece) { .is_last = true };
    stage->header.sequence++;
    stage->header.tick++;
    state_header_write(&bits, &stage->header, false);
    delta_begin(&writer, &bits, MAX_MESSAGE_BYTES, &predictor->view.tracks, stage->header.tick, (Baseline) { 0 });
    delta_add(&writer, unit, &(Manner) { .has_speeds = is_motion }, &(Versions) { .newest = version },
        is_motion ? version->words + POSE_WORDS : NULL);
    delta_finish(&writer, (DeltaEnd) { true, true });
    send_bits(stage, &bits);
    memory_free(version);
}

/* In messages of its own, which otherwise repeat the latest header. */
static void send_entry(Stage* stage, EntryKind kind, Slice contents)
{
    bool is_exact = stage->client->follower.is_exact;
    Bytes feed = { 0 };
    entry_write(&feed, (Entry) { kind, contents.bytes, (uint32_t)contents.size });
    for (uint32_t at = 0; at < feed.count; at += FEED_PIECE_BYTES) {
        Bits bits;
        DeltaWriter writer;
        StateHeader header = stage->header;
        header.feed = (FeedPiece) { true, false, stage->feed_end + at, MIN(feed.count - at, (uint32_t)FEED_PIECE_BYTES),
            feed.items + at };
        state_header_write(&bits, &header, is_exact);
        if (!is_exact) {
            delta_begin(&writer, &bits, MAX_MESSAGE_BYTES, NULL, header.tick, (Baseline) { 0 });
            delta_finish(&writer, (DeltaEnd) { false, false });
        }
        send_bits(stage, &bits);
    }
    stage->feed_end += feed.count;
    ARRAY_FREE(feed);
}

static void send_snapshot(Stage* stage, Slice contents)
{
    if (!predictor_of(stage))
        return;
    size_t size = MIN(contents.size, (size_t)SLICE_BYTES), capacity = ZSTD_compressBound(size);
    uint8_t *snapshot = copy_exactly(contents), *slice = memory_allocate(capacity);
    mend_snapshot(snapshot, size, &predictor_of(stage)->match->world->store);
    send_entry(stage, ENTRY_SLICE, (Slice) { slice, ZSTD_compress(slice, capacity, snapshot, size, 1) });
    memory_free(snapshot);
    memory_free(slice);
}

/* ---- Running ---- */

static void act(Stage* stage, uint32_t verb, Slice rest)
{
    if (verb == VERB_WAIT)
        stage->network.now_us += take_wait_us(&rest, &stage->network);
    else if (verb == VERB_CONNECT)
        answer_hellos(stage, take_byte(&rest));
    else if (verb == VERB_RAW)
        puppet_send_raw(&stage->puppet, rest);
    else if (verb == VERB_HANDSHAKE)
        send_answer(stage, rest);
    else if (verb == VERB_SEALED)
        puppet_send_sealed(&stage->puppet, rest);
    else if (verb == VERB_CONTROL || verb == VERB_TICKS)
        puppet_send_message(&stage->puppet, verb == VERB_CONTROL ? CHANNEL_CONTROL : CHANNEL_TICKS, rest);
    else if (verb == VERB_CLOSE && stage->puppet.connection)
        connection_close(stage->puppet.connection);
    else if (verb == VERB_STATE)
        send_state(stage, rest);
    else if (verb == VERB_UNIT)
        send_unit(stage, rest);
    else if (verb == VERB_SNAPSHOT)
        send_snapshot(stage, rest);
    else if (verb >= VERB_FIRST_ENTRY)
        send_entry(stage, (EntryKind)(verb - VERB_FIRST_ENTRY), rest);
    /* The harness reads the client's level and baselines, so those must be up to date. */
    if (verb != VERB_TICKS && verb != VERB_SEALED
        && (verb < VERB_FIRST_ENTRY || verb - VERB_FIRST_ENTRY == ENTRY_CONTROL))
        run_frame(stage);
}

/* Returns whether the client came to play, and found nothing amiss. */
static bool follow(Slice input, rtk_error* error)
{
    FuzzPart part = { 0 };
    take_part(&input, &part);
    Setup setup = part.verb;
    Stage stage = { .network.now_us = SECOND, .listener = { .route = 1, .limit = MAX_PUPPET_PARTS }, .header.tick = 1 };
    stage.puppet.host = network_add_host(&stage.network);
    Host* host = network_add_host(&stage.network);
    stage.puppet.peer = host->address;
    gate_init(&stage.listener.gate, &stage.puppet.host->transport, NULL, false, NULL);
    stage.client = rtk_client_open(
        &(rtk_client_desc) { schema_for(setup)->rules->game, .mode = setup & SETUP_EXACT ? RTK_EXACT : RTK_THIN,
            .transport = &host->transport, .transport_address = stage.puppet.host->address },
        NULL);
    for (int count = 0; count < MAX_PUPPET_PARTS && stage.client->state != RTK_CLOSED && take_part(&input, &part);
         count++)
        act(&stage, part.verb % VERB_COUNT, part.rest);
    run_frame(&stage);
    if (rtk_client_match(stage.client))
        read_all_of(rtk_match_world(rtk_client_match(stage.client)));
    if (setup & SETUP_ARCHIVE)
        rtk_client_save_report(stage.client, scratch_path("report.rtk"), NULL);
    const rtk_error* closing = rtk_client_error(stage.client);
    bool is_content = (closing->code != RTK_ERROR_FORMAT || FAIL(error, closing->code, "%s", closing->message))
        && (stage.has_played || FAIL(error, RTK_ERROR_STATE, "it never played"))
        && (stage.client->follower.stats.hash_mismatches == 0 || FAIL(error, RTK_ERROR_STATE, "a hash differed"));
    rtk_client_close(stage.client);
    listener_free(&stage.listener);
    network_free(&stage.network);
    return is_content;
}

void fuzz_run(Slice input)
{
    follow(input, NULL);
}

/* ---- Seeds ---- */

static void add_entries(Bytes* seed, FeedReader* feed)
{
    Entry entry;
    uint32_t at = 0;
    while (entry_read(feed->bytes.items, (uint32_t)(feed->whole - feed->start), &at, &entry) == ENTRY_GOOD) {
        if (entry.kind != ENTRY_SLICE) {
            seed_add(seed, VERB_FIRST_ENTRY + entry.kind, entry.bytes, entry.size);
            continue;
        }
        size_t size = (size_t)ZSTD_getFrameContentSize(entry.bytes, entry.size);
        seed_add(seed, VERB_SNAPSHOT, NULL, 0);
        assert_int_equal(ZSTD_decompress(bytes_append(seed, NULL, size), size, entry.bytes, entry.size), size);
    }
    feed_consume(feed, at);
}

/* A state message becomes its feed's entries, and the rest of it. */
static void add_message_in_pieces(Wiretap* tap, Channel channel, Slice message)
{
    if (channel == CHANNEL_CONTROL) {
        add_message_as_it_is(tap, channel, message);
        return;
    }
    bool is_exact = tap->scenario.setup & SETUP_EXACT;
    Bits whole, rest;
    StateHeader header = { 0 };
    bits_begin_reading(&whole, message.bytes, message.size);
    assert_true(state_header_read(&whole, &header, is_exact) && feed_receive(tap->context, header.feed));
    add_entries(&tap->seed, tap->context);
    header.feed.is_present = false;
    state_header_write(&rest, &header, is_exact);
    while (!is_exact && whole.at < whole.end)
        put_bits(&rest, get_bits(&whole, 1), 1);
    seed_add(&tap->seed, VERB_STATE, rest.bytes, bits_size(&rest));
}

static Bytes record_server(Setup setup, Plot plot, void (*add_message)(Wiretap*, Channel, Slice))
{
    FeedReader feed = { 0 };
    Wiretap tap = { .add_message = add_message, .context = &feed };
    seed_add(&tap.seed, setup | (plot == PLOT_DESYNC ? SETUP_ARCHIVE : 0), NULL, 0);
    seed_add(&tap.seed, VERB_CONNECT, &(uint8_t) { add_message ? 0 : CONNECT_MUTE }, 1);
    wiretap_record(&tap, scenario_begin(setup, plot, (Conditions) { .rtt_ms = plot == PLOT_PLAIN ? 60 : 0 }));
    feed_reader_free(&feed);
    return tap.seed;
}

/* A seed that the client no longer accepts would leave the fuzzer at the door. */
static void save_checked(Bytes seed)
{
    rtk_error error;
    dice_reset();
    if (!follow((Slice) { seed.items, seed.count }, &error))
        fail_msg("the client was given a seed, and %s", error.message);
    seed_save(&seed);
}

/* A short match, and then some of each stream's units again, in plain words. */
static void save_units(Setup setup, uint32_t stream, const Tracks* tracks)
{
    enum { UNITS = 5 };
    const Stream* it = &tracks->schema->streams.items[stream];
    Bytes seed = record_server(setup, PLOT_PLAIN, add_message_in_pieces);
    for (uint32_t id = it->id_limit, count = 0; id-- > 0 && count < UNITS;) {
        if (!tracks_find(tracks, stream, id))
            continue;
        seed_add(&seed, VERB_UNIT, &(Unit) { stream, id }, sizeof(Unit));
        bytes_append(&seed, tracks_newest(tracks, stream, id), it->kept_words * sizeof(uint32_t));
        seed_add(&seed, VERB_WAIT, &(uint8_t) { SCENARIO_TICK_US / 1000 }, 1);
        count++;
    }
    save_checked(seed);
}

static void save_units_of_each_stream(Setup setup)
{
    Scenario scenario = scenario_begin(setup, PLOT_PLAIN, (Conditions) { 0 });
    await_state(scenario.sim, scenario.client, RTK_PLAYING);
    sim_run(scenario.sim, SECOND);
    const Tracks* tracks = &scenario.client->client->play->predictor->view.tracks;
    for (uint32_t stream = 0; stream < tracks->schema->streams.count; stream++)
        save_units(setup & ~SETUP_SCENE, stream, tracks);
    sim_destroy(scenario.sim);
}

static void save_handshakes(void)
{
    Bytes seed = { 0 }, moved = { 0 };
    seed_add(&seed, 0, NULL, 0);
    for (HandshakeType type = HANDSHAKE_COOKIE; type <= HANDSHAKE_REFUSE; type++) {
        Handshake answer = handshake_of(type, (uint8_t[KEY_BYTES]) { 0 });
        answer.server_key[0] = answer.cookie[0] = 9;
        seed_add(&seed, VERB_RAW, &answer, sizeof answer);
        seed_add(&seed, VERB_HANDSHAKE, &answer, sizeof answer);
        seed_add_text(&seed, VERB_WAIT, "\xF8");
    }
    seed_save(&seed);
    seed = record_server(0, PLOT_PLAIN, add_message_as_it_is);
    control_write(&moved, &(Control) { CONTROL_MOVED, .moved = { "192.0.2.1:7777" } });
    seed_add_text(&seed, VERB_SEALED, "\1a probe!");
    seed_add_text(&seed, VERB_WAIT, "\xFC");
    seed_add(&seed, VERB_CONNECT, NULL, 0);
    seed_add(&seed, VERB_CONTROL, moved.items, moved.count);
    seed_save(&seed);
    ARRAY_FREE(moved);
}

void fuzz_make_seeds(void)
{
    for (Setup mode = 0; mode <= (Setup)SETUP_EXACT; mode++) {
        for (Plot plot = 0; plot < PLOT_COUNT; plot++)
            save_checked(record_server(mode, plot, add_message_in_pieces));
        save_checked(record_server(mode | SETUP_ARENA, PLOT_PLAIN, add_message_in_pieces));
        save_checked(record_server(mode | SETUP_SCENE, PLOT_PLAIN, add_message_in_pieces));
        save_checked(record_server(mode, PLOT_PLAIN, add_message_as_it_is));
        save_checked(record_server(mode, PLOT_PLAIN, NULL));
    }
    save_units_of_each_stream(SETUP_SCENE);
    save_handshakes();
}
