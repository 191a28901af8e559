/* What a game can ask through its client, besides giving input. */
#include "client/client.h"

static bool has_seat(const rtk_client* client, rtk_error* error)
{
    if (!client)
        return FAIL(error, RTK_ERROR_ARGUMENT, "the client is NULL");
    return client->state == RTK_PLAYING || client->state == RTK_LOADING
        || FAIL(error, RTK_ERROR_STATE, "the client is not in a match");
}

static bool ask(rtk_client* client, const Control* request, Allowance* allowance, uint32_t per_second, uint32_t burst,
    rtk_error* error)
{
    if (!allowance_spend(allowance, client->now_us, 1, per_second, burst))
        return FAIL(error, RTK_ERROR_LIMIT, "the limit is %u a second, with %u saved up", per_second, burst);
    connection_send_control(&client->uplink.connection, request);
    return true;
}

bool rtk_client_command(rtk_client* client, const void* command, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    if (!has_seat(client, error))
        return false;
    const Schema* schema = client->follower.schema;
    if (!schema->rules->game->obey || !command)
        return FAIL(error, RTK_ERROR_ARGUMENT, command ? "the game has no obey callback" : "the command is NULL");
    if (client->follower.player == RTK_NOBODY || !(client->play->is_playing || client->play->has_played))
        return FAIL(error, RTK_ERROR_STATE, "only a player who has entered the match can give commands");
    Input settled = { 0 };
    Bits bits;
    notice_settle(schema, NOTICE_COMMAND, memcpy(&settled, command, schema->rules->game->command.size));
    bits_begin_writing(&bits);
    put_record(&bits, schema->notices[NOTICE_COMMAND], &settled);
    Control request = { CONTROL_COMMAND,
        .command = { client->play->is_playing ? client->play->predictor->queued_tick + 1 : 0,
            blob_of(bits.bytes, bits_size(&bits)) } };
    return ask(client, &request, &client->commands, COMMANDS_PER_SECOND, COMMAND_BURST, error);
}

bool rtk_client_say(rtk_client* client, const void* message, uint32_t size, rtk_error* error)
{
    if (!has_seat(client, error))
        return false;
    if (!client->follower.schema->rules->game->route)
        return FAIL(error, RTK_ERROR_ARGUMENT, "the game has no route callback, and so no messages");
    if (!message || size == 0 || size > RTK_MAX_MESSAGE_BYTES)
        return FAIL(error, RTK_ERROR_LIMIT, "a message has 1 to %d bytes", RTK_MAX_MESSAGE_BYTES);
    return ask(client, &(Control) { CONTROL_SAY, .say.message = blob_of(message, size) }, &client->sayings,
        MESSAGES_PER_SECOND, MESSAGE_BURST, error);
}

static bool ask_for_seat(rtk_client* client, bool spectates, rtk_player followed, rtk_error* error)
{
    if (!has_seat(client, error))
        return false;
    if (followed != RTK_NOBODY && followed >= client->follower.schema->rules->max_players)
        return FAIL(error, RTK_ERROR_ARGUMENT, "the game has no slot %u to follow", followed);
    return ask(client, &(Control) { CONTROL_ASK_SEAT, .ask_seat = { spectates, followed + 1U } },
        &client->seat_requests, SEAT_REQUESTS_PER_SECOND, SEAT_REQUEST_BURST, error);
}

bool rtk_client_spectate(rtk_client* client, rtk_player followed, rtk_error* error)
{
    return ask_for_seat(client, true, followed, error);
}

bool rtk_client_play(rtk_client* client, rtk_error* error)
{
    return ask_for_seat(client, false, RTK_NOBODY, error);
}

void rtk_client_hold(rtk_client* client, bool held)
{
    if (client)
        client->follower.is_held = held;
}

void rtk_client_set_input_delay(rtk_client* client, uint32_t milliseconds)
{
    if (client)
        client->follower.delay.wanted_ms = MIN(milliseconds, (uint32_t)RTK_MAX_INPUT_DELAY_MS);
}
