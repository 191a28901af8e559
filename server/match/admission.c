#include "server/match/admission.h"

#include "box2d/state/snapshot.h"

#include <sodium.h>

/* A supervisor remembers them from then on. */
enum { SUPERVISED_TOKEN_SECONDS = 60 };

static const rtk_error TAKEN_OVER = { RTK_ERROR_REFUSED, "the seat was taken over by another connection" };

typedef struct {
    Server* server;
    Caller* caller;
    const Advice* advice;
    uint64_t now_us, now_utc;
    const Control* request;
    Claims claims;
    uint8_t token_hash[SEAT_NAME_BYTES];
} Applicant;

static bool check_versions(const Rules* rules, const Control* request, rtk_error* error)
{
    const rtk_game* game = rules->game;
    if (strcmp(request->join.game, game->name) != 0)
        return FAIL(
            error, RTK_ERROR_VERSION, "the server runs the game \"%s\", not \"%s\"", game->name, request->join.game);
    if (request->join.simulation_version != SIMULATION_VERSION)
        return FAIL(error, RTK_ERROR_VERSION, "the server has simulation version %d, and the client %llu",
            SIMULATION_VERSION, (unsigned long long)request->join.simulation_version);
    if (request->join.game_version != game->version)
        return FAIL(error, RTK_ERROR_VERSION, "the server runs version %u of \"%s\", and the client version %llu",
            game->version, game->name, (unsigned long long)request->join.game_version);
    if (request->join.tables_hash != rules->tables_hash)
        return FAIL(error, RTK_ERROR_VERSION,
            "the server and the client were built with different field tables for \"%s\"", game->name);
    return !request->join.is_exact || game->allows_exact
        || FAIL(error, RTK_ERROR_REFUSED, "\"%s\" does not allow exact clients", game->name);
}

/* The one that fits, or else the nearest miss, whose error says most. */
static const ServerConfig* choose_offer(const Server* server, const Control* request)
{
    const ServerConfig* best = server->offers.items;
    int best_fit = 0;
    FOR_EACH (offer, server->offers) {
        const Rules* rules = offer->schema->rules;
        int fit = strcmp(request->join.game, rules->game->name) != 0 ? 0
            : request->join.game_version != rules->game->version
            ? 1
            : 2 + (request->join.tables_hash == rules->tables_hash);
        best = fit > best_fit ? offer : best;
        best_fit = MAX(best_fit, fit);
    }
    return best;
}

static bool read_request(Applicant* it, rtk_error* error)
{
    const Control* request = it->request;
    const Handshake* hello = &it->caller->hello;
    if (!match_name_check(request->join.match, error))
        return false;
    if (request->join.token.size != TOKEN_BYTES
        || memcmp(match_key_of(request->join.match).bytes, &hello->match_key, sizeof(MatchKey)) != 0)
        return FAIL(error, RTK_ERROR_FORMAT, "the request to join does not go with its handshake");
    /* Only its hash is kept, so that a recording gives nobody a seat. */
    crypto_generichash(it->token_hash, sizeof it->token_hash, request->join.token.bytes, TOKEN_BYTES, NULL, 0);
    return !it->caller->key
        || token_open_claims(it->caller->key, hello->token_nonce, &request->join.claims, &it->claims)
        || FAIL(error, RTK_ERROR_REFUSED, "the token has been altered or cut short");
}

/* ---- Tokens ---- */

static bool was_spent_here(Applicant* it)
{
    Server* server = it->server;
    uint32_t kept = 0;
    bool is_spent = false;
    FOR_EACH (spent, server->spent_tokens) {
        is_spent |= memcmp(spent->nonce, it->caller->hello.token_nonce, NONCE_BYTES) == 0;
        if (spent->forget_utc >= it->now_utc)
            server->spent_tokens.items[kept++] = *spent;
    }
    server->spent_tokens.count = kept;
    return is_spent;
}

static bool check_token(Applicant* it, rtk_error* error)
{
    if (!it->caller->key)
        return true;
    if (it->claims.expires_utc < it->now_utc)
        return FAIL(error, RTK_ERROR_REFUSED, "the token expired %llu s ago",
            (unsigned long long)(it->now_utc - it->claims.expires_utc));
    if (it->claims.expires_utc > it->now_utc + 2ULL * MAX_TOKEN_SECONDS)
        return FAIL(
            error, RTK_ERROR_REFUSED, "the token lasts for over a day; check the backend's clock and the server's");
    if (was_spent_here(it) || it->advice->is_token_spent)
        return FAIL(error, RTK_ERROR_REFUSED, "the token has been used already");
    return !it->claims.only_watches || it->request->join.spectates
        || FAIL(error, RTK_ERROR_REFUSED, "the token is only for watching");
}

static void spend_token(const Applicant* it)
{
    const ServerConfig* config = &it->server->config;
    if (!it->caller->key)
        return;
    SpentToken spent = { .forget_utc =
                             config->on_token_spent ? it->now_utc + SUPERVISED_TOKEN_SECONDS : it->claims.expires_utc };
    memcpy(spent.nonce, it->caller->hello.token_nonce, NONCE_BYTES);
    ARRAY_PUSH(it->server->spent_tokens) = spent;
    if (config->on_token_spent)
        config->on_token_spent(config->context, spent.nonce, it->claims.expires_utc);
}

/* ---- Seats ---- */

static Seat* find_seat(const Room* room, const uint8_t* token_hash, const char* account)
{
    for (uint32_t i = 0; room && i < room->seats.count; i++) {
        Seat* seat = room->seats.items[i];
        if (token_hash ? crypto_verify_16(seat->token_hash, token_hash) == 0
                       : account[0] && seat->verdict.code == RTK_OK && strcmp(seat->claims.account, account) == 0)
            return seat;
    }
    return NULL;
}

static bool fail_as(const rtk_error* objection, rtk_error* error)
{
    return objection->code == RTK_OK || FAIL(error, objection->code, "%s", objection->message);
}

/* Its old connection may not have been missed yet. */
static Seat* take_over(const Applicant* it, Seat* seat, rtk_error* error)
{
    if (!fail_as(&seat->verdict, error))
        return NULL;
    if (!seat_may_ask_for_world(seat, it->now_us)) {
        error_set(error, RTK_ERROR_REFUSED, "the seat is being connected to too often");
        return NULL;
    }
    if (seat->caller) {
        seat->verdict = TAKEN_OVER;
        seat_send_away(seat, it->now_us);
    }
    it->server->counts.reconnects++;
    server_log(&it->server->config, "match \"%s\": %s is back", seat->room->name, seat_name(seat).text);
    return seat;
}

static Seat* take_new_seat(const Applicant* it, Room* room, rtk_error* error)
{
    if (room->last_tick || room->is_frozen) {
        error_set(error, room->last_tick ? RTK_ENDED : RTK_ERROR_REFUSED, "%s",
            room->last_tick ? room->outcome : "the match is moving to another server; try again");
        return NULL;
    }
    Seat* seat = seat_create(room, it->token_hash, &it->claims, it->request->join.spectates, error);
    if (seat)
        server_log(&it->server->config,
            it->claims.account[0] ? "match \"%s\": %s joined as \"%s\"" : "match \"%s\": %s joined", room->name,
            seat_name(seat).text, it->claims.account);
    return seat;
}

/* An account has one seat, and its latest token says what that may do. */
static Seat* succeed_to(const Applicant* it, Seat* old, rtk_error* error)
{
    bool keeps_role = it->request->join.spectates == (old->player == RTK_NOBODY);
    Seat* seat = keeps_role ? take_over(it, old, error) : take_new_seat(it, old->room, error);
    if (seat == old)
        seat_rename(seat, it->token_hash, &it->claims);
    else if (seat)
        old->verdict = TAKEN_OVER;
    return seat;
}

static Seat* find_or_make_seat(Applicant* it, Room* room, rtk_error* error)
{
    const Control* request = it->request;
    const ServerConfig* offer = room ? room->config : choose_offer(it->server, request);
    Seat* seat = find_seat(room, it->token_hash, NULL);
    if (!check_versions(offer->schema->rules, request, error))
        return NULL;
    if (seat)
        return take_over(it, seat, error);
    if (request->join.is_resuming) {
        if (room || fail_as(&it->advice->if_resuming, error))
            error_set(error, RTK_ERROR_REFUSED, "the seat to go back to has been given up, or its match is over");
        return NULL;
    }
    if (!check_token(it, error)
        || !(
            ticket_from_text(offer->schema, &it->claims, &(Notice) { 0 }, error) || FAIL_AT(error, "the token's data")))
        return NULL;
    seat = find_seat(room, NULL, it->claims.account);
    if (seat) {
        seat = succeed_to(it, seat, error);
    } else {
        room = room ? room
            : fail_as(&it->advice->if_new, error)
            ? server_start_room(it->server, request->join.match, offer, it->now_us, error)
            : NULL;
        seat = room ? take_new_seat(it, room, error) : NULL;
    }
    if (seat)
        spend_token(it);
    return seat;
}

void admit_caller(Server* server, Caller* caller, uint64_t now_us, const Control* request)
{
    static const Advice none;
    Applicant it = { server, caller, caller->advice ? caller->advice : &none, now_us,
        server_utc(&server->config, now_us), .request = request };
    rtk_error error;
    bool is_read = read_request(&it, &error);
    Room* room = is_read ? server_find_room(server, request->join.match) : NULL;
    /* It has ended or moved since the hello. The client, which hears nothing, says hello again for fresh advice. */
    if (is_read && !room && it.advice->is_running) {
        connection_abandon(&caller->connection);
        return;
    }
    if (is_read && !room && it.advice->moved_to[0]) {
        caller_send_on(caller, now_us, it.advice->moved_to);
        return;
    }
    Seat* seat = is_read ? find_or_make_seat(&it, room, &error) : NULL;
    if (seat) {
        seat_connect(seat, caller, request, now_us);
        return;
    }
    server->counts.refusals++;
    server_log(&server->config, "refused a client: %s", error.message);
    caller_dismiss(caller, now_us, error.code, error.message);
}
