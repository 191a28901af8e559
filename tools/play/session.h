/* The match that is being played: its game, the host or the way to a server, and the client. It outlasts each of them,
 * since a rebuilt module or another try replaces them. */
#pragma once

#include "server/cli/backend_options.h"
#include "tools/play/lag.h"
#include "tools/play/module.h"

#include <retick/host.h>

typedef struct {
    GameFiles files; /* only their names */
    const char* address; /* NULL to host */
    BackendOptions backend; /* of a hosted match */
    const char *match, *token;
    const char* mode; /* NULL for the one that suits the game */
    uint32_t bots;
    uint64_t seed; /* of a hosted match; 0 for any */
    bool spectates;
    Conditions link; /* added to whatever the real one does; it may be changed at any time */
} SessionOptions;

typedef struct {
    SessionOptions options;
    Watch watch;
    Module* module;
    Module* next_module; /* it would not fit the server, so it waits until that has reloaded too */
    rtk_mode mode;

    rtk_host* host;
    Lag lag;
    AddressText moved_to; /* the options' address, once the match has moved */

    rtk_client* client; /* NULL if a start failed */
    rtk_client_state state;
    rtk_error error; /* why it is closed */
    uint32_t starts; /* whatever was kept of the game or the client is stale once this changes */

    rtk_error notice; /* the latest news of rebuilds; it is good if its code is RTK_OK */
    uint64_t now_us, notice_us;
} Session;

/* It must not move afterwards. Whether or not it succeeds, close it. */
bool session_open(Session* session, const SessionOptions* options, uint64_t now_us, rtk_error* error);
void session_close(Session* session);

static inline const rtk_game* session_game(const Session* session)
{
    return session->module->files.game;
}

/* Takes up a rebuilt module, if there is one that can be used. */
void session_follow_builds(Session* session, uint64_t now_us);

void session_update(Session* session, uint64_t now_us, const void* input);

/* Hosts a new match, or connects as a new player. */
void session_restart(Session* session);
