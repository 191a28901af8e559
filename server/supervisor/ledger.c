#include "server/archive/retention.h"
#include "server/daemon/clock.h"
#include "server/supervisor/supervisor.h"

#include <unistd.h>

enum {
    /* Longer than a caller may take from its hello to its seat. */
    ASKED_FOR_US = 15000000,
    /* Longer than a client tries to come back, by default. */
    REMEMBERED_US = 300000000,
    /* By then a match that was asked for shows in its worker's load, or never started. */
    EXPECTED_US = 2000000,
    MAX_LISTINGS = 1 << 17,
    MAX_RESULTS = 1000,
    RESULT_WAIT_US = 30000000,
    /* A farewell may have to be sent again. Players who missed a move, or were on their way, must be sent on. */
    FAREWELL_WAIT_US = 1000000,
    STRAGGLER_WAIT_US = 10000000,
};

#define LOAD_OF_A_NEW_MATCH 0.004
#define LOAD_OF_ANY_MATCH 0.0001

static void listing_destroy(Listing* listing)
{
    json_decref(listing->about);
    json_decref(listing->spec);
    json_decref(listing->fate);
    memory_free(listing);
}

void ledger_free(Ledger* ledger)
{
    FOR_EACH (listing, ledger->listings)
        listing_destroy(*listing);
    ARRAY_FREE(ledger->listings);
    FOR_EACH (result, ledger->results)
        free(result->text);
    ARRAY_FREE(ledger->results);
}

static uint32_t place_of(const Ledger* ledger, MatchKey key)
{
    uint32_t low = 0;
    for (uint32_t high = ledger->listings.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (memcmp(&ledger->listings.items[middle]->key, &key, sizeof key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Listing* ledger_find_any(const Ledger* ledger, MatchKey key)
{
    uint32_t place = place_of(ledger, key);
    return place < ledger->listings.count && memcmp(&ledger->listings.items[place]->key, &key, sizeof key) == 0
        ? ledger->listings.items[place]
        : NULL;
}

Listing* ledger_find(const Ledger* ledger, const char* name)
{
    Listing* listing = ledger_find_any(ledger, match_key_of(name));
    return listing && listing->about ? listing : NULL;
}

static bool is_expected(const Listing* listing, uint64_t now_us)
{
    return !listing->about && !listing->is_refused && !listing->fate && !listing->moved_to[0]
        && now_us - listing->asked_us < EXPECTED_US;
}

static WorkerProcess* least_loaded(const Supervisor* supervisor, uint64_t now_us)
{
    double loads[MAX_WORKERS] = { 0 };
    FOR_EACH (it, supervisor->ledger.listings) {
        bool is_new = (*it)->about ? now_us - (*it)->started_us < EXPECTED_US / 2 : is_expected(*it, now_us);
        loads[(*it)->worker->number] += is_new ? LOAD_OF_A_NEW_MATCH : (*it)->about ? LOAD_OF_ANY_MATCH : 0;
    }
    WorkerProcess* least = supervisor->pool.workers.items;
    FOR_EACH (worker, supervisor->pool.workers) {
        loads[worker->number] += worker->load + !worker->is_ready;
        least = loads[worker->number] < loads[least->number] ? worker : least;
    }
    return least;
}

Listing* ledger_route(Supervisor* supervisor, MatchKey key, uint64_t now_us)
{
    Ledger* ledger = &supervisor->ledger;
    Listing* listing = ledger_find_any(ledger, key);
    if (!listing && ledger->listings.count == MAX_LISTINGS)
        return NULL;
    if (!listing) {
        uint32_t place = place_of(ledger, key);
        listing = NEW(Listing);
        *listing = (Listing) { key, .worker = least_loaded(supervisor, now_us) };
        ARRAY_RESIZE(ledger->listings, ledger->listings.count + 1);
        memmove(ledger->listings.items + place + 1, ledger->listings.items + place,
            (ledger->listings.count - 1 - place) * sizeof(Listing*));
        ledger->listings.items[place] = listing;
    } else if (!listing->about && now_us - listing->asked_us > ASKED_FOR_US) {
        listing->worker = least_loaded(supervisor, now_us);
    }
    if (!listing->about && listing->fate && now_us >= listing->fate_ends_us) {
        json_decref(listing->fate);
        *listing = (Listing) { key, .worker = listing->worker };
    }
    listing->asked_us = now_us;
    return listing;
}

bool ledger_has_room(const Supervisor* supervisor, Listing* listing, rtk_error* error)
{
    uint32_t count = 0, limit = supervisor->settings->server.max_matches;
    FOR_EACH (other, supervisor->ledger.listings)
        count += *other != listing && ((*other)->about || is_expected(*other, listing->asked_us));
    listing->is_refused = count >= limit;
    return !listing->is_refused
        || FAIL(error, RTK_ERROR_REFUSED, "the server cannot start another match: it has its limit of %u", limit);
}

void ledger_add_advice(const Supervisor* supervisor, Listing* listing, json_t* order)
{
    rtk_error error;
    if (listing->about) {
        json_object_set_new(order, "is_running", json_true());
        return;
    }
    if (listing->is_banned)
        json_object_set(order, "if_new", listing->fate);
    else if (!ledger_has_room(supervisor, listing, &error))
        json_object_set_new(order, "if_new", json_of_error(&error));
    if (listing->fate)
        json_object_set(order, "if_resuming", listing->fate);
    if (listing->moved_to[0])
        json_object_set_new(order, "moved_to", json_string(listing->moved_to));
}

uint32_t ledger_running_count(const Ledger* ledger)
{
    uint32_t count = 0;
    FOR_EACH (listing, ledger->listings)
        count += (*listing)->about != NULL;
    return count;
}

uint32_t ledger_client_count(const Ledger* ledger)
{
    uint32_t count = 0;
    FOR_EACH (listing, ledger->listings)
        count += (*listing)->about ? (*listing)->players + (*listing)->spectators : 0;
    return count;
}

/* ---- Files ---- */

static void save_json(Supervisor* supervisor, const char* folder, const char* id, const json_t* json)
{
    char* text = json_dumps(json, JSON_REAL_PRECISION(17));
    rtk_error error;
    if (text
        && !write_file_whole(
            path_in(supervisor->folder.text, "%s/%s.json", folder, id).text, text, strlen(text), &error))
        log_line(&supervisor->log, error.message);
    free(text);
}

void ledger_save(Supervisor* supervisor, const Listing* listing)
{
    json_t* json = json_pack("{s:i, s:O, s:O, s:i, s:b}", "format", 1, "about", listing->about, "spec", listing->spec,
        "strikes", (int)listing->strikes, "was_ordered", listing->was_ordered);
    save_json(supervisor, LIVE_FOLDER, json_text_at(listing->about, "id"), json);
    json_decref(json);
}

static void forget_file(const Supervisor* supervisor, const Listing* listing)
{
    if (listing->about)
        unlink(path_in(supervisor->folder.text, LIVE_FOLDER "/%s.json", json_text_at(listing->about, "id")).text);
}

static bool is_same_match(const json_t* about, const json_t* other)
{
    return json_equal(json_object_get(about, "id"), json_object_get(other, "id"));
}

json_t* ledger_result(const Supervisor* supervisor, const char* id_or_name)
{
    bool is_id =
        strlen(id_or_name) == 2 * (size_t)MATCH_ID_BYTES && !id_or_name[strspn(id_or_name, "0123456789abcdef")];
    json_t* result = is_id
        ? json_load_file(path_in(supervisor->folder.text, RESULTS_FOLDER "/%s.json", id_or_name).text, 0, NULL)
        : NULL;
    for (uint32_t i = supervisor->ledger.results.count; !result && i-- > 0;) {
        const RecentResult* recent = &supervisor->ledger.results.items[i];
        result = strcmp(is_id ? recent->id : recent->match, id_or_name) == 0 ? json_loads(recent->text, 0, NULL) : NULL;
    }
    const Listing* namesake = ledger_find(&supervisor->ledger, json_text_at(result, "match"));
    if (!namesake || !is_same_match(namesake->about, result))
        return result;
    json_decref(result);
    return NULL;
}

json_t* ledger_recent_results(const Ledger* ledger)
{
    json_t* list = json_array();
    FOR_EACH (result, ledger->results)
        json_array_append_new(list, json_loads(result->text, 0, NULL));
    return list;
}

static void remember_result(Ledger* ledger, const json_t* about)
{
    if (ledger->results.count == MAX_RESULTS) {
        free(ledger->results.items[0].text);
        memmove(ledger->results.items, ledger->results.items + 1, --ledger->results.count * sizeof(RecentResult));
    }
    RecentResult result = { .text = json_dumps(about, JSON_COMPACT | JSON_REAL_PRECISION(17)) };
    (void)snprintf(result.id, sizeof result.id, "%s", json_text_at(about, "id"));
    (void)snprintf(result.match, sizeof result.match, "%s", json_text_at(about, "match"));
    ARRAY_PUSH(ledger->results) = result;
}

void ledger_note_read(Ledger* ledger, const char* id)
{
    FOR_EACH (listing, ledger->listings)
        if (strcmp((*listing)->unread_result, id) == 0)
            (*listing)->unread_result[0] = '\0';
}

static uint64_t wait_after_the_end(const Listing* listing)
{
    return listing->unread_result[0] ? RESULT_WAIT_US : listing->moved_to[0] ? STRAGGLER_WAIT_US : FAREWELL_WAIT_US;
}

bool ledger_is_needed(const Ledger* ledger, uint64_t now_us)
{
    FOR_EACH (listing, ledger->listings)
        if ((*listing)->about || now_us < (*listing)->ended_us + wait_after_the_end(*listing))
            return true;
    return false;
}

/* ---- News ---- */

void ledger_note_start(Supervisor* supervisor, WorkerProcess* worker, json_t* news)
{
    json_t* about = json_object_get(news, "about");
    uint64_t now_us = monotonic_us();
    Listing* listing = ledger_route(supervisor, match_key_of(json_text_at(about, "match")), now_us);
    if (!listing)
        return;
    bool is_the_same = is_same_match(listing->about, about), has_changed = !json_equal(listing->about, about);
    if (!is_the_same)
        forget_file(supervisor, listing);
    json_decref(listing->about);
    json_decref(listing->spec);
    json_decref(listing->fate);
    listing->fate = NULL;
    if (!is_the_same)
        *listing = (Listing) { listing->key, .asked_us = now_us, .started_us = now_us };
    listing->worker = worker;
    listing->about = json_incref(about);
    listing->spec = json_incref(json_object_get(news, "spec"));
    listing->game = (uint32_t)json_whole_at(news, "place");
    listing->was_ordered = json_is_true(json_object_get(news, "was_ordered"));
    if (has_changed)
        ledger_save(supervisor, listing);
}

void ledger_note_end(Supervisor* supervisor, json_t* about, rtk_error_code code)
{
    Ledger* ledger = &supervisor->ledger;
    Listing* listing = ledger_find(ledger, json_text_at(about, "match"));
    if (!listing)
        return;
    if (code == RTK_OK)
        json_object_set_new(about, "moved_to", json_string(listing->moved_to));
    else
        listing->moved_to[0] = '\0';
    save_json(supervisor, RESULTS_FOLDER, json_text_at(about, "id"), about);
    remember_result(ledger, about);
    forget_file(supervisor, listing);
    listing->fate = json_pack("{s:s, s:i}", "error", json_text_at(about, "outcome"), "code", (int)code);
    listing->ended_us = monotonic_us();
    listing->fate_ends_us = listing->ended_us + REMEMBERED_US;
    json_decref(listing->about);
    json_decref(listing->spec);
    listing->about = listing->spec = NULL;
    listing->strikes = 0;
    listing->is_banned = listing->was_ordered && code != RTK_OK;
    (void)snprintf(listing->unread_result, sizeof listing->unread_result, "%s",
        listing->is_banned ? json_text_at(about, "id") : "");
}

void ledger_note_figures(Supervisor* supervisor, const json_t* matches)
{
    for (size_t i = 0; i < json_array_size(matches); i++) {
        const json_t* row = json_array_get(matches, i);
        const char* name = json_string_value(json_array_get(row, 0));
        Listing* listing = name ? ledger_find(&supervisor->ledger, name) : NULL;
        if (!listing)
            continue;
        uint32_t* figures[] = { &listing->tick, &listing->players, &listing->spectators, &listing->mean_tick_us,
            &listing->worst_tick_us };
        for (size_t column = 0; column < COUNT_OF(figures); column++)
            *figures[column] = (uint32_t)json_integer_value(json_array_get(row, 1 + column));
    }
}

void ledger_sweep(Supervisor* supervisor, uint64_t now_us)
{
    Ledger* ledger = &supervisor->ledger;
    uint32_t kept = 0;
    FOR_EACH (listing, ledger->listings)
        if ((*listing)->about || now_us < MAX((*listing)->fate_ends_us, (*listing)->asked_us + ASKED_FOR_US))
            ledger->listings.items[kept++] = *listing;
        else
            listing_destroy(*listing);
    ledger->listings.count = kept;
}
