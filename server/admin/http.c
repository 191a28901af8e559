#include "server/admin/admin.h"

#include "proto/record/header.h"

#include <errno.h>
#include <microhttpd.h>
#include <sodium.h>
#include <unistd.h>

enum {
    MAX_BODY_BYTES = 96 << 20,
    MAX_ADMIN_CONNECTIONS = 256,
    IDLE_SECONDS = 30,
    LEAST_TOKEN_BYTES = 16,
    MAX_TOKEN_BYTES = 512
};

#define MATCH_PATH "/v1/matches/*"

struct Admin {
    Supervisor* supervisor;
    Dashboard* dashboard;
    struct MHD_Daemon* server;
    uv_poll_t watch;
    uv_timer_t timer;
    uint8_t token_hash[crypto_generichash_BYTES];
    char url[96];
    bool is_closing; /* the loop has ended, so a call that waited would never be answered */
};

static void hash_token(const char* token, uint8_t* hash)
{
    crypto_generichash(hash, crypto_generichash_BYTES, (const uint8_t*)token, strlen(token), NULL, 0);
}

static void on_timer(uv_timer_t* timer);

static void run(Admin* admin)
{
    MHD_UNSIGNED_LONG_LONG wait_ms = 0;
    MHD_run(admin->server);
    if (MHD_get_timeout(admin->server, &wait_ms) == MHD_YES)
        uv_timer_start(&admin->timer, on_timer, wait_ms, 0);
}

static void on_timer(uv_timer_t* timer)
{
    run(timer->data);
}

static void on_readable(uv_poll_t* watch, int status, int events)
{
    (void)status, (void)events;
    run(watch->data);
}

/* ---- Answers ---- */

static void finish(Call* call, unsigned status, const char* type, struct MHD_Response* response)
{
    MHD_add_response_header(response, "Content-Type", type);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "Content-Security-Policy",
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src 'self'; img-src data:; "
        "frame-ancestors 'none'");
    if (status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    call->status = status;
    call->response = response;
    if (!call->is_waiting)
        return;
    call->is_waiting = false;
    MHD_resume_connection(call->connection);
    uv_timer_start(&call->admin->timer, on_timer, 0, 0);
}

void call_answer_text(Call* call, unsigned status, const char* type, const void* text, size_t size)
{
    finish(call, status, type, MHD_create_response_from_buffer(size, (void*)text, MHD_RESPMEM_MUST_COPY));
}

void call_answer(Call* call, unsigned status, json_t* json)
{
    char* text = json_dumps(json, JSON_REAL_PRECISION(9));
    size_t size = text ? strlen(text) + 1 : 0;
    if (text)
        text[size - 1] = '\n';
    finish(call, status, "application/json", MHD_create_response_from_buffer(size, text, MHD_RESPMEM_MUST_FREE));
    json_decref(json);
}

void call_answer_file(Call* call, int descriptor, uint64_t size)
{
    finish(call, MHD_HTTP_OK, "application/octet-stream", MHD_create_response_from_fd64(size, descriptor));
}

static void refuse(Call* call, unsigned status, const char* why)
{
    call_answer(call, status, json_pack("{s:o}", "error", json_of_text(why)));
}

void call_fail(Call* call, const rtk_error* error)
{
    static const unsigned statuses[RTK_ENDED + 1] = { [RTK_ERROR_HANDLE] = MHD_HTTP_NOT_FOUND,
        [RTK_ERROR_STATE] = MHD_HTTP_CONFLICT,
        [RTK_ERROR_REFUSED] = MHD_HTTP_SERVICE_UNAVAILABLE,
        [RTK_ERROR_NETWORK] = MHD_HTTP_BAD_GATEWAY,
        [RTK_ERROR_SYSTEM] = MHD_HTTP_INTERNAL_SERVER_ERROR };
    refuse(call, error->code <= RTK_ENDED && statuses[error->code] ? statuses[error->code] : MHD_HTTP_BAD_REQUEST,
        error->message);
}

void call_relay(void* call, json_t* reply)
{
    rtk_error error;
    if (reply_is_good(reply, &error))
        call_answer(call, MHD_HTTP_OK, json_incref(reply));
    else
        call_fail(call, &error);
}

/* ---- Requests ---- */

/* A name may hold a slash, so a path is unescaped only once it has been split. */
static size_t leave_escaped(
    void* context, struct MHD_Connection* connection, char* text) // NOLINT(readability-non-const-parameter)
{
    (void)context, (void)connection;
    return strlen(text);
}

static bool path_fits(const char* pattern, const char* path, char* name, size_t capacity)
{
    size_t before = strcspn(pattern, "*");
    if (!pattern[before] || strncmp(pattern, path, before) != 0)
        return strcmp(pattern, path) == 0;
    size_t length = strcspn(path + before, "/");
    if (length == 0 || length >= capacity || strcmp(pattern + before + 1, path + before + length) != 0)
        return false;
    (void)snprintf(name, capacity, "%.*s", (int)length, path + before);
    return MHD_http_unescape(name) == strlen(name);
}

static bool has_the_token(const Call* call)
{
    const char* header = MHD_lookup_connection_value(call->connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_AUTHORIZATION);
    uint8_t hash[crypto_generichash_BYTES];
    hash_token(header && strncasecmp(header, "Bearer ", 7) == 0 ? header + 7 : "", hash);
    return sodium_memcmp(hash, call->admin->token_hash, sizeof hash) == 0;
}

/* Before any of the body is read. */
static void find_route(Call* call, const char* method, const char* path)
{
    bool has_path = false;
    for (const Route* route = ROUTES; route->method && !call->route; route++) {
        bool fits = path_fits(route->path, path, call->name, sizeof call->name);
        has_path |= fits;
        call->route = fits && strcmp(route->method, method) == 0 ? route : NULL;
    }
    const char* length = MHD_lookup_connection_value(call->connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (!(call->route && call->route->is_public) && !has_the_token(call))
        refuse(
            call, MHD_HTTP_UNAUTHORIZED, "this needs the header Authorization: Bearer, with the daemon's admin token");
    else if (!call->route)
        refuse(call, has_path ? MHD_HTTP_METHOD_NOT_ALLOWED : MHD_HTTP_NOT_FOUND,
            has_path ? "that path does not take this method" : "there is no such path");
    else if (length && strtoull(length, NULL, 10) > (call->route->is_public ? 0 : MAX_BODY_BYTES))
        refuse(call, MHD_HTTP_CONTENT_TOO_LARGE, "the body is too large");
}

json_int_t call_query_number(const Call* call, const char* name)
{
    const char* text = MHD_lookup_connection_value(call->connection, MHD_GET_ARGUMENT_KIND, name);
    return text && text[0] && !text[strspn(text, "0123456789")] ? strtoll(text, NULL, 10) : -1;
}

/* A path may give a match's id. Names are used again, and no browser can put ".." in a path. */
static void turn_id_into_name(Call* call)
{
    if (strncmp(call->route->path, MATCH_PATH, strlen(MATCH_PATH)) != 0
        || strlen(call->name) != 2 * (size_t)MATCH_ID_BYTES)
        return;
    FOR_EACH (listing, call->supervisor->ledger.listings)
        if (strcmp(json_text_at((*listing)->about, "id"), call->name) == 0) {
            (void)snprintf(call->name, sizeof call->name, "%s", json_text_at((*listing)->about, "match"));
            return;
        }
}

static void begin(Call* call)
{
    json_error_t syntax = { 0 };
    rtk_error error;
    call->has_begun = true;
    turn_id_into_name(call);
    call->body = call->upload.count
        ? json_loadb((const char*)call->upload.items, call->upload.count, JSON_REJECT_DUPLICATES, &syntax)
        : json_object();
    ARRAY_FREE(call->upload);
    if (!call->body)
        error_set(&error, RTK_ERROR_FORMAT, "the body is not JSON: line %d, column %d: %s", syntax.line, syntax.column,
            syntax.text);
    else if (!json_is_object(call->body))
        error_set(&error, RTK_ERROR_FORMAT, "the body must be a JSON object");
    else if (call->supervisor->phase == PHASE_STARTING && !call->route->is_public)
        error_set(&error, RTK_ERROR_REFUSED, "the daemon is still starting");
    else if (call->admin->is_closing)
        error_set(&error, RTK_ERROR_REFUSED, "the daemon is stopping");
    else
        return call->route->handle(call);
    call_fail(call, &error);
}

static enum MHD_Result on_request(void* context, struct MHD_Connection* connection, const char* path,
    const char* method, const char* version, const char* upload, size_t* upload_size, void** state)
{
    (void)version;
    Call* call = *state;
    if (!call) {
        call = *state = NEW(Call);
        *call =
            (Call) { context, ((Admin*)context)->supervisor, ((Admin*)context)->dashboard, .connection = connection };
        find_route(call, method, path);
    } else if (*upload_size > 0) {
        if (call->route->is_public || call->upload.count + *upload_size > MAX_BODY_BYTES)
            return MHD_NO;
        bytes_append(&call->upload, upload, *upload_size);
        *upload_size = 0;
    } else if (!call->has_begun) {
        begin(call);
        call->is_waiting = !call->response;
        if (call->is_waiting)
            MHD_suspend_connection(connection);
    }
    return call->response ? MHD_queue_response(connection, call->status, call->response) : MHD_YES;
}

static void on_completed(
    void* context, struct MHD_Connection* connection, void** state, enum MHD_RequestTerminationCode how)
{
    (void)context, (void)connection, (void)how;
    Call* call = *state;
    if (!call)
        return;
    if (call->response)
        MHD_destroy_response(call->response);
    json_decref(call->body);
    json_decref(call->kept);
    ARRAY_FREE(call->upload);
    memory_free(call);
}

/* ---- Opening ---- */

static bool read_token(const char* path, char token[MAX_TOKEN_BYTES + 1], rtk_error* error)
{
    return read_first_line(path, token, MAX_TOKEN_BYTES + 1, error)
        && (strlen(token) >= LEAST_TOKEN_BYTES
            || FAIL(error, RTK_ERROR_ARGUMENT, "%s: an admin token has at least %d characters, in UTF-8", path,
                LEAST_TOKEN_BYTES));
}

bool admin_check(const DaemonSettings* settings, rtk_error* error)
{
    char token[MAX_TOKEN_BYTES + 1];
    return !settings->has_admin || !settings->admin_token_path || read_token(settings->admin_token_path, token, error);
}

static bool find_token(Admin* admin, rtk_error* error)
{
    const char* given = admin->supervisor->settings->admin_token_path;
    FilePath own = path_in(admin->supervisor->folder.text, ADMIN_TOKEN_FILE);
    char token[MAX_TOKEN_BYTES + 1];
    uint8_t bytes[24];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(token, sizeof token, bytes, sizeof bytes);
    if (!given && access(own.text, F_OK) != 0 && !write_file_whole(own.text, token, strlen(token), error))
        return false;
    if (!read_token(given ? given : own.text, token, error))
        return false;
    hash_token(token, admin->token_hash);
    return true;
}

/* Returns the socket, or -1. */
static int listen_on(Admin* admin, rtk_error* error)
{
    const Supervisor* supervisor = admin->supervisor;
    rtk_address address = supervisor->settings->admin_address;
    if (address.size == 0)
        udp_parse_address("127.0.0.1", udp_port_of(&supervisor->settings->address), false, &address, NULL);
    struct sockaddr_storage place = { 0 };
    socklen_t size = address.size;
    memcpy(&place, address.bytes, size);
    int listener = socket(place.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int) { 1 }, sizeof(int)) != 0
        || bind(listener, (struct sockaddr*)&place, size) != 0 || listen(listener, SOMAXCONN) != 0
        || getsockname(listener, (struct sockaddr*)&place, &size) != 0) {
        error_set(error, RTK_ERROR_SYSTEM, "the admin API cannot listen on TCP %s: %s; give --admin or --no-admin",
            udp_format_address(&address).text, strerror(errno));
        close(listener);
        return -1;
    }
    memcpy(address.bytes, &place, address.size);
    (void)snprintf(admin->url, sizeof admin->url, "http://%s", udp_format_address(&address).text);
    return listener;
}

Admin* admin_open(Supervisor* supervisor, rtk_error* error)
{
    Admin* admin = NEW(Admin);
    admin->supervisor = supervisor;
    int listener = find_token(admin, error) ? listen_on(admin, error) : -1;
    admin->server = listener < 0
        ? NULL
        : MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, admin,
            MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
            MHD_OPTION_UNESCAPE_CALLBACK, leave_escaped, NULL, MHD_OPTION_CONNECTION_LIMIT,
            (unsigned)MAX_ADMIN_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!admin->server) {
        if (listener >= 0)
            error_set(error, RTK_ERROR_SYSTEM, "the admin API could not start");
        memory_free(admin);
        return NULL;
    }
    uv_poll_init(
        &supervisor->loop, &admin->watch, MHD_get_daemon_info(admin->server, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_timer_init(&supervisor->loop, &admin->timer);
    admin->dashboard = dashboard_open(supervisor);
    admin->watch.data = admin->timer.data = admin;
    uv_poll_start(&admin->watch, UV_READABLE, on_readable);
    return admin;
}

/* The last run sends the answers that were given as the daemon stopped. */
void admin_close(Admin* admin)
{
    if (!admin)
        return;
    admin->is_closing = true;
    dashboard_close(admin->dashboard);
    MHD_run(admin->server);
    MHD_stop_daemon(admin->server);
    memory_free(admin);
}

const char* admin_url(const Admin* admin)
{
    return admin->url;
}
