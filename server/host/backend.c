/* What a game can read from its host, and ask of the match. */
#include "server/host/host.h"

const rtk_error* rtk_host_error(const rtk_host* host)
{
    static const rtk_error no_host = { RTK_ERROR_ARGUMENT, "the host is NULL" };
    return host ? &host->ending : &no_host;
}

uint16_t rtk_host_port(const rtk_host* host)
{
    return host ? host->port : 0;
}

const char* rtk_host_recording(const rtk_host* host)
{
    return host ? (const char*)host->recording_path.items : "";
}

rtk_match* rtk_host_match(rtk_host* host)
{
    if (!host_is_running(host, NULL))
        return NULL;
    match_begin_asking(host->room->match, NULL);
    host->is_being_read = true;
    return host->room->match;
}

const void* rtk_host_result(const rtk_host* host)
{
    return host && !host->room ? (const PlainHeader*)host->result + 1 : NULL;
}

bool rtk_host_command(rtk_host* host, const void* command, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    return host_is_running(host, error) && (command || FAIL(error, RTK_ERROR_ARGUMENT, "the command is NULL"))
        && room_command(host->room, command, error);
}

bool rtk_host_kick(rtk_host* host, rtk_player player, const char* reason, rtk_error* error)
{
    if (!host_is_running(host, error) || !(reason || FAIL(error, RTK_ERROR_ARGUMENT, "the reason is NULL")))
        return false;
    Seat* seat = player < RTK_MAX_PLAYERS ? host->room->players[player] : NULL;
    if (seat)
        error_set(&seat->verdict, RTK_ERROR_REFUSED, "%s", reason);
    return seat || FAIL(error, RTK_ERROR_HANDLE, "no client is player %u", player);
}
