#include "client/client.h"

#include <stdarg.h>
#include <stdio.h>

void client_log(const ClientLog* log, const char* format, ...)
{
    if (!log->write)
        return;
    char line[640];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_make_printable(line);
    log->write(log->context, line);
}

static void log_state(const rtk_client* client)
{
    const ClientLog* log = &client->log;
    const Follower* follower = &client->follower;
    if (client->state == RTK_LOADING)
        client_log(log, "loading the match \"%s\", whose id is %s", follower->label.name, client->match_id.text);
    else if (client->state == RTK_PLAYING && follower->player == RTK_NOBODY)
        client_log(log, "watching from tick %u", client->play->inbox.tick);
    else if (client->state == RTK_PLAYING)
        client_log(log, "playing as player %u from tick %u", follower->player, client->play->inbox.tick);
    else if (client->state == RTK_RECONNECTING)
        client_log(log, "reconnecting to %s", uplink_server_name(&client->uplink));
    else
        client_log(log, "closed: %s", client->error.message);
}

void client_log_changes(rtk_client* client)
{
    ClientLog* log = &client->log;
    const Follower* follower = &client->follower;
    if (follower->stats.hash_mismatches != log->hash_mismatches)
        client_log(log, "the state was not the server's by tick %u, and is being repaired; try `retick synctest`",
            client->play->inbox.tick);
    if (follower->evidence.has_file_failed && !log->has_recording_failed)
        client_log(log, "the recording cannot be written, and has stopped");
    if (client->state != log->state)
        log_state(client);
    log->state = client->state;
    log->hash_mismatches = follower->stats.hash_mismatches;
    log->has_recording_failed = follower->evidence.has_file_failed;
}
