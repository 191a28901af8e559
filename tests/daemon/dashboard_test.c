/* The dashboard's calls, on the real daemon. tests/pages/dashboard_test.mjs has the page itself. */
#include "server/admin/request.h"
#include "tests/support/daemons.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define OPTIONS "--workers 1 --no-record"

static void expect_unauthorized(const Daemon* daemon, const char* path, const char* token)
{
    rtk_error error;
    assert_null(request_json(&(Request) { "GET", daemon->url, path, token, NULL, 20000 }, &error));
    assert_contains(error.message, "HTTP 401");
}

/* Rocks that never move, and a ball that never stops. */
static void start_match(const Daemon* daemon, const char* name, int rocks)
{
    json_t* bodies = json_pack("[{s:[i, i], s:[{s:i}]}]", "position", 0, -9, "shapes", "circle", 1);
    for (int i = 0; i < rocks; i++)
        json_array_append_new(bodies,
            json_pack(
                "{s:s, s:[i, i], s:[{s:[i, i]}]}", "type", "static", "position", 2 * i, 0, "shapes", "box", 1, 1));
    json_t* spec = json_pack(
        "{s:s, s:{s:{s:[i, f]}, s:o}}", "match", name, "scene", "world", "gravity", 0, -0.5, "bodies", bodies);
    json_t* answer = request_json(&(Request) { "POST", daemon->url, "/v1/matches", daemon->token, spec, 20000 }, NULL);
    assert_non_null(answer);
    json_decref(answer);
    json_decref(spec);
}

static json_t* frames_after(const Daemon* daemon, const char* match, json_int_t cursor)
{
    return ask(daemon, "GET /v1/matches/%s/frames?after=%lld", match, cursor);
}

/* Returns its cursor. */
static json_int_t expect_whole(const json_t* answer, int bodies)
{
    assert_true(json_is_true(json_at(answer, "starts_over")));
    assert_int_equal(json_array_size(json_at(answer, "frames.0.looks")), bodies);
    assert_int_equal(json_array_size(json_at(answer, "frames.0.poses")), 5 * bodies);
    return json_whole_at(answer, "cursor");
}

TEST(the_page_is_public_and_tells_nothing)
{
    Daemon daemon = start_daemon("public", OPTIONS);
    start_match(&daemon, "secret-name", 0);
    Bytes page = { 0 };
    assert_true(request_bytes(&(Request) { "GET", daemon.url, "/", NULL, NULL, 20000 }, &page, NULL));
    ARRAY_PUSH(page) = '\0';
    const char* text = (const char*)page.items;
    assert_contains(text, "class WorldView");
    assert_contains(text, "</html>");
    assert_true(!strstr(text, "{{style}}") && !strstr(text, "{{script}}"));
    assert_true(!strstr(text, daemon.token) && !strstr(text, "secret-name"));
    expect_unauthorized(&daemon, "/v1/history", NULL);
    expect_unauthorized(&daemon, "/v1/matches/secret-name/frames", NULL);
    expect_unauthorized(&daemon, "/v1/matches/secret-name/frames", "not-the-daemons-token");
    assert_contains(ask_in_vain(&daemon, "GET /v1/matches/another/frames"), "HTTP 404");
    ARRAY_FREE(page);
    free(stop_daemon(&daemon, SIGINT));
}

/* So many rocks take several reads of the pipe from the worker. */
TEST(a_viewer_gets_the_whole_world_and_then_what_changes)
{
    Daemon daemon = start_daemon("frames", OPTIONS);
    start_match(&daemon, "..", 1500);
    const char* id = text_at(ask(&daemon, "GET /v1/matches"), "matches.0.id");
    json_int_t first = expect_whole(ask(&daemon, "GET /v1/matches/%s/frames", id), 1501);
    const json_t* second = frames_after(&daemon, id, first);
    assert_true(json_is_false(json_at(second, "starts_over")));
    assert_null(json_at(second, "frames.0.looks"));
    assert_true(json_array_size(json_at(second, "frames.0.poses")) <= 5);

    /* A second viewer starts over, and one that lags is given the very frames that it missed. */
    expect_whole(ask(&daemon, "GET /v1/matches/%%2E%%2E/frames"), 1501);
    const json_t* missed = frames_after(&daemon, id, first);
    assert_int_equal(json_array_size(json_at(missed, "frames")), 2);
    assert_true(json_equal(json_at(missed, "frames.0"), json_at(second, "frames.0")));
    free(stop_daemon(&daemon, SIGINT));
}

TEST(a_cursor_that_is_stale_or_nonsense_starts_over)
{
    Daemon daemon = start_daemon("cursors", OPTIONS);
    start_match(&daemon, "m", 3);
    json_int_t first = expect_whole(frames_after(&daemon, "m", 0), 4);
    int moves = 0;
    for (int i = 0; i < 16; i++)
        moves += json_array_size(json_at(frames_after(&daemon, "m", first + i), "frames.0.poses")) == 5;
    assert_true(moves > 0);
    assert_int_equal(json_array_size(json_at(frames_after(&daemon, "m", first), "frames")), 16);
    assert_true(number_at(frames_after(&daemon, "m", first + 16), "frames.0.tick") > 1);
    expect_whole(frames_after(&daemon, "m", first), 4);
    expect_whole(ask(&daemon, "GET /v1/matches/m/frames?after=99999999999999999999999"), 4);
    expect_whole(ask(&daemon, "GET /v1/matches/m/frames?after=-1&after"), 4);
    free(stop_daemon(&daemon, SIGINT));
}

typedef struct {
    const Daemon* daemon;
    const char* path;
    _Atomic int answers;
    rtk_error error;
    pthread_t thread;
} Watcher;

static void* watch_until_refused(void* context)
{
    Watcher* it = context;
    json_t* answer = NULL;
    for (; (answer = request_json(
                &(Request) { "GET", it->daemon->url, it->path, it->daemon->token, NULL, 20000 }, &it->error));
         it->answers++)
        json_decref(answer);
    return NULL;
}

static void start_watching(Watcher* watcher)
{
    assert_int_equal(pthread_create(&watcher->thread, NULL, watch_until_refused, watcher), 0);
    for (int waits = 0; waits < 2000 && watcher->answers < 2; waits++)
        usleep(10000);
    assert_true(watcher->answers >= 2);
}

TEST(viewers_who_wait_are_told_when_the_match_ends_or_the_daemon_stops)
{
    Daemon daemon = start_daemon("endings", OPTIONS);
    start_match(&daemon, "short", 0);
    start_match(&daemon, "long", 0);
    Watcher of_short = { &daemon, .path = "/v1/matches/short/frames" },
            of_long = { &daemon, .path = "/v1/matches/long/frames" };
    start_watching(&of_short);
    start_watching(&of_long);
    ask(&daemon, "DELETE /v1/matches/short");
    pthread_join(of_short.thread, NULL);
    assert_contains(of_short.error.message, "HTTP 404");
    free(stop_daemon(&daemon, SIGINT));
    pthread_join(of_long.thread, NULL);
}

static json_int_t latest(const json_t* history, const char* name)
{
    const json_t* values = json_object_get(history, name);
    return json_integer_value(json_array_get(values, json_array_size(values) - 1));
}

TEST(idle_cameras_make_way_and_the_history_fills)
{
    Daemon daemon = start_daemon("many", OPTIONS);
    for (int i = 0; i < 20; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "m%d", i);
        start_match(&daemon, name, i);
        expect_whole(frames_after(&daemon, name, 0), 1 + i);
    }
    bool has_figures = false;
    for (int waits = 0; waits < 200 && !has_figures; waits++, usleep(100000)) {
        const json_t* history = ask(&daemon, "GET /v1/history");
        has_figures =
            latest(history, "matches") == 20 && latest(history, "ticks") > 0 && latest(history, "worst_tick_us") > 0;
    }
    assert_true(has_figures);
    free(stop_daemon(&daemon, SIGINT));
}

RUN_TESTS(CASE(the_page_is_public_and_tells_nothing), CASE(a_viewer_gets_the_whole_world_and_then_what_changes),
    CASE(a_cursor_that_is_stale_or_nonsense_starts_over),
    CASE(viewers_who_wait_are_told_when_the_match_ends_or_the_daemon_stops),
    CASE(idle_cameras_make_way_and_the_history_fills))
