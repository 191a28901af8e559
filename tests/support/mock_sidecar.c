#include "tests/support/mock_sidecar.h"

#include "box2d/base/memory.h"
#include "server/json/record.h"

#include <microhttpd.h>
#include <netinet/in.h>
#include <unistd.h>

void cluster_allocate(Cluster* cluster)
{
    cluster->state = "Allocated";
    cluster->allocations++;
    cluster->rooms = MIN(cluster->rooms + 1, cluster->capacity);
}

static json_t* json_of_counter(long long rooms, long long capacity)
{
    return json_pack("{s:o, s:o}", "count", json_sprintf("%lld", rooms), "capacity", json_sprintf("%lld", capacity));
}

static json_t* answer_game_server(MockSidecar* mock)
{
    Cluster* it = &mock->cluster;
    json_t* json = json_pack("{s:{s:s, s:{s:o}}, s:{s:{s:i}}, s:{s:s, s:s, s:[{s:s, s:s}, {s:s, s:s}],"
                             " s:[{s:s, s:i}, {s:s, s:i}], s:{s:o*}}}",
        "object_meta", "name", "retick-1", "annotations", "agones.dev/last-allocated",
        json_sprintf("2030-01-01T00:00:%02uZ", it->allocations), "spec", "health", "period_seconds", 1, "status",
        "state", it->state, "address", it->address, "addresses", "type", "InternalIP", "address", "10.0.0.5", "type",
        "ExternalIP", "address", "203.0.113.9", "ports", "name", "other", "port", 7001, "name", "game", "port", 7654,
        "counters", "rooms", it->has_rooms ? json_of_counter(mock->written_rooms, mock->written_capacity) : NULL);
    mock->written_rooms = it->rooms;
    mock->written_capacity = it->capacity;
    it->readings++;
    return json;
}

/* One member, which is a 64-bit number in a string. NULL if it is not, or is out of range. */
static json_t* answer_patch(Cluster* it, const json_t* body, bool* is_well_formed)
{
    const char* key = json_object_size(body) == 1 ? json_object_iter_key(json_object_iter((json_t*)body)) : "";
    const char* text = json_text_at(body, key);
    char* end = NULL;
    long long value = strtoll(text, &end, 10);
    bool is_capacity = strcmp(key, "capacity") == 0, is_change = strcmp(key, "countDiff") == 0 && value != 0;
    *is_well_formed = text[0] && !*end && (is_capacity || is_change || strcmp(key, "count") == 0);
    if (it->allocates_in_next_patch)
        cluster_allocate(it);
    it->allocates_in_next_patch = false;
    long long capacity = is_capacity ? value : it->capacity;
    long long rooms = is_capacity ? MIN(it->rooms, capacity) : is_change ? it->rooms + value : value;
    if (!*is_well_formed || rooms < 0 || rooms > capacity)
        return NULL;
    it->rooms = rooms;
    it->capacity = capacity;
    it->most_on_offer = MAX(it->most_on_offer, capacity - rooms);
    it->patches++;
    return json_of_counter(rooms, capacity);
}

static json_t* answer_post(Cluster* it, const char* call)
{
    const struct {
        const char *call, *state;
        uint32_t* count;
    } posts[] = { { "POST /health", it->state, &it->pings }, { "POST /ready", "Ready", &it->readies },
        { "POST /allocate", "Allocated", &it->self_allocations }, { "POST /shutdown", "Shutdown", &it->shutdowns } };
    for (size_t i = 0; i < COUNT_OF(posts); i++)
        if (strcmp(call, posts[i].call) == 0) {
            it->state = posts[i].state;
            ++*posts[i].count;
            return json_object();
        }
    return NULL;
}

static json_t* answer(MockSidecar* mock, const char* call, const char* type, const Bytes* upload)
{
    Cluster* it = &mock->cluster;
    bool is_json = upload->count > 0 && type && strcmp(type, "application/json") == 0, is_well_formed = false;
    json_t *body = is_json ? json_loadb((const char*)upload->items, upload->count, 0, NULL) : NULL, *reply = NULL;
    if (strcmp(call, "GET /gameserver") == 0 && upload->count == 0)
        reply = answer_game_server(mock);
    else if (strcmp(call, "GET /v1beta1/counters/rooms") == 0 && upload->count == 0 && it->has_rooms)
        reply = json_of_counter(it->rooms, it->capacity);
    else if (strcmp(call, "PATCH /v1beta1/counters/rooms") == 0 && it->has_rooms)
        reply = answer_patch(it, body, &is_well_formed);
    else if (json_is_object(body) && json_object_size(body) == 0)
        reply = answer_post(it, call);
    if (!reply && !is_well_formed && !mock->offence[0])
        (void)snprintf(mock->offence, sizeof mock->offence, "%s %.*s", call, (int)MIN(upload->count, 100U),
            upload->count ? (const char*)upload->items : "");
    json_decref(body);
    return reply;
}

static bool begins_with(const char* call, const char* start)
{
    return start && strncmp(call, start, strlen(start)) == 0;
}

/* A call that hung is not carried out. */
static json_t* answer_or_fail(MockSidecar* mock, const char* call, const char* type, const Bytes* upload)
{
    Cluster* it = &mock->cluster;
    pthread_mutex_lock(&mock->lock);
    bool hangs = begins_with(call, it->hanging), fails = begins_with(call, it->failing);
    it->hangs += hangs;
    it->failures += fails;
    json_t* reply = hangs || fails ? NULL : answer(mock, call, type, upload);
    pthread_mutex_unlock(&mock->lock);
    while (hangs && mock_sidecar_look(mock).hanging)
        usleep(10000);
    return reply;
}

static enum MHD_Result on_request(void* mock, struct MHD_Connection* connection, const char* path, const char* method,
    const char* version, const char* bytes, size_t* size, void** state)
{
    (void)version;
    if (!*state) {
        *state = NEW(Bytes);
        return MHD_YES;
    }
    if (*size > 0) {
        bytes_append(*state, bytes, *size);
        *size = 0;
        return MHD_YES;
    }
    char call[128];
    (void)snprintf(call, sizeof call, "%s %s", method, path);
    json_t* reply =
        answer_or_fail(mock, call, MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Type"), *state);
    char* text = reply ? json_dumps(reply, 0) : strdup("{\"code\": 2, \"message\": \"it went\\nwrong\"}");
    struct MHD_Response* response = MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE);
    enum MHD_Result result = MHD_queue_response(connection, reply ? 200 : 500, response);
    MHD_destroy_response(response);
    json_decref(reply);
    return result;
}

static void on_completed(
    void* mock, struct MHD_Connection* connection, void** state, enum MHD_RequestTerminationCode how)
{
    (void)mock, (void)connection, (void)how;
    Bytes* upload = *state;
    if (upload)
        ARRAY_FREE(*upload);
    memory_free(upload);
}

MockSidecar* mock_sidecar_create(void)
{
    MockSidecar* mock = NEW(MockSidecar);
    *mock = (MockSidecar) { socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0),
        .lock = PTHREAD_MUTEX_INITIALIZER, .cluster = { "Scheduled", "198.51.100.4", true, .capacity = 10 } };
    struct sockaddr_in place = { AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    assert_int_equal(bind(mock->socket, (struct sockaddr*)&place, sizeof place), 0);
    assert_int_equal(getsockname(mock->socket, (struct sockaddr*)&place, &(socklen_t) { sizeof place }), 0);
    char port[8];
    (void)snprintf(port, sizeof port, "%u", ntohs(place.sin_port));
    setenv("AGONES_SDK_HTTP_PORT", port, 1);
    return mock;
}

void mock_sidecar_start(MockSidecar* mock)
{
    assert_int_equal(listen(mock->socket, SOMAXCONN), 0);
    mock->server = MHD_start_daemon(MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION, 0, NULL, NULL,
        on_request, mock, MHD_OPTION_LISTEN_SOCKET, mock->socket, MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
        MHD_OPTION_END);
    assert_non_null(mock->server);
}

void mock_sidecar_destroy(MockSidecar* mock)
{
    CHANGE_CLUSTER(mock, it->hanging = NULL);
    if (mock->server)
        MHD_stop_daemon(mock->server);
    else
        close(mock->socket);
    assert_string_equal(mock->offence, "");
    memory_free(mock);
}

Cluster mock_sidecar_look(MockSidecar* mock)
{
    Cluster copy;
    CHANGE_CLUSTER(mock, copy = *it);
    return copy;
}
