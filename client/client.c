/* A client's life: from a socket to a seat, and back to it when the connection is lost. */
#include "client/client.h"

#include "box2d/state/snapshot.h"

#include <sodium.h>
#include <stdio.h>

enum {
    START_US = 1000000,
    ANSWER_LIMIT_US = 5000000,
    DATAGRAMS_PER_UPDATE = 4096,
    MAX_CLOCK_STEP_US = 60000000,
    MAX_MOVES_IN_A_ROW = 8,
    RATE_PERIOD_US = 500000
};

_Static_assert(sizeof(rtk_resume_token) == TOKEN_BYTES, "a token is copied whole");

static bool check_desc(const rtk_client_desc* desc, rtk_error* error)
{
    if (!desc || (!desc->address && !desc->transport))
        return FAIL(error, RTK_ERROR_ARGUMENT, "a description with an address or a transport is needed");
    if (desc->transport && !transport_check(desc->transport, error))
        return false;
    if (desc->transport_address.size > sizeof desc->transport_address.bytes)
        return FAIL(error, RTK_ERROR_LIMIT, "transport_address has a size of %u, and the limit is %zu",
            desc->transport_address.size, sizeof desc->transport_address.bytes);
    if ((unsigned)desc->mode > RTK_EXACT)
        return FAIL(error, RTK_ERROR_ARGUMENT, "the mode is not an rtk_mode");
    return desc->input_delay_ms <= RTK_MAX_INPUT_DELAY_MS
        || FAIL(error, RTK_ERROR_LIMIT, "input_delay_ms is %u, and the limit is %d", desc->input_delay_ms,
            RTK_MAX_INPUT_DELAY_MS);
}

static bool find_match(const rtk_client_desc* desc, Token* token, rtk_error* error)
{
    if (desc->match && !match_name_check(desc->match, error))
        return false;
    (void)snprintf(token->match, sizeof token->match, "%s", desc->match ? desc->match : "default");
    if (desc->token && !(token_parse(desc->token, token, error) && match_name_check(token->match, error)))
        return false;
    return !desc->match || strcmp(desc->match, token->match) == 0
        || FAIL(error, RTK_ERROR_ARGUMENT, "the token is for the match \"%s\", not \"%s\"", token->match, desc->match);
}

static bool prepare(rtk_client* client, const rtk_client_desc* desc, rtk_error* error)
{
    Follower* follower = &client->follower;
    Token token = { .match = "" };
    const char* match = token.match;
    follower->schema = check_desc(desc, error) ? schema_create(desc->game, error) : NULL;
    if (!follower->schema || !find_match(desc, &token, error) || !uplink_open(&client->uplink, desc, &token, error))
        return false;
    client->log = (ClientLog) { desc->log, .context = desc->log_context };
    follower->is_exact = desc->mode == RTK_EXACT;
    follower->player = RTK_NOBODY;
    delay_init(&follower->delay, desc);
    client->request = (Control) { CONTROL_JOIN,
        .join = { .simulation_version = SIMULATION_VERSION,
            .game_version = desc->game->version,
            .tables_hash = follower->schema->rules->tables_hash,
            .is_exact = follower->is_exact,
            .spectates = desc->spectates,
            .max_kbits = desc->max_kbits,
            .game_hash = desc->game_hash,
            .is_resuming = !memory_is_zero(&desc->resume, TOKEN_BYTES),
            .token = blob_of(&desc->resume, TOKEN_BYTES),
            .claims = token.sealed_claims } };
    /* Since the client names its seat, asking twice takes only one. */
    if (!client->request.join.is_resuming)
        randombytes_buf(client->request.join.token.bytes, TOKEN_BYTES);
    (void)snprintf(client->request.join.game, sizeof client->request.join.game, "%s", desc->game->name);
    (void)snprintf(client->request.join.match, sizeof client->request.join.match, "%s", match);
    client->gives_up_us = START_US + ANSWER_LIMIT_US;
    (void)snprintf(follower->label.name, sizeof follower->label.name, "%s", match);
    follower->evidence.recorder.preface.game_hash = desc->game_hash;
    return evidence_open(&follower->evidence, follower->schema, follower->is_exact, desc->record_path, error);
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
    uplink_close(&client->uplink);
    if (client->tether.on_close)
        client->tether.on_close(client->tether.host, client);
    evidence_close(&client->follower.evidence, confirmed_ring(client));
    play_destroy(client->play);
    news_free(&client->follower.news);
    schema_destroy(client->follower.schema);
    memory_free(client);
}

static bool handle_welcome(rtk_client* client, const Control* control)
{
    enum { LONGEST_WAIT_SECONDS = 86400 };
    Follower* follower = &client->follower;
    if (client->has_seat || control->welcome.player > follower->schema->rules->max_players
        || control->welcome.tick > MAX_TICK || control->welcome.tick_rate < RTK_MIN_TICK_RATE
        || control->welcome.tick_rate > RTK_MAX_TICK_RATE || control->welcome.send_rate == 0
        || control->welcome.send_rate > control->welcome.tick_rate
        || control->welcome.late_window_ticks > control->welcome.tick_rate
        || control->welcome.match_id.size != MATCH_ID_BYTES)
        return FAIL(&client->error, RTK_ERROR_FORMAT, "the server's welcome is invalid");
    follower->player = (rtk_player)control->welcome.player - 1;
    follower->label.tick_rate = (uint32_t)control->welcome.tick_rate;
    follower->label.send_rate = (uint32_t)control->welcome.send_rate;
    follower->label.late_window_ticks = (uint32_t)control->welcome.late_window_ticks;
    follower->label.started_utc = control->welcome.started_utc;
    memcpy(follower->label.id, control->welcome.match_id.bytes, MATCH_ID_BYTES);
    client->match_id = match_id_text(&follower->label);
    follower->evidence.handover.count = 0;
    follower->stats.reconnects += client->play != NULL;
    client->reconnect_seconds = (uint32_t)MIN(control->welcome.reconnect_seconds, LONGEST_WAIT_SECONDS);
    client->has_seat = true;
    client->moves_in_a_row = 0;
    play_destroy(client->play);
    client->play = play_create(follower, (uint32_t)control->welcome.tick);
    return true;
}

static void lose_seat(rtk_client* client)
{
    if (client->has_seat)
        client->gives_up_us = client->now_us + (uint64_t)client->reconnect_seconds * 1000000;
    client->has_asked = client->has_seat = false;
}

static bool follow_match(rtk_client* client, char* address)
{
    text_make_printable(address);
    lose_seat(client);
    client->gives_up_us = MAX(client->gives_up_us, client->now_us + ANSWER_LIMIT_US);
    return (++client->moves_in_a_row <= MAX_MOVES_IN_A_ROW
               || FAIL(&client->error, RTK_ERROR_NETWORK, "servers keep sending the client on to each other"))
        && uplink_move(&client->uplink, address, &client->error);
}

static bool handle_control(rtk_client* client, const Message* message)
{
    Control control;
    if (!control_read(message->bytes, message->size, &control)
        || (control.type != CONTROL_WELCOME && control.type != CONTROL_FAREWELL && control.type != CONTROL_MOVED))
        return FAIL(&client->error, RTK_ERROR_FORMAT, "the server sent a malformed message");
    if (control.type == CONTROL_WELCOME)
        return handle_welcome(client, &control);
    if (control.type == CONTROL_MOVED)
        return follow_match(client, control.moved.address);
    bool is_known = control.farewell.code > RTK_OK && control.farewell.code <= RTK_ENDED;
    return FAIL(&client->error, is_known ? (rtk_error_code)control.farewell.code : RTK_ERROR_REFUSED, "%s",
        control.farewell.reason);
}

static bool receive(rtk_client* client)
{
    Message message;
    for (uint32_t left = DATAGRAMS_PER_UPDATE;;) {
        UplinkResult result = uplink_receive(&client->uplink, client->now_us, &left, &message, &client->error);
        if (result == UPLINK_CONNECTED)
            lose_seat(client);
        else if (result != UPLINK_MESSAGE)
            return result == UPLINK_IDLE;
        else if (message.channel == CHANNEL_CONTROL
                ? !handle_control(client, &message)
                : client->has_seat && !play_receive(client->play, client->now_us, &message, &client->error))
            return false;
    }
}

/* A connection that ends with no farewell was lost, at one end or the other. */
static bool recover(rtk_client* client)
{
    bool was_closed = client->uplink.connection.state == CONNECTION_CLOSED;
    if (!client->play || client->reconnect_seconds == 0)
        return was_closed ? FAIL(&client->error, RTK_ERROR_NETWORK, "the server closed the connection")
                          : FAIL(&client->error, RTK_ERROR_NETWORK, "the server has been silent for %d s",
                              SILENCE_LIMIT_US / 1000000);
    lose_seat(client);
    uplink_redial(&client->uplink);
    return true;
}

static bool give_up(rtk_client* client)
{
    const char* name = uplink_server_name(&client->uplink);
    return client->play
        ? FAIL(&client->error, RTK_ERROR_NETWORK, "the connection was lost, and %s gave no answer in %u s more", name,
            client->reconnect_seconds)
        : FAIL(&client->error, RTK_ERROR_NETWORK, "no answer from %s in %d s", name, ANSWER_LIMIT_US / 1000000);
}

static bool update(rtk_client* client, const void* input)
{
    Uplink* uplink = &client->uplink;
    Connection* connection = &uplink->connection;
    if (client->play && client->play->predictor)
        predictor_undo_edits(client->play->predictor);
    if (!receive(client))
        return false;
    if (uplink->is_connected
        && (connection->state == CONNECTION_CLOSED || client->now_us > connection->heard_at_us + SILENCE_LIMIT_US)
        && !recover(client))
        return false;
    if (!uplink->is_connected && client->now_us >= client->gives_up_us)
        return give_up(client);
    if (connection->state == CONNECTION_OPEN && !client->has_asked) {
        connection_send_control(connection, &client->request);
        client->has_asked = true;
    }
    if (client->has_seat && !play_update(client->play, connection, client->now_us, input, &client->error))
        return false;
    if (client->has_seat)
        evidence_continue_handover(&client->follower.evidence, connection, client->now_us);
    uplink_flush(uplink, client->now_us);
    return true;
}

/* Our time never goes back and never leaps, whatever the caller's does. */
static void set_clock(rtk_client* client, uint64_t callers_now_us)
{
    uint64_t elapsed_us = callers_now_us > client->callers_now_us ? callers_now_us - client->callers_now_us : 0;
    client->now_us = client->now_us ? client->now_us + MIN(elapsed_us, (uint64_t)MAX_CLOCK_STEP_US) : START_US;
    client->callers_now_us = callers_now_us;
}

static float kbits_of(uint64_t bytes, uint64_t datagrams, uint64_t elapsed_us)
{
    return 8000 * (float)(bytes + datagrams * UDP_HEADER_BYTES) / (float)elapsed_us;
}

static void measure_rates(rtk_client* client)
{
    uint64_t elapsed_us = client->now_us - client->measured_at_us;
    if (elapsed_us < RATE_PERIOD_US)
        return;
    Totals then = client->measured, now = client->measured = uplink_totals(&client->uplink);
    client->measured_at_us = client->now_us;
    client->follower.stats.up_kbits =
        kbits_of(now.bytes_sent - then.bytes_sent, now.datagrams_sent - then.datagrams_sent, elapsed_us);
    client->follower.stats.down_kbits = kbits_of(
        now.bytes_received - then.bytes_received, now.datagrams_received - then.datagrams_received, elapsed_us);
}

static void shut(rtk_client* client)
{
    client->state = RTK_CLOSED;
    connection_close(&client->uplink.connection);
    news_settle_all(&client->follower.news);
}

void client_cut_off(rtk_client* client, const rtk_error* why)
{
    client->tether = (Tether) { 0 };
    if (client->state == RTK_CLOSED)
        return;
    client->error = *why;
    client->is_cut_off = true;
    connection_abandon(&client->uplink.connection);
}

rtk_client_state rtk_client_update(rtk_client* client, uint64_t now_us, const void* input)
{
    STANDARD_FLOAT_MODE;
    if (!client)
        return RTK_CLOSED;
    client->follower.news.out.count = 0;
    if (client->state == RTK_CLOSED)
        return RTK_CLOSED;
    set_clock(client, client->tether.now_us ? *client->tether.now_us : now_us);
    client->has_poses = false;
    bool is_open = !client->is_cut_off && update(client, input);
    evidence_write_file(&client->follower.evidence);
    if (!is_open) {
        shut(client);
    } else if (client->has_seat) {
        client->state = client->play->is_playing ? RTK_PLAYING : RTK_LOADING;
        client->request.join.is_resuming |= client->play->is_playing;
    } else {
        client->state = client->play ? RTK_RECONNECTING : RTK_CONNECTING;
    }
    measure_rates(client);
    client_log_changes(client);
    return client->state;
}
