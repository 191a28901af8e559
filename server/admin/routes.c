#include "server/admin/admin.h"
#include "server/cli/keys.h"
#include "server/daemon/clock.h"

#include <sodium.h>

enum { OK = 200, CREATED = 201, UNAVAILABLE = 503 };

/* Answers the call if the body does not fit the format, which is jansson's. */
#define READ_BODY(call, error, ...)                                                                                    \
    (unpack_strictly((call)->body, error, __VA_ARGS__) || (call_fail(call, error), false))

/* ---- The daemon ---- */

static const char* phase_name(const Supervisor* supervisor)
{
    static const char* const names[] = { "starting", "serving", "draining", "stopping" };
    return names[supervisor->phase];
}

static void answer_health(Call* call)
{
    call_answer(call, OK, json_pack("{s:b}", "ok", true));
}

static void answer_readiness(Call* call)
{
    bool is_ready = false;
    FOR_EACH (worker, call->supervisor->pool.workers)
        is_ready |= worker->is_ready && call->supervisor->phase == PHASE_SERVING;
    call_answer(call, is_ready ? OK : UNAVAILABLE,
        json_pack("{s:b, s:s}", "ok", is_ready, "phase", phase_name(call->supervisor)));
}

static void answer_status(Call* call)
{
    const Supervisor* supervisor = call->supervisor;
    json_t *workers = json_array(), *games = json_array();
    FOR_EACH (worker, supervisor->pool.workers)
        json_array_append_new(workers,
            json_pack("{s:i, s:b, s:f}", "pid", worker->is_running ? worker->process.pid : 0, "is_ready",
                worker->is_ready, "load", worker->load));
    FOR_EACH (game, supervisor->catalog.games)
        json_array_append_new(games, json_of_build(&game->current));
    call_answer(call, OK,
        json_pack("{s:s, s:s, s:s, s:b, s:I, s:i, s:i, s:I, s:o, s:o}", "version", RTK_VERSION, "phase",
            phase_name(supervisor), "address", supervisor_address(supervisor).text, "needs_token",
            supervisor->door.gate.needs_token, "uptime_seconds",
            (json_int_t)(monotonic_us() - supervisor->started_us) / 1000000, "matches",
            (int)ledger_running_count(&supervisor->ledger), "clients", (int)ledger_client_count(&supervisor->ledger),
            "worker_restarts", (json_int_t)supervisor->pool.restarts, "workers", workers, "games", games));
}

static void drain(Call* call)
{
    supervisor_drain(call->supervisor, "the admin API has asked it to drain");
    answer_status(call);
}

static void reload(Call* call)
{
    const Catalog* catalog = &call->supervisor->catalog;
    const char* name = NULL;
    json_int_t version = -1;
    rtk_error error;
    if (!READ_BODY(call, &error, "{s?s, s?I}", "game", &name, "version", &version))
        return;
    uint32_t found = 0, count = 0;
    for (uint32_t i = 0; i < catalog->games.count; i++)
        if ((!name || strcmp(name, catalog->games.items[i].current.game) == 0)
            && (version < 0 || version == catalog->games.items[i].current.version))
            found = i, count++;
    if (count == 1)
        return catalog_reload(call->supervisor, found, call_relay, call);
    error_set(&error, count ? RTK_ERROR_ARGUMENT : RTK_ERROR_HANDLE, "give the game and version of one of these: %s",
        catalog_names(catalog).text);
    call_fail(call, &error);
}

/* A worker that is gone gives no reply, and the ticket is then checked only when its player comes. */
static void on_ticket_checked(void* context, json_t* reply)
{
    Call* call = context;
    rtk_error error;
    if (reply && !reply_is_good(reply, &error))
        return call_fail(call, &error);
    call_answer(call, CREATED, json_incref(call->kept));
}

/* Only workers load games. */
static WorkerProcess* worker_that_knows(Supervisor* supervisor, const char* match)
{
    const Listing* listing = ledger_find(&supervisor->ledger, match);
    WorkerProcess* chosen = supervisor->pool.workers.items;
    FOR_EACH (worker, supervisor->pool.workers)
        chosen = worker->is_ready && !chosen->is_ready ? worker : chosen;
    return listing ? listing->worker : chosen;
}

static void make_token(Call* call)
{
    const KeyRing* keys = &call->supervisor->settings->keys;
    rtk_error error = { RTK_ERROR_STATE, "the daemon has no --key to make tokens with" };
    json_t* answer = keys->count > 0 ? token_from_request(keys, call->body, &error) : NULL;
    if (!answer)
        return call_fail(call, &error);
    json_object_set_new(answer, "address", json_string(supervisor_address(call->supervisor).text));
    json_t* data = json_object_get(call->body, "data");
    if (!data)
        return call_answer(call, CREATED, answer);
    const char* match = json_text_at(call->body, "match");
    call->kept = answer;
    pool_ask(worker_that_knows(call->supervisor, match),
        json_pack("{s:s, s:s, s:O}", "do", "check_ticket", "match", match, "data", data), on_ticket_checked, call);
}

/* ---- Matches ---- */

static json_t* json_of_listing(const Listing* listing)
{
    json_t* json = json_copy(listing->about);
    json_object_update_new(json,
        json_pack("{s:i, s:I, s:i, s:i, s:I, s:I, s:i}", "worker", (int)listing->worker->number, "tick",
            (json_int_t)listing->tick, "players", (int)listing->players, "spectators", (int)listing->spectators,
            "mean_tick_us", (json_int_t)listing->mean_tick_us, "worst_tick_us", (json_int_t)listing->worst_tick_us,
            "crashes", (int)listing->strikes));
    return json;
}

static void list_matches(Call* call)
{
    json_t* matches = json_array();
    FOR_EACH (listing, call->supervisor->ledger.listings)
        if ((*listing)->about)
            json_array_append_new(matches, json_of_listing(*listing));
    call_answer(call, OK, json_pack("{s:o}", "matches", matches));
}

Listing* call_find_match(Call* call)
{
    Listing* listing = ledger_find(&call->supervisor->ledger, call->name);
    rtk_error error;
    error_set(&error, RTK_ERROR_HANDLE, "there is no running match \"%s\"", call->name);
    if (!listing)
        call_fail(call, &error);
    return listing;
}

static void answer_with_match(Call* call, json_t* reply, unsigned status)
{
    rtk_error error;
    if (!reply_is_good(reply, &error))
        return call_fail(call, &error);
    const Listing* listing = call_find_match(call);
    if (!listing)
        return;
    json_t* json = json_of_listing(listing);
    json_object_update(json, reply);
    json_object_set_new(json, "address", json_string(supervisor_address(call->supervisor).text));
    call_answer(call, status, json);
}

static void on_started(void* context, json_t* reply)
{
    Call* call = context;
    Listing* listing = ledger_find_any(&call->supervisor->ledger, match_key_of(call->name));
    if (listing && !listing->about)
        listing->is_refused = true;
    answer_with_match(call, reply, CREATED);
}

static void on_inspected(void* call, json_t* reply)
{
    answer_with_match(call, reply, OK);
}

void call_start_match(Call* call, json_t* order)
{
    rtk_error error = { RTK_ERROR_REFUSED, "the server has too many matches' names to keep track of" };
    const char* name = json_text_at(order, "match");
    Listing* listing =
        match_name_check(name, &error) ? ledger_route(call->supervisor, match_key_of(name), monotonic_us()) : NULL;
    if (listing && (listing->about || ledger_has_room(call->supervisor, listing, &error))) {
        (void)snprintf(call->name, sizeof call->name, "%s", name);
        return pool_ask(listing->worker, order, on_started, call);
    }
    json_decref(order);
    call_fail(call, &error);
}

static void create_match(Call* call)
{
    uint8_t bytes[8];
    char random_name[2 * sizeof bytes + 1];
    randombytes_buf(bytes, sizeof bytes);
    json_t* name = json_object_get(call->body, "match");
    name = name ? json_incref(name) : json_string(sodium_bin2hex(random_name, sizeof random_name, bytes, sizeof bytes));
    json_object_del(call->body, "match");
    call_start_match(call,
        json_pack("{s:s, s:o, s:O, s:b}", "do", "create", "match", name, "spec", call->body, "was_ordered", true));
}

/* Takes the order. */
static void ask_its_worker(Call* call, const char* what, json_t* order, Answer* answer)
{
    const Listing* listing = call_find_match(call);
    if (!listing)
        return json_decref(order);
    json_object_update_new(order, json_pack("{s:s, s:s}", "do", what, "match", call->name));
    pool_ask(listing->worker, order, answer, call);
}

static void inspect_match(Call* call)
{
    ask_its_worker(call, "inspect", json_object(), on_inspected);
}

static void answer_result(Call* call)
{
    json_t* result = ledger_result(call->supervisor, call->name);
    ledger_note_read(&call->supervisor->ledger, json_text_at(result, "id"));
    rtk_error error;
    error_set(
        &error, RTK_ERROR_HANDLE, "no match with that id has ended, nor one of that name since the daemon started");
    if (result)
        call_answer(call, OK, result);
    else
        call_fail(call, &error);
}

static void list_results(Call* call)
{
    call_answer(call, OK, json_pack("{s:o}", "results", ledger_recent_results(&call->supervisor->ledger)));
}

static void on_ended(void* call, json_t* reply)
{
    if (reply_is_good(reply, NULL))
        answer_result(call);
    else
        call_relay(call, reply);
}

static void end_match(Call* call)
{
    const char* reason = "the match was ended by the server's operator";
    rtk_error error;
    if (READ_BODY(call, &error, "{s?s}", "reason", &reason))
        ask_its_worker(call, "end", json_pack("{s:o}", "reason", json_of_text(reason)), on_ended);
}

static void kick(Call* call)
{
    const char *reason = "removed by the server's operator", *account = "";
    json_int_t player = -1;
    rtk_error error = { RTK_ERROR_ARGUMENT, "give either a player's number or an account" };
    if (!READ_BODY(call, &error, "{s?I, s?s, s?s}", "player", &player, "account", &account, "reason", &reason))
        return;
    if ((player >= 0) == (account[0] != '\0'))
        return call_fail(call, &error);
    ask_its_worker(call, "kick",
        json_pack("{s:o, s:s}", player >= 0 ? "player" : "account",
            player >= 0 ? json_integer(player) : json_string(account), "reason", reason),
        call_relay);
}

static void give_command(Call* call)
{
    ask_its_worker(call, "command", json_pack("{s:O}", "command", call->body), call_relay);
}

const Route ROUTES[] = {
    { "GET", "/", answer_with_dashboard, true },
    { "GET", "/healthz", answer_health, true },
    { "GET", "/readyz", answer_readiness, true },
    { "GET", "/metrics", answer_with_metrics, false },
    { "GET", "/v1/status", answer_status, false },
    { "GET", "/v1/history", answer_with_history, false },
    { "POST", "/v1/drain", drain, false },
    { "POST", "/v1/reload", reload, false },
    { "POST", "/v1/tokens", make_token, false },
    { "GET", "/v1/matches", list_matches, false },
    { "POST", "/v1/matches", create_match, false },
    { "GET", "/v1/matches/*", inspect_match, false },
    { "DELETE", "/v1/matches/*", end_match, false },
    { "GET", "/v1/matches/*/frames", answer_with_frames, false },
    { "POST", "/v1/matches/*/kick", kick, false },
    { "POST", "/v1/matches/*/command", give_command, false },
    { "POST", "/v1/matches/*/move", move_match, false },
    { "POST", "/v1/imports", import_match_from_call, false },
    { "GET", "/v1/results", list_results, false },
    { "GET", "/v1/results/*", answer_result, false },
    { "GET", "/v1/recordings", list_files, false },
    { "GET", "/v1/recordings/*", send_file, false },
    { "GET", "/v1/incidents", list_files, false },
    { "GET", "/v1/incidents/*", send_file, false },
    { NULL, NULL, NULL, false },
};
