/* The public face of the client, and its way from a socket to a seat. */
#include "client/client.h"

#include "box2d/state/snapshot.h"

#include <stdio.h>

enum { START_US = 1000000, ANSWER_LIMIT_US = 5000000, DATAGRAMS_PER_UPDATE = 4096, MAX_CLOCK_STEP_US = 60000000 };

static bool prepare(rtk_client* client, const rtk_client_desc* desc, rtk_error* error)
{
    if (!desc || (!desc->address && !desc->transport))
        return FAIL(error, RTK_ERROR_ARGUMENT, "a description with an address or a transport is needed");
    if (desc->transport && (!desc->transport->send || !desc->transport->receive))
        return FAIL(error, RTK_ERROR_ARGUMENT, "a transport needs both send and receive");
    const char* match = desc->match ? desc->match : "default";
    client->schema = schema_create(desc->game, error);
    if (!client->schema || !match_name_check(match, error))
        return false;
    client->request = (Control) { CONTROL_JOIN,
        .join = { .simulation_version = SIMULATION_VERSION,
            .game_version = desc->game->version,
            .tables_hash = client->schema->rules->tables_hash } };
    (void)snprintf(client->request.join.game, sizeof client->request.join.game, "%s", desc->game->name);
    (void)snprintf(client->request.join.match, sizeof client->request.join.match, "%s", match);

    rtk_address server = desc->transport_address;
    if (!desc->transport
        && !(udp_parse_address(desc->address, DEFAULT_PORT, false, &server, error)
            && udp_open_towards(&client->udp, &server, error)))
        return false;
    client->transport = desc->transport ? desc->transport : &client->udp.transport;
    return dialer_init(&client->dialer, client->transport, &server, error);
}

rtk_client* rtk_client_open(const rtk_client_desc* desc, rtk_error* error)
{
    rtk_client* client = NEW(rtk_client);
    if (prepare(client, desc, error))
        return client;
    rtk_client_close(client);
    return NULL;
}

void rtk_client_close(rtk_client* client)
{
    if (!client)
        return;
    connection_close(&client->connection);
    udp_close(&client->udp);
    play_free(&client->play);
    schema_destroy(client->schema);
    memory_free(client);
}

static bool handle_welcome(rtk_client* client, const Control* control)
{
    if (control->welcome.player >= client->schema->rules->max_players || control->welcome.tick > MAX_TICK
        || control->welcome.tick_rate < RTK_MIN_TICK_RATE || control->welcome.tick_rate > RTK_MAX_TICK_RATE)
        return FAIL(&client->error, RTK_ERROR_FORMAT, "the server's welcome is invalid");
    client->awaits_epoch = false;
    if (client->has_seat) {
        play_begin_epoch(&client->play, control);
        return true;
    }
    client->has_seat = play_init(&client->play, client->schema, control, &client->error);
    return client->has_seat;
}

static bool handle_control(rtk_client* client, const Message* message)
{
    Control control;
    if (!control_read(message->bytes, message->size, &control)
        || (control.type != CONTROL_WELCOME && control.type != CONTROL_FAREWELL))
        return FAIL(&client->error, RTK_ERROR_FORMAT, "the server sent a malformed message");
    if (control.type == CONTROL_WELCOME)
        return handle_welcome(client, &control);
    bool is_known = control.farewell.code > RTK_OK && control.farewell.code <= RTK_ERROR_SYSTEM;
    return FAIL(&client->error, is_known ? (rtk_error_code)control.farewell.code : RTK_ERROR_REFUSED, "%s",
        control.farewell.reason);
}

static void handle_state(rtk_client* client, const Message* message)
{
    if (!client->has_seat || client->awaits_epoch
        || play_receive(&client->play, client->now_us, message->bytes, message->size) != STATE_MISMATCH)
        return;
    client->hash_mismatches++;
    client->awaits_epoch = true;
    control_send(&client->connection, &(Control) { CONTROL_RESYNC, .resync.epoch = client->play.view.epoch });
}

static bool handle_datagram(rtk_client* client, const rtk_address* from, const uint8_t* datagram, size_t size)
{
    if (!client->is_connected) {
        DialResult result =
            dialer_receive(&client->dialer, client->now_us, datagram, size, &client->connection, &client->error);
        client->is_connected = result == DIAL_CONNECTED;
        return result != DIAL_REFUSED;
    }
    connection_receive(&client->connection, client->now_us, from, datagram, size);
    for (Message message; connection_next_message(&client->connection, &message);) {
        if (message.channel == CHANNEL_TICKS)
            handle_state(client, &message);
        else if (!handle_control(client, &message))
            return false;
    }
    return client->connection.state != CONNECTION_CLOSED
        || FAIL(&client->error, RTK_ERROR_NETWORK, "the server closed the connection");
}

static bool receive(rtk_client* client)
{
    for (int i = 0; i < DATAGRAMS_PER_UPDATE; i++) {
        uint8_t datagram[RTK_MAX_DATAGRAM_BYTES + 1];
        size_t size = sizeof datagram;
        rtk_address from = { 0 };
        if (!client->transport->receive(client->transport->context, &from, datagram, &size))
            break;
        if (!handle_datagram(client, &from, datagram, MIN(size, sizeof datagram)))
            return false;
    }
    return true;
}

static bool dial(rtk_client* client)
{
    dialer_update(&client->dialer, client->now_us);
    return client->now_us < START_US + ANSWER_LIMIT_US
        || FAIL(&client->error, RTK_ERROR_NETWORK, "no answer from %s in %d s",
            client->transport == &client->udp.transport ? udp_format_address(&client->dialer.server).text
                                                        : "the server",
            ANSWER_LIMIT_US / 1000000);
}

static bool update(rtk_client* client, const void* input)
{
    Connection* connection = &client->connection;
    if (!receive(client))
        return false;
    if (!client->is_connected)
        return dial(client);
    if (client->now_us > connection->heard_at_us + SILENCE_LIMIT_US)
        return FAIL(
            &client->error, RTK_ERROR_NETWORK, "the server has been silent for %d s", SILENCE_LIMIT_US / 1000000);
    if (connection->state == CONNECTION_OPEN && !client->has_asked) {
        control_send(connection, &client->request);
        client->has_asked = true;
    }
    if (client->has_seat && !play_update(&client->play, connection, client->now_us, input, &client->error))
        return false;
    connection_flush(connection, client->now_us);
    return true;
}

/* Our time never goes back and never leaps, whatever the caller's does. */
static void set_clock(rtk_client* client, uint64_t callers_now_us)
{
    uint64_t elapsed_us = callers_now_us > client->callers_now_us ? callers_now_us - client->callers_now_us : 0;
    client->now_us = client->now_us ? client->now_us + MIN(elapsed_us, (uint64_t)MAX_CLOCK_STEP_US) : START_US;
    client->callers_now_us = callers_now_us;
}

rtk_client_state rtk_client_update(rtk_client* client, uint64_t now_us, const void* input)
{
    STANDARD_FLOAT_MODE;
    if (!client || client->state == RTK_CLOSED)
        return RTK_CLOSED;
    set_clock(client, now_us);
    client->has_poses = false;
    if (update(client, input)) {
        client->state = client->play.is_playing ? RTK_PLAYING : client->has_seat ? RTK_LOADING : RTK_CONNECTING;
    } else {
        client->state = RTK_CLOSED;
        connection_close(&client->connection);
    }
    return client->state;
}

const rtk_error* rtk_client_error(const rtk_client* client)
{
    static const rtk_error no_client = { RTK_ERROR_ARGUMENT, "the client is NULL" };
    return client ? &client->error : &no_client;
}

rtk_player rtk_client_player(const rtk_client* client)
{
    return client && client->has_seat ? client->play.predictor.player : RTK_NOBODY;
}

rtk_match* rtk_client_match(rtk_client* client)
{
    return client && client->play.is_playing ? client->play.predictor.match : NULL;
}

const rtk_pose* rtk_client_poses(rtk_client* client, uint32_t* count)
{
    STANDARD_FLOAT_MODE;
    Presenter* presenter = rtk_client_match(client) ? &client->play.predictor.presenter : NULL;
    if (presenter && !client->has_poses) {
        presenter_list(presenter);
        client->has_poses = true;
    }
    if (count)
        *count = presenter ? presenter->poses.count : 0;
    return presenter ? presenter->poses.items : NULL;
}

rtk_client_stats rtk_client_get_stats(const rtk_client* client)
{
    if (!client)
        return (rtk_client_stats) { 0 };
    const Play* play = &client->play;
    return (rtk_client_stats) { .tick = play->is_playing ? predictor_tick(&play->predictor) : 0,
        .server_tick = play->view.tick,
        .tick_rate = play->view.tracks.tick_rate,
        .rtt_ms = play->rtt_ms,
        .ticks_played = play->ticks_played,
        .rollbacks = play->predictor.rollbacks,
        .corrections = play->predictor.corrections,
        .hash_mismatches = client->hash_mismatches,
        .bytes_sent = client->connection.bytes_sent,
        .bytes_received = client->connection.bytes_received };
}
