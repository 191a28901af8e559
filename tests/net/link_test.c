/* The handshake and the seal, and both ends against datagrams and messages that are not what they should be. */
#include "tests/support/agreement.h"

#include <enet/enet.h>

static void inject(Sim* sim, const Host* from, const void* bytes, size_t size)
{
    from->transport.send(from->transport.context, &sim->server_host->address, bytes, size);
}

/* Returns the answer's size, or 0 if there was none. */
static size_t ask(Sim* sim, const Host* from, const void* question, size_t size, Handshake* answer)
{
    rtk_address server;
    size_t answer_size = sizeof *answer;
    inject(sim, from, question, size);
    sim_run(sim, SECOND / 10);
    return from->transport.receive(from->transport.context, &server, answer, &answer_size) ? answer_size : 0;
}

static Handshake fresh_hello(void)
{
    KeyPair keys;
    key_pair_create(&keys);
    return handshake_of(HANDSHAKE_HELLO, keys.public_key);
}

TEST(a_slot_takes_a_fresh_cookie_for_that_address_and_key)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    const Host *honest = network_add_host(&sim->network), *thief = network_add_host(&sim->network);
    Handshake hello = fresh_hello(), other_key = fresh_hello(), answer;
    assert_int_equal(ask(sim, honest, &hello, sizeof hello - 1, &answer), 0);
    assert_true(ask(sim, honest, &hello, sizeof hello, &answer) == sizeof hello && answer.type == HANDSHAKE_COOKIE);
    memcpy(hello.cookie, answer.cookie, COOKIE_BYTES);
    memcpy(other_key.cookie, answer.cookie, COOKIE_BYTES);
    assert_true(ask(sim, thief, &hello, sizeof hello, &answer) && answer.type == HANDSHAKE_COOKIE);
    assert_true(ask(sim, honest, &other_key, sizeof hello, &answer) && answer.type == HANDSHAKE_COOKIE);
    assert_int_equal(sim->server->listener.caller_count, 0);

    for (int repeat = 0; repeat < 2; repeat++)
        assert_true(ask(sim, honest, &hello, sizeof hello, &answer) == sizeof hello && answer.type == HANDSHAKE_ACCEPT);
    assert_int_equal(sim->server->listener.caller_count, 1);
    sim_run(sim, 16 * SECOND);
    assert_true(ask(sim, honest, &hello, sizeof hello, &answer) && answer.type == HANDSHAKE_COOKIE);
    assert_int_equal(sim->server->listener.caller_count, 0);
    stop_sim(sim);
}

static bool pose_as_next_version(void* context, Datagram* datagram)
{
    (void)context;
    datagram->bytes[offsetof(Handshake, protocol_version)]++;
    return true;
}

TEST(another_protocol_version_is_refused_in_the_format_that_never_changes)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    Handshake hello = fresh_hello(), answer;
    hello.protocol_version = 77;
    assert_int_equal(ask(sim, network_add_host(&sim->network), &hello, 44, &answer), 44);
    assert_memory_equal(&answer, "\0\0\0\0RTK\4\1\0\0\0", 12);

    sim->network.tap = pose_as_next_version;
    SimClient* client = add_client(sim, "m");
    sim_run(sim, SECOND);
    assert_contains(
        rtk_client_error(client->client)->message, "the server speaks protocol version 2, and this client 1");
    stop_sim(sim);
}

typedef struct {
    rtk_address server;
    Datagram upward[64];
    uint32_t upward_count;
    bool saw_plain_text;
} Eavesdropper;

static bool eavesdrop(void* context, Datagram* datagram)
{
    Eavesdropper* eve = context;
    eve->saw_plain_text |= memmem(datagram->bytes, datagram->size, "workshop", 8) != NULL;
    if (address_equals(&datagram->to, &eve->server) && load_u32(datagram->bytes) != 0
        && eve->upward_count < COUNT_OF(eve->upward))
        eve->upward[eve->upward_count++] = *datagram;
    return true;
}

/* The same match is played twice, once under fire. The link has no randomness for the extra datagrams to disturb. */
static uint64_t hash_under_fire(bool is_under_fire)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    Eavesdropper* eve = NEW(Eavesdropper);
    eve->server = sim->server_host->address;
    sim->network.tap = eavesdrop;
    sim->network.tap_context = eve;
    SimClient* client = add_client(sim, "m");
    const Host* attacker = network_add_host(&sim->network);
    sim_run(sim, 2 * SECOND);
    assert_true(eve->upward_count == COUNT_OF(eve->upward) && !eve->saw_plain_text);

    Random random = { 7 };
    for (Datagram* copy = eve->upward; is_under_fire && copy < eve->upward + eve->upward_count; copy++) {
        inject(sim, attacker, copy->bytes, copy->size);
        inject(sim, attacker, copy->bytes, copy->size - 1);
        copy->bytes[4 + random_below(&random, copy->size - 4)] ^= (uint8_t)(1U << random_below(&random, 8));
        inject(sim, attacker, copy->bytes, copy->size);
        copy->bytes[3] ^= 0x55;
        inject(sim, attacker, copy->bytes, copy->size);
        inject(sim, attacker, copy->bytes, random_below(&random, SEAL_BYTES + 1));
        inject(sim, attacker, copy->bytes, RTK_MAX_DATAGRAM_BYTES + 1);
    }
    sim_run(sim, 2 * SECOND);
    const uint64_t *drops = sim->server->counts.drops, each = is_under_fire ? eve->upward_count : 0;
    assert_true(drops[DROP_REPLAYED] == each && drops[DROP_FORGED] == 2 * each && drops[DROP_UNKNOWN_CONNECTION] == each
        && drops[DROP_MALFORMED] == 2 * each);
    assert_true(client->state == RTK_PLAYING && host_next_arrival_us(attacker) == UINT64_MAX);
    uint64_t hash = final_hash_at(sim, 200);
    stop_sim(sim);
    memory_free(eve);
    return hash;
}

TEST(replayed_forged_and_malformed_datagrams_are_counted_and_no_match_notices)
{
    assert_int_equal(hash_under_fire(true), hash_under_fire(false));
}

TEST(the_replay_window_takes_each_datagram_once_in_any_order)
{
    KeyPair keys[2];
    Seal sender, receiver;
    key_pair_create(&keys[0]);
    key_pair_create(&keys[1]);
    assert_true(seal_init(&sender, 9, false, &keys[0], keys[1].public_key, (uint8_t[KEY_BYTES]) { 0 })
        && seal_init(&receiver, 9, true, &keys[1], keys[0].public_key, (uint8_t[KEY_BYTES]) { 0 }));
    /* Across the wrap of the 30 bits that travel. */
    sender.sent_count = receiver.newest_received = (1U << 30) - 1000;
    static uint8_t datagrams[3000][SEAL_BYTES + 1];
    for (size_t i = 0; i < COUNT_OF(datagrams); i++)
        seal_datagram(&sender, SEALED_ENET, datagrams[i], 1);
    const struct {
        size_t which;
        OpenResult result;
    } arrivals[] = { { 1500, OPENED }, { 900, OPENED }, { 900, OPEN_REPLAYED }, { 476, OPEN_REPLAYED }, { 477, OPENED },
        { 900 + REPLAY_WINDOW, OPENED }, { 1500, OPEN_REPLAYED }, { 2999, OPENED }, { 1500 + REPLAY_WINDOW, OPENED },
        { 2999, OPEN_REPLAYED } };
    uint8_t payload[1];
    SealedKind kind = SEALED_ECHO;
    for (size_t i = 0; i < COUNT_OF(arrivals); i++)
        assert_int_equal(
            seal_open(&receiver, datagrams[arrivals[i].which], SEAL_BYTES + 1, payload, &kind), arrivals[i].result);
    assert_int_equal(kind, SEALED_ENET);
    assert_int_equal(seal_open(&sender, datagrams[2998], SEAL_BYTES + 1, payload, &kind), OPEN_FORGED);
}

static bool forge_source(void* context, Datagram* datagram)
{
    const Host* victim = context;
    if (load_u32(datagram->to.bytes) == 0)
        datagram->from = victim->address;
    return true;
}

TEST(a_connection_follows_its_client_to_a_new_address_but_not_to_a_forged_one)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    client->host->address.bytes[5] = 99;
    sim_run(sim, SECOND);
    assert_between(
        rtk_client_get_stats(client->client).server_tick, timeline_tick(&room_of(sim)->timeline) - 3, UINT32_MAX);

    Host* victim = network_add_host(&sim->network);
    sim->network.tap = forge_source;
    sim->network.tap_context = victim;
    sim_run(sim, 2 * SECOND);
    assert_between(victim->inbox.count, 1, 21);
    FOR_EACH (datagram, victim->inbox)
        assert_int_equal((*datagram)->size, SEAL_BYTES + 8);
    stop_sim(sim);
}

TEST(a_rise_in_the_round_trip_drops_no_state)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 50 }, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, 6 * SECOND);
    sim->network.conditions.rtt_ms = 120;
    for (int look = 0; look < 40; look++) {
        sim_run(sim, SECOND / 4);
        assert_int_equal(client->client->play->inbox.acks.bits, UINT32_MAX);
    }
    stop_sim(sim);
}

static size_t scribble(Random* random, uint8_t* bytes)
{
    size_t size = random_below(random, 2) ? random_below(random, 40) : random_below(random, MAX_MESSAGE_BYTES + 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(random_below(random, 3) ? random_next(random) : random_below(random, 3));
    return size;
}

TEST(a_client_with_keys_that_sends_nonsense_harms_only_itself)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* honest = add_player(sim);
    Random random = { 3 };
    for (int round = 0; round < 6; round++) {
        SimClient* rogue = add_player(sim);
        Connection* connection = &rogue->client->uplink.connection;
        connection_send(connection, CHANNEL_CONTROL, "\x92\x04\xDD\x7F\xFF\xFF\xFF", 7);
        for (int i = 0; i < 400 && rogue->state != RTK_CLOSED; i++) {
            uint8_t bytes[RTK_MAX_DATAGRAM_BYTES];
            size_t size = scribble(&random, bytes + SEAL_HEADER_BYTES);
            bytes[SEAL_HEADER_BYTES] = (uint8_t)(i % 2);
            if (round % 2)
                inject(sim, rogue->host, bytes, seal_datagram(&connection->seal, (SealedKind)(i % 7 / 2), bytes, size));
            else
                connection_send(connection, (Channel)(i % 4 != 0), bytes + SEAL_HEADER_BYTES, size);
            sim_run(sim, SECOND / 200);
        }
        sim_remove_client(rogue);
    }
    assert_true(sim->server->counts.drops[DROP_BAD_MESSAGE] > 1000);
    assert_true(honest->state == RTK_PLAYING && rtk_client_get_stats(honest->client).hash_mismatches == 0);
    expect_client_equals_server(sim, honest);
    stop_sim(sim);
}

TEST(a_flood_from_a_client_is_rate_limited)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* rogue = add_player(sim);
    for (int i = 0; i < 5000; i++) {
        uint8_t bytes[SEAL_BYTES + 4] = { 0 };
        inject(sim, rogue->host, bytes, seal_datagram(&rogue->client->uplink.connection.seal, SEALED_ENET, bytes, 4));
    }
    sim_run(sim, SECOND);
    assert_between(sim->server->counts.drops[DROP_RATE_LIMITED], 4300, 4500);
    stop_sim(sim);
}

/* The server's own encoder sends it, with a true hash, so that it gets all the way into the client's world. */
static void publish_nonsense(Room* room, Random* random)
{
    Tracks* tracks = &room->publisher.tracks;
    uint32_t stream = random_below(random, tracks->schema->streams.count), words[MAX_WORDS];
    uint32_t id = id_set_next(&room->publisher.known[stream], random_below(random, 2) * random_below(random, 2100));
    if (id == NO_ID || track_version(tracks_find(tracks, stream, id), 0)->tick == room->publisher.tick)
        return;
    const uint32_t values[] = { 0, 1, 2, 3, 17, 2048, UINT32_MAX, 0x7FC00000, 0x49742400,
        (uint32_t)random_next(random) };
    uint32_t count = tracks->schema->streams.items[stream].kept_words;
    memcpy(words, tracks_newest(tracks, stream, id), count * sizeof *words);
    words[random_below(random, MIN(count, 16U))] = values[random_below(random, COUNT_OF(values))];
    Unit unit = { stream, id };
    track_version(tracks_add(tracks, unit, room->publisher.tick, words), 0)->hash =
        unit_hash(tracks->schema, unit, words);
    if (room->seats.count > 0 && room->seats.items[0]->caller)
        holdings_make_pending(&room->seats.items[0]->sender.holdings, stream, id / PAGE_SLOTS, 1U << id % PAGE_SLOTS);
}

TEST(a_server_that_sends_nonsense_closes_the_client_at_worst)
{
    uint32_t closed = 0;
    for (uint64_t seed = 0; seed < seed_count(60); seed++) {
        Sim* sim = start_sim(CLEAN_LINK, seed);
        SimClient* client = add_player(sim);
        Random random = random_stream(seed, 1);
        client->held_input = NULL;
        sim_run(sim, SECOND);
        for (int frame = 0; frame < 60 && client->state == RTK_PLAYING; frame++) {
            uint8_t bytes[MAX_MESSAGE_BYTES];
            size_t size = scribble(&random, bytes);
            bytes[0] = 1;
            if (seed % 4 == 0 && frame % 10 == 0)
                connection_send(room_of(sim)->seats.items[0]->outlet.connection, CHANNEL_TICKS, bytes, size);
            publish_nonsense(room_of(sim), &random);
            sim_run(sim, client->frame_us);
            rtk_client_poses(client->client, NULL);
        }
        if (client->state == RTK_CLOSED) {
            const char* why = rtk_client_error(client->client)->message;
            if (strcmp(why, "too many hash mismatches") != 0)
                assert_contains(why, "the server");
            closed++;
        }
        stop_sim(sim);
    }
    assert_true(closed > 10);
}

TEST(a_client_that_starts_a_huge_fragmented_message_is_cut_off)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* rogue = add_player(sim);
    Connection* connection = &rogue->client->uplink.connection;
    const ENetPeer* peer = connection->host->peers;
    struct __attribute__((packed)) {
        uint8_t seal[SEAL_HEADER_BYTES];
        uint16_t peer;
        ENetProtocolSendFragment command;
        uint8_t data, tag[SEAL_BYTES - SEAL_HEADER_BYTES];
    } datagram = { .peer = htons((uint16_t)(peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT)),
        .command = { { ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, 0, htons(9) }, htons(9), htons(1), htonl(1 << 20), 0,
            htonl(2), 0 } };
    inject(sim, rogue->host, &datagram,
        seal_datagram(&connection->seal, SEALED_ENET, (uint8_t*)&datagram, sizeof datagram - SEAL_BYTES));
    sim_run(sim, SECOND);
    assert_true(rogue->state == RTK_CLOSED && sim->server->listener.caller_count == 0);
    stop_sim(sim);
}

/* Zeros are also what a first hello has in place of an earlier connection's key. */
TEST(a_key_that_starts_with_zeros_keeps_nobody_else_out)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    const Host* rogue = network_add_host(&sim->network);
    Handshake hello = fresh_hello(), answer;
    memset(hello.client_key, 0, sizeof hello.last_client_key);
    ask(sim, rogue, &hello, sizeof hello, &answer);
    memcpy(hello.cookie, answer.cookie, COOKIE_BYTES);
    assert_true(ask(sim, rogue, &hello, sizeof hello, &answer) && answer.type == HANDSHAKE_ACCEPT);
    add_player(sim);
    stop_sim(sim);
}

RUN_TESTS(CASE(a_slot_takes_a_fresh_cookie_for_that_address_and_key),
    CASE(another_protocol_version_is_refused_in_the_format_that_never_changes),
    CASE(replayed_forged_and_malformed_datagrams_are_counted_and_no_match_notices),
    CASE(the_replay_window_takes_each_datagram_once_in_any_order),
    CASE(a_connection_follows_its_client_to_a_new_address_but_not_to_a_forged_one),
    CASE(a_rise_in_the_round_trip_drops_no_state), CASE(a_client_with_keys_that_sends_nonsense_harms_only_itself),
    CASE(a_flood_from_a_client_is_rate_limited), CASE(a_server_that_sends_nonsense_closes_the_client_at_worst),
    CASE(a_client_that_starts_a_huge_fragmented_message_is_cut_off),
    CASE(a_key_that_starts_with_zeros_keeps_nobody_else_out))
