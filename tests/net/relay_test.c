/* The relay between real sockets on loopback, on a clock that the test moves. */
#include "proto/link/connection.h"
#include "tests/support/test.h"
#include "tools/sim/relay.h"

#include <poll.h>

enum { ONE_WAY_US = 50000, PATIENCE_MS = 2000, SILENCE_MS = 20 };

typedef struct {
    Udp udp;
    rtk_address address;
} Peer;

typedef struct {
    Peer server, front, clients[MAX_RELAY_CLIENTS + 1];
    Relay* relay;
    uint64_t now_us;
} Rig;

static void open_peer(Peer* peer)
{
    assert_true(
        udp_parse_address("127.0.0.1", 0, false, &peer->address, NULL) && udp_listen(&peer->udp, &peer->address, NULL));
}

static Rig* start_rig(void)
{
    Rig* rig = NEW(Rig);
    open_peer(&rig->server);
    open_peer(&rig->front);
    for (size_t i = 0; i < COUNT_OF(rig->clients); i++)
        open_peer(&rig->clients[i]);
    rig->relay = relay_create(&rig->front.udp, &rig->server.address, (Conditions) { .rtt_ms = 100 }, 1);
    return rig;
}

static void stop_rig(Rig* rig)
{
    relay_destroy(rig->relay);
    udp_close(&rig->server.udp);
    udp_close(&rig->front.udp);
    for (size_t i = 0; i < COUNT_OF(rig->clients); i++)
        udp_close(&rig->clients[i].udp);
    memory_free(rig);
}

static bool is_readable_within(const Udp* udp, int ms)
{
    return poll(&(struct pollfd) { .fd = udp->socket, .events = POLLIN }, 1, ms) == 1;
}

static uint64_t advance(Rig* rig, uint64_t duration_us)
{
    rig->now_us += duration_us;
    return relay_advance(rig->relay, rig->now_us);
}

/* `entry` is the relay's socket at that address. Returns when the relay next wants to run. */
static uint64_t send_in(Rig* rig, Peer* from, const rtk_address* to, const Udp* entry, uint8_t byte)
{
    from->udp.transport.send(&from->udp, to, &byte, 1);
    assert_true(is_readable_within(entry, PATIENCE_MS));
    return advance(rig, 0);
}

static uint64_t send_up(Rig* rig, size_t client, uint8_t byte)
{
    return send_in(rig, &rig->clients[client], &rig->front.address, &rig->front.udp, byte);
}

/* Returns where it came from. */
static rtk_address expect_byte(Peer* peer, uint8_t expected)
{
    rtk_address from = { 0 };
    uint8_t byte = 0;
    size_t size = 1;
    assert_true(
        is_readable_within(&peer->udp, PATIENCE_MS) && peer->udp.transport.receive(&peer->udp, &from, &byte, &size));
    assert_int_equal(byte, expected);
    return from;
}

TEST(each_client_has_its_own_address_and_gets_only_the_servers_answers_after_the_delay)
{
    Rig* rig = start_rig();
    send_up(rig, 0, 'a');
    assert_int_equal(send_up(rig, 1, 'b'), ONE_WAY_US);
    advance(rig, ONE_WAY_US - 1);
    assert_false(is_readable_within(&rig->server.udp, SILENCE_MS));
    advance(rig, 1);
    rtk_address first = expect_byte(&rig->server, 'a'), second = expect_byte(&rig->server, 'b');
    assert_false(address_equals(&first, &second));

    const Udp* upstream = &rig->relay->clients[1].upstream;
    send_in(rig, &rig->clients[2], &second, upstream, 'x');
    assert_int_equal(send_in(rig, &rig->server, &second, upstream, 'B'), 2 * ONE_WAY_US);
    advance(rig, ONE_WAY_US);
    rtk_address answerer = expect_byte(&rig->clients[1], 'B');
    assert_true(address_equals(&answerer, &rig->front.address));
    assert_false(is_readable_within(&rig->clients[0].udp, SILENCE_MS));
    stop_rig(rig);
}

TEST(a_full_relay_refuses_new_clients_until_old_ones_fall_silent)
{
    const uint64_t half_idle_us = RELAY_IDLE_SECONDS * (uint64_t)500000;
    Rig* rig = start_rig();
    for (size_t i = 0; i <= MAX_RELAY_CLIENTS; i++)
        send_up(rig, i, 'a');
    assert_true(rig->relay->client_count == MAX_RELAY_CLIENTS && rig->relay->refused_datagrams == 1);
    advance(rig, half_idle_us);
    send_up(rig, 0, 'a');
    advance(rig, half_idle_us);
    send_up(rig, 0, 'a');
    assert_int_equal(rig->relay->client_count, MAX_RELAY_CLIENTS);
    send_up(rig, MAX_RELAY_CLIENTS, 'a');
    assert_true(rig->relay->client_count == MAX_RELAY_CLIENTS + 1 && rig->relay->refused_datagrams == 1);
    stop_rig(rig);
}

TEST(a_relay_holds_a_bounded_number_of_datagrams)
{
    Rig* rig = start_rig();
    for (int i = 0; i < MAX_RELAY_DATAGRAMS + 3; i++)
        send_up(rig, 0, 'a');
    assert_int_equal(rig->relay->refused_datagrams, 3);
    stop_rig(rig);
}

RUN_TESTS(CASE(each_client_has_its_own_address_and_gets_only_the_servers_answers_after_the_delay),
    CASE(a_full_relay_refuses_new_clients_until_old_ones_fall_silent),
    CASE(a_relay_holds_a_bounded_number_of_datagrams))
