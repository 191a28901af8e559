/* What one client can make a server hold or do, whatever it sends or fails to read. */
#include "tests/support/agreement.h"

#include <enet/enet.h>

/* Bytes and messages that wait in the server for a seat. */
static size_t held_for(const Seat* seat)
{
    ENetPeer* peer = seat->caller->connection.host->peers;
    return seat->outlet.feed.bytes.count + peer->totalWaitingData
        + RTK_MAX_DATAGRAM_BYTES
        * (connection_backlog(&seat->caller->connection) + enet_list_size(&peer->dispatchedCommands))
        + sizeof(ENetAcknowledgement) * enet_list_size(&peer->acknowledgements);
}

static bool drop_what_goes_to(void* context, Datagram* datagram)
{
    return !address_equals(&datagram->to, &((const Host*)context)->address);
}

/* Each ping asks to be acknowledged. */
static void pester(Sim* sim, const SimClient* rogue, size_t count)
{
    enum { PINGS = 200 };
    Connection* connection = &rogue->client->uplink.connection;
    struct __attribute__((packed)) {
        uint8_t seal[SEAL_HEADER_BYTES];
        uint16_t peer, sent_time;
        ENetProtocolPing pings[PINGS];
        uint8_t tag[SEAL_BYTES - SEAL_HEADER_BYTES];
    } datagram = { .peer =
                       htons((uint16_t)(connection->host->peers->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT
                           | ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)) };
    for (size_t i = 0; i < PINGS; i++)
        datagram.pings[i].header =
            (ENetProtocolCommandHeader) { ENET_PROTOCOL_COMMAND_PING | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE, 0xFF,
                1 };
    size_t size = seal_datagram(
        &connection->seal, SEALED_ENET, (uint8_t*)&datagram, 2 * sizeof(uint16_t) + count * sizeof(ENetProtocolPing));
    rogue->host->transport.send(rogue->host->transport.context, &sim->server_host->address, &datagram, size);
}

TEST(a_client_that_talks_and_never_listens_makes_the_server_hold_little)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient *rogue = add_player(sim), *honest = add_player(sim);
    honest->held_input = NULL;
    rogue->next_frame_us = UINT64_MAX;
    sim->network.tap = drop_what_goes_to;
    sim->network.tap_context = rogue->host;
    const Seat* seat = seat_of(sim, rogue);
    for (int i = 0; i < 6000 && seat->caller; i++, sim_run(sim, SECOND / 50)) {
        assert_between(held_for(seat), 0, 128 << 10);
        pester(sim, rogue, 1);
    }
    assert_true(seat->caller && honest->state == RTK_PLAYING && stats_of(honest).hash_mismatches == 0);
    stop_sim(sim);
}

TEST(a_client_that_packs_its_datagrams_with_messages_is_cut_off)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient *pinger = add_player(sim), *babbler = add_player(sim), *honest = add_player(sim);
    for (int i = 0; i < 100; i++, sim_run(sim, SECOND / 100)) {
        if (pinger->state == RTK_PLAYING)
            pester(sim, pinger, 200);
        for (int message = 0; message < 100; message++)
            connection_send(&babbler->client->uplink.connection, CHANNEL_TICKS, "", 1);
    }
    assert_true(room_of(sim)->seats.count == 1 && seat_of(sim, honest));
    stop_sim(sim);
}

TEST(a_seat_cannot_be_connected_to_again_and_again)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    rtk_client_desc desc = { .mode = test_mode, .resume = rtk_client_resume_token(add_player(sim)->client) };
    for (int i = 0; i < 60; i++) {
        add_client_with(sim, desc);
        sim_run(sim, SECOND / 20);
    }
    sim_run(sim, SECOND);
    assert_between(sim->server->counts.reconnects, 8, 12);
    stop_sim(sim);
}

RUN_TESTS(CASE(a_client_that_packs_its_datagrams_with_messages_is_cut_off),
    BOTH_MODES(a_client_that_talks_and_never_listens_makes_the_server_hold_little),
    CASE(a_seat_cannot_be_connected_to_again_and_again))
