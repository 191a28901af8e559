#include "server/supervisor/sidecar.h"

#include "box2d/base/error.h"
#include "server/admin/request.h"

#include <string.h>

#define ROOMS_PATH "/v1beta1/counters/rooms"

enum { CALL_LIMIT_MS = 2000, MAX_FIGURE = 1 << 20 };

/* Takes the body. */
static json_t* call(uint16_t port, const char* method, const char* path, json_t* body, rtk_error* error)
{
    char url[32];
    (void)snprintf(url, sizeof url, "http://127.0.0.1:%u", port);
    json_t* answer = request_json(&(Request) { method, url, path, NULL, body, CALL_LIMIT_MS }, error);
    json_decref(body);
    if (!answer)
        error_locate(error, "%s %s", method, path);
    return answer;
}

/* Takes the body. The answer is left in `answer`, if that is not NULL. */
static rtk_error_code call_on_visit(Visit* visit, const char* method, const char* path, json_t* body, json_t** answer)
{
    if (visit->is_called_off) {
        json_decref(body);
        return RTK_ERROR_REFUSED;
    }
    rtk_error error;
    json_t* json = call(visit->port, method, path, body, &error);
    rtk_error_code outcome = json ? RTK_OK : error.code;
    if (!json && visit->error.code == RTK_OK)
        visit->error = error;
    if (answer)
        *answer = json;
    else
        json_decref(json);
    return outcome;
}

/* Protocol Buffers write a 64-bit number as a string, and may leave out a zero. */
static int32_t figure_at(const json_t* object, const char* key)
{
    long long figure = strtoll(json_text_at(object, key), NULL, 10);
    return (int32_t)CLAMP(figure, 0, MAX_FIGURE);
}

static json_t* json_with_figure(const char* key, int32_t figure)
{
    return json_pack("{s:o}", key, json_sprintf("%d", figure));
}

static const json_t* find_entry(const json_t* list, const char* key, const char* value)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(json_text_at(json_array_get(list, i), key), value) == 0)
            return json_array_get(list, i);
    return NULL;
}

/* Agones prefers a node's name to its address, and a match that moves needs a number. */
static AddressText address_for_players(const json_t* status)
{
    const json_t *ports = json_object_get(status, "ports"), *addresses = json_object_get(status, "addresses");
    const json_t* named = find_entry(ports, "name", "game");
    json_int_t port = json_whole_at(named ? named : json_array_get(ports, 0), "port");
    const char* hosts[] = { json_text_at(status, "address"),
        json_text_at(find_entry(addresses, "type", "ExternalIP"), "address"),
        json_text_at(find_entry(addresses, "type", "InternalIP"), "address") };
    rtk_address address;
    for (size_t i = 0; i < COUNT_OF(hosts) && port > 0 && port <= UINT16_MAX; i++)
        if (udp_parse_address(hosts[i], (uint16_t)port, false, &address, NULL))
            return udp_format_address(&address);
    return (AddressText) { "" };
}

static AgonesState state_named(const char* name)
{
    static const char* const before_ready[] = { "PortAllocation", "Creating", "Starting", "Scheduled" };
    for (size_t i = 0; i < COUNT_OF(before_ready); i++)
        if (strcmp(name, before_ready[i]) == 0)
            return AGONES_STARTING;
    return strcmp(name, "Ready") == 0 ? AGONES_READY : strcmp(name, "Allocated") == 0 ? AGONES_ALLOCATED : AGONES_OTHER;
}

static bool read_game_server(Visit* visit)
{
    GameServer* it = &visit->found;
    json_t* json = NULL;
    if (call_on_visit(visit, "GET", "/gameserver", NULL, &json) != RTK_OK)
        return false;
    const json_t* status = json_object_get(json, "status");
    json_int_t period = json_whole_at(json_object_get(json_object_get(json, "spec"), "health"), "period_seconds");
    it->state = state_named(json_text_at(status, "state"));
    (void)snprintf(it->last_allocated, sizeof it->last_allocated, "%s",
        json_text_at(
            json_object_get(json_object_get(json, "object_meta"), "annotations"), "agones.dev/last-allocated"));
    it->address = address_for_players(status);
    it->health_period_seconds = (uint32_t)CLAMP(period, 0, MAX_FIGURE);
    it->has_rooms = json_object_get(json_object_get(status, "counters"), "rooms") != NULL;
    json_decref(json);
    return true;
}

/* Unlike the figures in the GameServer, these include our changes that the sidecar has yet to pass on. */
static bool read_rooms(Visit* visit)
{
    json_t* json = NULL;
    if (call_on_visit(visit, "GET", ROOMS_PATH, NULL, &json) != RTK_OK)
        return false;
    visit->found.rooms = figure_at(json, "count");
    visit->found.capacity = figure_at(json, "capacity");
    json_decref(json);
    return true;
}

void sidecar_visit(Visit* visit)
{
    const Errand* errand = &visit->errand;
    if (errand->is_healthy && call_on_visit(visit, "POST", "/health", json_object(), NULL) == RTK_ERROR_NETWORK)
        visit->is_called_off = true;
    if (errand->sets_capacity || errand->rooms_change != 0)
        visit->counter_outcome = call_on_visit(visit, "PATCH", ROOMS_PATH,
            errand->sets_capacity ? json_with_figure("capacity", errand->capacity)
                                  : json_with_figure("countDiff", errand->rooms_change),
            NULL);
    visit->has_asked_for_state =
        errand->state_path && call_on_visit(visit, "POST", errand->state_path, json_object(), NULL) == RTK_OK;
    visit->has_read = read_game_server(visit) && (!visit->found.has_rooms || read_rooms(visit));
    /* An allocation may have come between the two. */
    if (visit->has_read && visit->found.state == AGONES_READY && visit->found.rooms > 0)
        visit->has_read = read_game_server(visit);
}

bool sidecar_shut_down(uint16_t port, rtk_error* error)
{
    json_t* answer = call(port, "POST", "/shutdown", json_object(), error);
    bool is_answered = answer != NULL;
    json_decref(answer);
    return is_answered;
}
