/* A game's own transport, with its own addresses and MTU. */
#include "proto/link/token.h"
#include "tests/support/hosts.h"
#include "tests/support/scratch.h"

#include <time.h>

enum { ROCKS = 1200 };

static rtk_client* add_by_relay(Party* party, RelayService* relay, rtk_client_desc desc)
{
    desc.transport = &relay->users[1].transport;
    desc.transport_address = relay->users[0].id;
    rtk_client* client = party_add(party, desc);
    party_await(party, RTK_PLAYING);
    return client;
}

static const QuarryNoise* noise_of(rtk_match* match)
{
    return rtk_entity_data(match, rtk_entity_next(match, NOISE, (rtk_entity) { 0 }));
}

static void play_a_large_world(rtk_mode mode, uint32_t mtu, uint32_t hosts_mtu, uint32_t clients_mtu)
{
    RelayService* relay = relay_service_create(mtu);
    relay->loses_every = 17;
    relay->users[0].transport.mtu = hosts_mtu;
    relay->users[1].transport.mtu = clients_mtu;
    Party party = party_open(
        (rtk_host_desc) { .transport = &relay->users[0].transport, .parameters = &(QuarryParameters) { ROCKS, true } });
    rtk_client* client = add_by_relay(&party, relay, (rtk_client_desc) { .mode = mode });
    party.input.move = -1;
    party_run(&party, 90);
    rtk_match *hosts = rtk_host_match(party.host), *own = rtk_client_match(client);
    uint32_t drawn = 0;
    rtk_client_poses(client, &drawn);
    assert_between(drawn, ROCKS, ROCKS + 10);
    assert_between(((WorkshopPlayer*)rtk_player_data(hosts, 0))->travel, -90, -80);
    /* The widest units get through, and are no more than two changes from the host's. */
    for (uint32_t i = 0; i < QUARRY_NOISE_WORDS; i++) {
        uint32_t gap = noise_of(hosts)->words[i] - noise_of(own)->words[i], step = 0x60000001 + i;
        assert_true(gap == 0 || gap == step || gap == 2 * step || gap == -step);
    }
    rtk_client_stats stats = rtk_client_get_stats(client);
    assert_int_equal(stats.hash_mismatches + stats.reconnects, 0);
    assert_int_equal(stats.mtu, mtu);
    assert_between(relay->largest, mtu - 80, mtu);
    party_close(&party);
    free(relay);
}

TEST(a_large_world_crosses_a_narrow_transport)
{
    for (rtk_mode mode = RTK_THIN; mode <= RTK_EXACT; mode++)
        play_a_large_world(mode, RTK_MIN_DATAGRAM_BYTES, RTK_MIN_DATAGRAM_BYTES, RTK_MIN_DATAGRAM_BYTES);
}

TEST(either_end_can_be_the_one_that_knows)
{
    play_a_large_world(RTK_THIN, 600, 0, 600);
    play_a_large_world(RTK_EXACT, 600, 600, 9000);
}

typedef struct {
    uint32_t words[RTK_MAX_INPUT_BYTES / 4];
} WideInput;

static void keep_input(rtk_match* match, rtk_player player, const void* input)
{
    memcpy(rtk_player_data(match, player), input, sizeof(WideInput));
}

TEST(wide_inputs_that_pile_up_still_fit)
{
    static const rtk_field fields[] = { { RTK_FIELD(WideInput, words, RTK_U32) } };
    const rtk_game game = { "wide", .input = RTK_LAYOUT(WideInput, fields),
        .player_data = RTK_LAYOUT(WideInput, fields), .control = keep_input };
    RelayService* relay = relay_service_create(RTK_MIN_DATAGRAM_BYTES);
    Party party = party_open((rtk_host_desc) { &game, .transport = &relay->users[0].transport });
    rtk_client* client = rtk_client_open(
        &(rtk_client_desc) { &game, .transport = &relay->users[1].transport, .transport_address = relay->users[0].id },
        NULL);
    WideInput input = { { 0 } };
    for (uint32_t frame = 0; frame < 200; frame++) {
        relay->loses_every = frame >= 60 && frame < 90;
        for (uint32_t i = 0; frame < 150 && i < RTK_MAX_INPUT_BYTES / 4; i++)
            input.words[i] += 0x70000001;
        party_run(&party, 1);
        rtk_client_update(client, party.now_us, &input);
    }
    assert_memory_equal(rtk_player_data(rtk_host_match(party.host), 0), &input, sizeof input);
    assert_int_equal(rtk_client_get_stats(client).reconnects, 0);
    assert_between(relay->largest, 450, RTK_MIN_DATAGRAM_BYTES);
    rtk_client_close(client);
    party_close(&party);
    free(relay);
}

/* The shorter ones go whole, and the longer in pieces. */
TEST(a_join_with_a_token_of_any_length_fits)
{
    char key[KEY_TEXT_BYTES], token[TOKEN_TEXT_BYTES];
    KeyRing ring;
    key_create_text(key);
    assert_true(key_ring_parse(&ring, key, strlen(key), NULL));
    for (uint32_t length = 400; length <= MAX_TICKET_JSON_BYTES; length++) {
        RelayService* relay = relay_service_create(RTK_MIN_DATAGRAM_BYTES);
        Party party = party_open((rtk_host_desc) { .transport = &relay->users[0].transport, .keys = key });
        Claims claims = { (uint64_t)time(NULL) + 600, .match = "default", .account = "someone" };
        memcpy(memset(claims.ticket, ' ', length), "{}", 2);
        token_write(&ring.keys[0], &claims, token);
        add_by_relay(&party, relay, (rtk_client_desc) { .token = token });
        assert_string_equal(rtk_player_account(rtk_host_match(party.host), 0), "someone");
        party_close(&party);
        free(relay);
    }
}

static void drift(rtk_match* match)
{
    quarry()->after_step(match);
    ((WorkshopMatch*)rtk_match_data(match))->secret += rtk_world_tick(rtk_match_world(match)) == 200;
}

TEST(a_desync_is_logged_repaired_and_handed_over)
{
    LogText log = { "" };
    rtk_game other = *quarry();
    other.after_step = drift;
    RelayService* relay = relay_service_create(RTK_MIN_DATAGRAM_BYTES);
    Party party =
        party_open((rtk_host_desc) { .transport = &relay->users[0].transport, .recordings = scratch_path("r") });
    rtk_client* client = add_by_relay(
        &party, relay, (rtk_client_desc) { &other, .mode = RTK_EXACT, .log = keep_line, .log_context = &log });
    party_run(&party, 400);
    assert_int_equal(rtk_client_get_stats(client).hash_mismatches, 1);
    assert_int_equal(party.states[0], RTK_PLAYING);
    assert_contains(log.text, "is being repaired");
    party_close(&party);
    free(relay);
    Text incident = read_whole(only_match("r/incidents/*"));
    assert_non_null(memmem(incident.items, incident.count, "player 0", 8));
    ARRAY_FREE(incident);
}

RUN_TESTS(CASE(a_large_world_crosses_a_narrow_transport), CASE(either_end_can_be_the_one_that_knows),
    CASE(wide_inputs_that_pile_up_still_fit), CASE(a_join_with_a_token_of_any_length_fits),
    CASE(a_desync_is_logged_repaired_and_handed_over))
