#include "tools/play/session.h"

#include "tools/play/looks/look.h"

static bool choose_mode(Session* session, rtk_error* error)
{
    const rtk_game* game = session_game(session);
    const char* mode = session->options.mode;
    if (mode && strcmp(mode, "thin") != 0 && strcmp(mode, "exact") != 0)
        return FAIL(error, RTK_ERROR_ARGUMENT, "--mode is \"%s\", and must be thin or exact", mode);
    bool is_exact = mode ? strcmp(mode, "exact") == 0 : look_for(game)->prefers_exact && game->allows_exact;
    session->mode = is_exact ? RTK_EXACT : RTK_THIN;
    return !is_exact || game->allows_exact
        || FAIL(error, RTK_ERROR_ARGUMENT, "--mode is exact, but \"%s\" does not set allows_exact", game->name);
}

static rtk_client* host_and_join(Session* session, const rtk_client_desc* desc, rtk_error* error)
{
    SessionOptions* options = &session->options;
    if (!backend_options_read(&options->backend, desc->game, error))
        return NULL;
    char scene[PATH_MAX];
    const rtk_host_desc host = { .game = desc->game,
        .scene = find_first_scene(session->watch.path, options->files.scene_path, scene, sizeof scene),
        .levels = options->files.levels_path,
        .bots = MIN(options->bots + !options->spectates, session->module->files.schema->rules->max_players),
        .parameters = options->backend.parameters,
        .seed = options->seed,
        .game_hash = desc->game_hash };
    session->host = rtk_host_open(&host, error);
    if (session->host && options->backend.ticket_json)
        return rtk_host_join_as(session->host, desc, "player", options->backend.ticket, error);
    return session->host ? rtk_host_join(session->host, desc, error) : NULL;
}

static rtk_client* call_server(Session* session, rtk_client_desc desc, rtk_error* error)
{
    if (!lag_open(&session->lag, session->options.address, session->now_us, error))
        return NULL;
    desc.match = session->options.match;
    desc.token = session->options.token;
    desc.transport = &session->lag.near->transport;
    desc.transport_address = session->lag.far->address;
    return rtk_client_open(&desc, error);
}

static bool start(Session* session, rtk_resume_token resume)
{
    rtk_error* error = &session->error;
    *error = (rtk_error) { RTK_OK, "" };
    session->starts++;
    if (choose_mode(session, error)) {
        const rtk_client_desc desc = { .game = session_game(session),
            .mode = session->mode,
            .spectates = session->options.spectates,
            .resume = resume,
            .game_hash = session->module->files.module_hash };
        session->client =
            session->options.address ? call_server(session, desc, error) : host_and_join(session, &desc, error);
    }
    session->state = session->client ? RTK_CONNECTING : RTK_CLOSED;
    return session->client != NULL;
}

/* A server that hears no goodbye keeps the seat. One that is to hear it gets it over a perfect link. */
static void stop(Session* session, bool says_goodbye)
{
    session->lag.network.conditions = (Conditions) { 0 };
    rtk_client_close(session->client);
    if (session->lag.far && says_goodbye)
        lag_advance(&session->lag, session->now_us);
    lag_close(&session->lag);
    rtk_host_close(session->host);
    session->client = NULL;
    session->host = NULL;
}

bool session_open(Session* session, const SessionOptions* options, uint64_t now_us, rtk_error* error)
{
    *session = (Session) { .options = *options, .now_us = now_us };
    if (!watch_open(&session->watch, options->files.game_name, error))
        return false;
    session->module = module_load(session->watch.path, error);
    if (session->module && !start(session, (rtk_resume_token) { 0 }))
        *error = session->error;
    return session->client != NULL;
}

void session_close(Session* session)
{
    stop(session, true);
    module_unload(session->module);
    module_unload(session->next_module);
}

void session_restart(Session* session)
{
    stop(session, true);
    start(session, (rtk_resume_token) { 0 });
}

/* ---- Rebuilds ---- */

/* A server lets a thin client run other code than its own, but not have other tables. */
static bool can_change_module(const Session* session)
{
    const Rules *old = session->module->files.schema->rules, *next = session->next_module->files.schema->rules;
    return !session->options.address || session->state == RTK_CLOSED
        || (session->mode == RTK_THIN && strcmp(old->game->name, next->game->name) == 0
            && old->game->version == next->game->version && old->tables_hash == next->tables_hash);
}

static void change_module(Session* session)
{
    bool has_seat =
        session->options.address && (session->state != RTK_CLOSED || session->error.code == RTK_ERROR_VERSION);
    rtk_resume_token resume = rtk_client_resume_token(has_seat ? session->client : NULL);
    stop(session, false);
    module_unload(session->module);
    session->module = session->next_module;
    session->next_module = NULL;
    start(session, resume);
    error_set(&session->notice, RTK_OK, "Loaded the new build of %s", session_game(session)->name);
    session->notice_us = session->now_us;
}

static void load_next_module(Session* session)
{
    module_unload(session->next_module);
    session->next_module = module_load(session->watch.path, &session->notice);
    session->notice_us = session->now_us;
    if (session->next_module)
        error_set(&session->notice, RTK_OK, "There is a new build, for when the server has reloaded");
    else
        error_locate(&session->notice, "The new build was not loaded");
}

void session_follow_builds(Session* session, uint64_t now_us)
{
    session->now_us = now_us;
    if (watch_has_news(&session->watch, now_us))
        load_next_module(session);
    if (session->next_module && can_change_module(session))
        change_module(session);
}

/* ---- Frames ---- */

static void carry_datagrams(Session* session)
{
    if (session->host) {
        rtk_host_set_link(session->host, session->client, &session->options.link, NULL);
        rtk_host_update(session->host, session->now_us);
    } else {
        session->lag.network.conditions = session->options.link;
        lag_advance(&session->lag, session->now_us);
    }
}

static void follow_move(Session* session)
{
    rtk_resume_token resume = rtk_client_resume_token(session->client);
    (void)snprintf(session->moved_to.text, sizeof session->moved_to.text, "%s", rtk_client_moved_to(session->client));
    session->options.address = session->moved_to.text;
    stop(session, false);
    start(session, resume);
}

/* What the client sends leaves in the same frame. */
void session_update(Session* session, uint64_t now_us, const void* input)
{
    session->now_us = now_us;
    if (!session->client)
        return;
    carry_datagrams(session);
    session->state = rtk_client_update(session->client, now_us, input);
    session->error = *rtk_client_error(session->client);
    carry_datagrams(session);
    if (rtk_client_moved_to(session->client)[0])
        follow_move(session);
}
