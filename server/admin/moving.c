/* A match's move between daemons. It is frozen here, taken up there, and only then ended here, so that whatever fails
 * leaves it running where its players are. */
#include "server/admin/admin.h"
#include "server/admin/request.h"
#include "server/daemon/clock.h"

#include <sodium.h>

/* Its players wait meanwhile, and give up on a silent server after ten seconds. */
enum { MOVE_LIMIT_MS = 5000 };

typedef struct {
    uv_work_t work;
    Call* call;
    const char *to, *token, *address;
    json_t *parcel, *answer;
    bool was_ordered;
    uint64_t frozen_us;
    rtk_error error;
} Move;

/* Clients with tokens share a secret with a key, so it must be at both ends. This tells nothing of the keys themselves.
 */
static json_t* key_prints(const KeyRing* keys)
{
    static const uint8_t nonce[NONCE_BYTES] = "the print of a key";
    json_t* prints = json_array();
    for (uint32_t i = 0; i < keys->count; i++) {
        uint8_t print[16];
        crypto_generichash(
            print, sizeof print, token_secret(&keys->keys[i], nonce, match_key_of("")).bytes, KEY_BYTES, NULL, 0);
        json_array_append_new(prints, json_of_bytes(print, sizeof print));
    }
    return prints;
}

static bool has_all(const json_t* ours, const json_t* theirs)
{
    size_t found = 0;
    for (size_t i = 0; i < json_array_size(theirs); i++)
        for (size_t j = 0; j < json_array_size(ours); j++)
            found += (size_t)json_equal(json_array_get(theirs, i), json_array_get(ours, j));
    return found >= json_array_size(theirs);
}

void import_match_from_call(Call* call)
{
    const Supervisor* supervisor = call->supervisor;
    json_t *match = NULL, *spec = NULL, *parcel = NULL, *keys = NULL, *ours = key_prints(&supervisor->settings->keys);
    int needs_token = false, has_address = false, was_ordered = false;
    rtk_error error;
    bool is_welcome = unpack_strictly(call->body, &error, "{s:o, s:o, s:o, s:o, s:b, s:b, s?b}", "match", &match,
                          "spec", &spec, "parcel", &parcel, "keys", &keys, "needs_token", &needs_token, "has_address",
                          &has_address, "was_ordered", &was_ordered)
        && ((has_all(ours, keys) && (needs_token || !supervisor->door.gate.needs_token))
            || FAIL(&error, RTK_ERROR_ARGUMENT, "its players could not get in here: the two daemons' keys differ"))
        && (has_address || supervisor->advertised || !udp_is_wildcard(&supervisor->door.address)
            || FAIL(&error, RTK_ERROR_ARGUMENT,
                "it listens on every address, so start it with --advertise or give the move an address"));
    json_decref(ours);
    if (is_welcome)
        call_start_match(call,
            json_pack("{s:s, s:O, s:O, s:O, s:b}", "do", "import", "match", match, "spec", spec, "parcel", parcel,
                "was_ordered", was_ordered));
    else
        call_fail(call, &error);
}

static void on_finished(void* context, json_t* reply)
{
    Move* move = context;
    if (move->error.code == RTK_OK && reply_is_good(reply, &move->error))
        call_answer(move->call, 200, json_incref(move->answer));
    else
        call_fail(move->call, &move->error);
    json_decref(move->parcel);
    json_decref(move->answer);
    memory_free(move);
}

/* The time that it has waited for a thread counts too. */
static void deliver_on_a_thread(uv_work_t* work)
{
    Move* move = work->data;
    long left_ms = MOVE_LIMIT_MS - (long)((monotonic_us() - move->frozen_us) / 1000);
    if (left_ms <= 0)
        error_set(&move->error, RTK_ERROR_NETWORK, "other moves took up the time");
    else
        move->answer = request_json(
            &(Request) { "POST", move->to, "/v1/imports", move->token, move->parcel, left_ms }, &move->error);
}

static void on_delivered(uv_work_t* work, int status)
{
    (void)status;
    Move* move = work->data;
    Listing* listing = ledger_find(&move->call->supervisor->ledger, move->call->name);
    const char* address = move->address ? move->address : json_text_at(move->answer, "address");
    rtk_address parsed;
    if (!move->answer || !udp_parse_address(address, DEFAULT_PORT, false, &parsed, &move->error)) {
        error_locate(&move->error, "the match stays here, since the other daemon did not take it");
        move->error.code = RTK_ERROR_NETWORK;
    }
    if (!listing)
        return on_finished(move, NULL);
    (void)snprintf(listing->moved_to, sizeof listing->moved_to, "%s",
        move->error.code == RTK_OK ? udp_format_address(&parsed).text : "");
    json_object_set_new(move->answer, "address", json_string(listing->moved_to));
    pool_ask(listing->worker,
        json_pack("{s:s, s:s, s:s}", "do", "finish_move", "match", move->call->name, "address", listing->moved_to),
        on_finished, move);
}

static void on_packed(void* context, json_t* reply)
{
    Move* move = context;
    Supervisor* supervisor = move->call->supervisor;
    if (!reply_is_good(reply, &move->error))
        return on_finished(move, NULL);
    move->frozen_us = monotonic_us();
    move->parcel = json_deep_copy(reply);
    json_object_update_new(move->parcel,
        json_pack("{s:s, s:o, s:b, s:b, s:b}", "match", move->call->name, "keys",
            key_prints(&supervisor->settings->keys), "needs_token", supervisor->door.gate.needs_token, "has_address",
            move->address != NULL, "was_ordered", move->was_ordered));
    uv_queue_work(&supervisor->loop, &move->work, deliver_on_a_thread, on_delivered);
}

void move_match(Call* call)
{
    Move move = { .call = call };
    rtk_address address;
    if (!unpack_strictly(
            call->body, &move.error, "{s:s, s:s, s?s}", "to", &move.to, "token", &move.token, "address", &move.address)
        || (move.address && !udp_parse_address(move.address, DEFAULT_PORT, false, &address, &move.error)))
        return call_fail(call, &move.error);
    const Listing* listing = call_find_match(call);
    if (!listing)
        return;
    move.was_ordered = listing->was_ordered;
    Move* kept = memcpy(NEW(Move), &move, sizeof move);
    kept->work.data = kept;
    pool_ask(listing->worker, json_pack("{s:s, s:s, s:b}", "do", "pack", "match", call->name, "freezes", true),
        on_packed, kept);
}
