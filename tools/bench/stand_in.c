#include "tools/bench/stand_in.h"

#include "box2d/state/snapshot.h"
#include "proto/wire/inputs.h"
#include "tools/bench/reference_scenes.h"

#include <sodium.h>
#include <stdio.h>

/* As at a round trip of 100 ms, baselines are this old. */
enum { ACKNOWLEDGED_LATE_BY = 5, LEAD_TICKS = 5 };

bool stand_in_open(StandIn* it, const Schema* schema, const rtk_client_desc* desc, rtk_error* error)
{
    Token token = { .match = "" };
    *it = (StandIn) { schema,
        .request = { CONTROL_JOIN,
            .join = { .simulation_version = SIMULATION_VERSION,
                .tables_hash = schema->rules->tables_hash,
                .is_exact = desc->mode == RTK_EXACT,
                .token.size = TOKEN_BYTES } } };
    (void)snprintf(token.match, sizeof token.match, "%s", desc->match);
    memcpy(it->request.join.match, token.match, sizeof token.match);
    (void)snprintf(it->request.join.game, sizeof it->request.join.game, "%s", schema->rules->game->name);
    randombytes_buf(it->request.join.token.bytes, TOKEN_BYTES);
    return uplink_open(&it->uplink, desc, &token, error);
}

static bool take(StandIn* it, const Message* message, rtk_error* error)
{
    Control control = { 0 };
    Bits bits;
    if (message->channel == CHANNEL_TICKS) {
        bits_begin_reading(&bits, message->bytes, message->size);
        return !it->has_seat || state_header_read(&bits, &it->latest, it->request.join.is_exact)
            || FAIL(error, RTK_ERROR_FORMAT, "the server sent a malformed state");
    }
    if (!control_read(message->bytes, message->size, &control) || control.type != CONTROL_WELCOME)
        return FAIL(error, RTK_ERROR_NETWORK, "a client was sent away: %s",
            control.type == CONTROL_FAREWELL ? control.farewell.reason : "");
    it->has_seat = true;
    it->player = (rtk_player)control.welcome.player - 1;
    it->latest.tick = (uint32_t)control.welcome.tick;
    return true;
}

static void send_inputs(StandIn* it, uint64_t now_us)
{
    const StateHeader* latest = &it->latest;
    InputMessage message;
    message.epoch = latest->epoch;
    message.is_ready = true;
    message.stamp = (uint16_t)(now_us / 1000);
    message.acks = (Recent) { latest->sequence - ACKNOWLEDGED_LATE_BY, UINT32_MAX };
    message.first_tick = MAX(latest->inputs_heard_until, latest->tick);
    message.count =
        latest->is_admitted ? latest->tick + LEAD_TICKS + 1 - MIN(message.first_tick, latest->tick + LEAD_TICKS) : 0;
    for (uint32_t i = 0; i < message.count; i++) {
        rtk_vec2 push = bench_player_force(&(BenchScene) { .player_force = 1 }, it->player, message.first_tick + i);
        memcpy(&message.inputs[i], &push, sizeof push);
    }
    Bits bits = { .at = 0 };
    input_message_write(&bits, it->schema, &message, connection_message_limit(&it->uplink.connection));
    connection_send(&it->uplink.connection, CHANNEL_TICKS, bits.bytes, bits_size(&bits));
}

bool stand_in_update(StandIn* it, uint64_t now_us, rtk_error* error)
{
    Message message;
    UplinkResult result = UPLINK_IDLE;
    for (uint32_t left = UINT32_MAX;
         (result = uplink_receive(&it->uplink, now_us, &left, &message, error)) != UPLINK_IDLE;)
        if (result == UPLINK_REFUSED || (result == UPLINK_MESSAGE && !take(it, &message, error)))
            return false;
    if (it->uplink.connection.state == CONNECTION_OPEN && !it->has_asked) {
        connection_send_control(&it->uplink.connection, &it->request);
        it->has_asked = true;
    }
    if (it->latest.sequence > ACKNOWLEDGED_LATE_BY)
        send_inputs(it, now_us);
    uplink_flush(&it->uplink, now_us);
    return true;
}
