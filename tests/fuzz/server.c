/* All that can reach a server's port: raw datagrams, handshakes, and whatever a client with the keys may seal. A real
 * server runs a real game, with ticks in between. The first part's verb is a Setup. */
#include "tests/fuzz/harness/dice.h"
#include "tests/fuzz/harness/wiretap.h"
#include "tests/support/sims.h"

#include <enet/enet.h>

enum {
    VERB_SWITCH = SHARED_VERB_COUNT, /* to the next client */
    VERB_MOVE, /* to another address */
    VERB_FLOOD, /* a count, for which the next part is done again and again */
    VERB_COUNT
};

enum { CLIENT_COUNT = 4, HANDSHAKE_ROUNDS = 5 };

typedef struct {
    Puppet puppet;
    Dialer dialer;
    Connection connection;
} Client;

typedef struct {
    Sim* sim;
    Client clients[CLIENT_COUNT];
    Client* speaker;
} Stage;

static void hear_server(Client* client)
{
    Host* host = client->puppet.host;
    uint8_t datagram[RTK_MAX_DATAGRAM_BYTES + 1];
    rtk_address from;
    for (size_t size = sizeof datagram; host->transport.receive(host, &from, datagram, &size); size = sizeof datagram) {
        assert_true(size <= RTK_MAX_DATAGRAM_BYTES);
        if (client->puppet.connection)
            puppet_hear(&client->puppet, &from, (Slice) { datagram, size });
        else if (dialer_receive(&client->dialer, host->network->now_us, datagram, size, &client->connection, NULL)
            == DIAL_CONNECTED)
            client->puppet.connection = &client->connection;
    }
    puppet_flush(&client->puppet);
}

static void run(Stage* stage, uint64_t duration_us)
{
    sim_run(stage->sim, duration_us);
    for (Client* client = stage->clients; client < stage->clients + CLIENT_COUNT; client++)
        hear_server(client);
}

static const char* next_text(const char* text, const char* end)
{
    return MIN(text + strlen(text) + 1, end);
}

/* After the flags come the match, and a token's account and ticket, each ending in a zero. */
static void dial(Stage* stage, Slice rest)
{
    Client* client = stage->speaker;
    uint8_t flags = take_byte(&rest);
    char *match = copy_as_text(rest), text[TOKEN_TEXT_BYTES];
    const char* account = next_text(match, match + rest.size);
    Token token = { .match = "" };
    (void)snprintf(token.match, sizeof token.match, "%s", match);
    if (flags & CONNECT_WITH_TOKEN) {
        write_token(match, account, next_text(account, match + rest.size), text);
        assert_true(token_parse(text, &token, NULL));
    }
    memory_free(match);
    connection_abandon(&client->connection);
    client->puppet.connection = NULL;
    client->puppet.is_mute = flags & CONNECT_MUTE;
    if (flags & CONNECT_WONDERING && client->dialer.transport)
        dialer_restart(&client->dialer, true);
    else
        dialer_init(&client->dialer, &client->puppet.host->transport, &client->puppet.peer, &token, NULL);
    for (int round = 0; round < HANDSHAKE_ROUNDS; round++) {
        if (!client->puppet.connection)
            dialer_update(&client->dialer, stage->sim->network.now_us);
        run(stage, 0);
    }
}

/* It is sent twice, the second time with the cookie that the first was answered with. */
static void say_hello(Stage* stage, Slice rest)
{
    Client* client = stage->speaker;
    Host* host = client->puppet.host;
    Handshake hello, answer;
    size_t size = sizeof answer;
    take_bytes(&rest, &hello, sizeof hello);
    handshake_prove(&hello, &client->dialer.token.secret);
    host_empty_inbox(host);
    puppet_send_raw(&client->puppet, (Slice) { (const uint8_t*)&hello, sizeof hello });
    sim_run(stage->sim, 0);
    if (!host->transport.receive(host, &(rtk_address) { 0 }, &answer, &size) || size != sizeof answer)
        return;
    memcpy(hello.cookie, answer.cookie, COOKIE_BYTES);
    puppet_send_raw(&client->puppet, (Slice) { (const uint8_t*)&hello, sizeof hello });
}

/* A join for the seeds' match is for whichever the client dialled, and has the claims of its token. */
static void send_control(const Client* client, Slice message)
{
    Control control;
    Bytes mended = { 0 };
    if (control_read(message.bytes, message.size, &control) && control.type == CONTROL_JOIN
        && strcmp(control.join.match, SCENARIO_MATCH) == 0) {
        memcpy(control.join.match, client->dialer.token.match, sizeof control.join.match);
        control.join.claims = client->dialer.token.sealed_claims;
        control_write(&mended, &control);
        message = (Slice) { mended.items, mended.count };
    }
    puppet_send_message(&client->puppet, CHANNEL_CONTROL, message);
    ARRAY_FREE(mended);
}

static void act(Stage* stage, uint32_t verb, Slice rest)
{
    Client* client = stage->speaker;
    if (verb == VERB_CONNECT)
        dial(stage, rest);
    else if (verb == VERB_RAW)
        puppet_send_raw(&client->puppet, rest);
    else if (verb == VERB_HANDSHAKE)
        say_hello(stage, rest);
    else if (verb == VERB_SEALED)
        puppet_send_sealed(&client->puppet, rest);
    else if (verb == VERB_CONTROL)
        send_control(client, rest);
    else if (verb == VERB_TICKS)
        puppet_send_message(&client->puppet, CHANNEL_TICKS, rest);
    else if (verb == VERB_CLOSE)
        connection_close(&client->connection);
    else if (verb == VERB_SWITCH)
        stage->speaker = stage->clients + (client + 1 - stage->clients) % CLIENT_COUNT;
    else if (verb == VERB_MOVE)
        client->puppet.host->address.bytes[sizeof(uint32_t)]++;
    run(stage, verb == VERB_WAIT ? take_wait_us(&rest, &stage->sim->network) : 0);
}

static void check_log_line(void* context, const char* line)
{
    char copy[1024];
    (void)context, (void)snprintf(copy, sizeof copy, "%s", line);
    assert_true(text_make_printable(copy));
}

/* Returns the count of parts after which a player was in a match. */
static uint32_t serve(Slice input)
{
    FuzzPart part = { 0 };
    take_part(&input, &part);
    ServerConfig config = config_for(part.verb & ~SETUP_SCENE);
    config.log = check_log_line;
    Stage stage = { start_sim_with(config, (Conditions) { 0 }, 0), .speaker = stage.clients };
    for (Client* client = stage.clients; client < stage.clients + CLIENT_COUNT; client++)
        client->puppet = (Puppet) { network_add_host(&stage.sim->network), .peer = stage.sim->server_host->address };
    uint32_t parts_played = 0, repeats = 1, floods_left = MAX_PUPPET_PARTS;
    for (int count = 0; count < MAX_PUPPET_PARTS && take_part(&input, &part); count++) {
        for (uint32_t i = 0; i < repeats; i++)
            act(&stage, part.verb % VERB_COUNT, part.rest);
        repeats = part.verb % VERB_COUNT == VERB_FLOOD ? MIN(take_byte(&part.rest), floods_left) + 1U : 1;
        floods_left -= repeats - 1;
        parts_played += stage.sim->server->first_room && player_header(stage.sim->server->first_room->match, 0);
    }
    for (Client* client = stage.clients; client < stage.clients + CLIENT_COUNT; client++)
        connection_abandon(&client->connection);
    sim_destroy(stage.sim);
    return parts_played;
}

void fuzz_run(Slice input)
{
    serve(input);
}

/* ---- Seeds ---- */

static void add_connect(Bytes* seed, Setup setup, uint8_t flags)
{
    static const char names[] = SCENARIO_MATCH "\0" SCENARIO_ACCOUNT "\0" SCENARIO_TICKET;
    flags |= setup & SETUP_KEYS ? CONNECT_WITH_TOKEN : 0;
    seed_add(seed, VERB_CONNECT, &flags, sizeof flags);
    bytes_append(seed, names, sizeof names);
}

/* A seed that no longer gets its player into the match would leave the fuzzer at the door. */
static void save_checked(Bytes* seed)
{
    dice_reset();
    assert_true(serve((Slice) { seed->items, seed->count }) > 0);
    seed_save(seed);
}

static Bytes record_client(Setup setup, Plot plot, bool as_datagrams)
{
    Wiretap tap = { .is_upward = true, .add_message = as_datagrams ? NULL : add_message_as_it_is };
    seed_add(&tap.seed, setup, NULL, 0);
    add_connect(&tap.seed, setup, as_datagrams ? CONNECT_MUTE : 0);
    wiretap_record(&tap, scenario_begin(setup, plot, (Conditions) { 0 }));
    return tap.seed;
}

/* The client moves, loses its connection, and asks for its seat again. Then others ask for it too. */
static void save_comings_and_goings(Setup setup)
{
    Bytes seed = record_client(setup, PLOT_PLAIN, false);
    Slice parts = { seed.items, seed.count };
    FuzzPart part;
    while (take_part(&parts, &part) && part.verb != VERB_CONTROL)
        continue;
    Blob join = blob_of(part.rest.bytes, part.rest.size);
    seed_add(&seed, VERB_MOVE, NULL, 0);
    seed_add_text(&seed, VERB_TICKS, "from elsewhere");
    seed_add_text(&seed, VERB_WAIT, "\xFC");
    for (int i = 0; i < CLIENT_COUNT; i++) {
        add_connect(&seed, setup, CONNECT_WONDERING);
        seed_add(&seed, VERB_CONTROL, join.bytes, (size_t)join.size);
        seed_add_text(&seed, VERB_WAIT, "\x40");
        seed_add(&seed, i + 1 < CLIENT_COUNT ? VERB_SWITCH : VERB_CLOSE, NULL, 0);
    }
    save_checked(&seed);
}

/* Another client joins, and then each kind of request comes faster than its limit. */
static void save_floods(Setup setup)
{
    const Control requests[] = { { CONTROL_RESYNC, .resync.epoch = 1 }, { CONTROL_SAY, .say.message = { 2, "hi" } },
        { CONTROL_ASK_SEAT, .ask_seat.spectates = true } };
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        Bytes seed = record_client(setup, PLOT_PLAIN, false),
              other = record_client(setup ^ SETUP_EXACT, PLOT_PLAIN, false);
        Bytes message = { 0 };
        control_write(&message, &requests[i]);
        /* This takes the place of the other's setup. */
        seed_add(&seed, VERB_SWITCH, other.items + 1, other.count - 1);
        seed_add_text(&seed, VERB_FLOOD, "\x40");
        seed_add(&seed, VERB_CONTROL, message.items, message.count);
        save_checked(&seed);
        ARRAY_FREE(other);
        ARRAY_FREE(message);
    }
}

/* What ENet can do, and an honest client never does. */
static void save_odd_framing(void)
{
    const uint16_t one = ENET_HOST_TO_NET_16(1);
    for (uint8_t kind = ENET_PROTOCOL_COMMAND_ACKNOWLEDGE; kind < (uint8_t)ENET_PROTOCOL_COMMAND_COUNT; kind++) {
        Bytes seed = { 0 };
        const ENetProtocol command = { .sendFragment = { { kind, CHANNEL_CONTROL, one }, one, one,
                                           ENET_HOST_TO_NET_32(2), 0, ENET_HOST_TO_NET_32(2), 0 } };
        seed_add(&seed, 0, NULL, 0);
        add_connect(&seed, 0, 0);
        seed_add(&seed, VERB_SEALED, (uint8_t[1 + sizeof(uint16_t)]) { SEALED_ENET }, 1 + sizeof(uint16_t));
        bytes_append(&seed, &command, enet_protocol_command_size(kind));
        ARRAY_PUSH(seed) = 'x';
        seed_add_text(&seed, VERB_WAIT, "\xC8");
        seed_save(&seed);
    }
}

static void save_handshakes(Setup setup)
{
    Bytes seed = { 0 };
    Dialer dialer;
    assert_true(
        dialer_init(&dialer, &(rtk_transport) { 0 }, &(rtk_address) { 0 }, &(Token) { .match = SCENARIO_MATCH }, NULL));
    seed_add(&seed, setup, NULL, 0);
    seed_add(&seed, VERB_RAW, &dialer.hello, sizeof dialer.hello);
    seed_add(&seed, VERB_HANDSHAKE, &dialer.hello, sizeof dialer.hello);
    seed_add_text(&seed, VERB_WAIT, "\xFC");
    seed_save(&seed);
}

void fuzz_make_seeds(void)
{
    for (Setup mode = 0; mode <= (Setup)SETUP_EXACT; mode++) {
        for (Plot plot = 0; plot < PLOT_COUNT; plot++) {
            Setup extra = plot == PLOT_DESYNC ? SETUP_ARCHIVE : plot == PLOT_REQUESTS ? SETUP_KEYS : 0;
            Bytes seed = record_client(mode | extra, plot, false);
            save_checked(&seed);
        }
        Bytes datagrams = record_client(mode, PLOT_PLAIN, true),
              arena = record_client(mode | SETUP_ARENA, PLOT_PLAIN, false);
        save_checked(&datagrams);
        save_checked(&arena);
        save_comings_and_goings(mode ? mode | SETUP_KEYS : mode);
        save_handshakes(mode ? SETUP_KEYS : 0);
    }
    save_floods(0);
    save_odd_framing();
}
