/* The dashboard's calls, on the real daemon. tests/pages/dashboard_test.mjs has the page itself. */
#include "server/admin/request.h"
#include "server/daemon/data_folder.h"
#include "tests/support/daemons.h"
#include "tests/support/scratch.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    Daemon daemon;
    char url[128], token[128];
} Site;

static Site open_site(const char* folder)
{
    Site site = { start_daemon(folder, "--workers 1 --no-record"), "", "" };
    assert_true(read_first_line(path_in(scratch_path(folder), ADMIN_FILE).text, site.url, sizeof site.url, NULL));
    assert_true(
        read_first_line(path_in(scratch_path(folder), ADMIN_TOKEN_FILE).text, site.token, sizeof site.token, NULL));
    return site;
}

/* Takes the body. */
static json_t* call(const Site* site, const char* method, const char* path, json_t* body)
{
    rtk_error error;
    json_t* answer = request_json(&(Request) { method, site->url, path, site->token, body, 20000 }, &error);
    json_decref(body);
    if (!answer)
        fail_msg("%s: %s", path, error.message);
    return answer;
}

static void expect_refusal(const Site* site, const char* path, const char* token, const char* words)
{
    rtk_error error;
    assert_null(request_json(&(Request) { "GET", site->url, path, token, NULL, 20000 }, &error));
    assert_contains(error.message, words);
}

/* Rocks that never move, and a ball that never stops. */
static json_t* start_match(const Site* site, const char* name, int rocks)
{
    json_t* bodies =
        json_pack("[{s:s, s:[i, i], s:[{s:i}]}]", "name", "comet", "position", 0, -9, "shapes", "circle", 1);
    for (int i = 0; i < rocks; i++)
        json_array_append_new(bodies,
            json_pack(
                "{s:s, s:[i, i], s:[{s:[i, i]}]}", "type", "static", "position", 2 * i, 0, "shapes", "box", 1, 1));
    return call(site, "POST", "/v1/matches",
        json_pack(
            "{s:s, s:{s:{s:[i, f]}, s:o}}", "match", name, "scene", "world", "gravity", 0, -0.5, "bodies", bodies));
}

static json_t* frames_after(const Site* site, const char* match, const json_t* last)
{
    char path[128];
    (void)snprintf(path, sizeof path, "/v1/matches/%s/frames?after=%lld", match, json_whole_at(last, "cursor"));
    return call(site, "GET", path, NULL);
}

static const json_t* frame_of(const json_t* answer, size_t place)
{
    return json_array_get(json_object_get(answer, "frames"), place);
}

/* Takes the answer. */
static void expect_whole(json_t* answer, size_t bodies)
{
    assert_true(json_is_true(json_object_get(answer, "starts_over")));
    assert_int_equal(json_array_size(json_object_get(frame_of(answer, 0), "looks")), bodies);
    assert_int_equal(json_array_size(json_object_get(frame_of(answer, 0), "poses")), 5 * bodies);
    json_decref(answer);
}

TEST(the_page_is_public_and_tells_nothing)
{
    Site site = open_site("public");
    json_decref(start_match(&site, "secret-name", 0));
    Bytes page = { 0 };
    assert_true(request_bytes(&(Request) { "GET", site.url, "/", NULL, NULL, 20000 }, &page, NULL));
    ARRAY_PUSH(page) = '\0';
    const char* text = (const char*)page.items;
    assert_contains(text, "class WorldView");
    assert_contains(text, "</html>");
    assert_true(!strstr(text, "{{style}}") && !strstr(text, "{{script}}"));
    assert_true(!strstr(text, site.token) && !strstr(text, "secret-name"));
    expect_refusal(&site, "/v1/history", NULL, "HTTP 401");
    expect_refusal(&site, "/v1/matches/secret-name/frames", NULL, "HTTP 401");
    expect_refusal(&site, "/v1/matches/secret-name/frames", "not the daemon's token", "HTTP 401");
    expect_refusal(&site, "/v1/matches/another/frames", site.token, "HTTP 404");
    ARRAY_FREE(page);
    free(stop_daemon(&site.daemon, SIGINT));
}

/* So many rocks take several reads of the pipe from the worker. */
TEST(a_viewer_gets_the_whole_world_and_then_what_changes)
{
    Site site = open_site("frames");
    json_t* match = start_match(&site, "..", 1500);
    const char* id = json_text_at(match, "id");
    json_t *first = frames_after(&site, id, NULL), *second = frames_after(&site, id, first);
    expect_whole(json_incref(first), 1501);
    assert_true(json_is_false(json_object_get(second, "starts_over")));
    assert_true(json_whole_at(frame_of(second, 0), "tick") >= json_whole_at(frame_of(first, 0), "tick"));
    assert_null(json_object_get(frame_of(second, 0), "looks"));
    assert_true(json_array_size(json_object_get(frame_of(second, 0), "poses")) <= 5);

    /* A second viewer starts over, and one that lags is given the very frames that it missed. */
    expect_whole(frames_after(&site, "%2E%2E", NULL), 1501);
    json_t* missed = frames_after(&site, id, first);
    assert_int_equal(json_array_size(json_object_get(missed, "frames")), 2);
    assert_true(json_equal(frame_of(missed, 0), frame_of(second, 0)));
    json_decref(missed);
    json_decref(second);
    json_decref(first);
    json_decref(match);
    free(stop_daemon(&site.daemon, SIGINT));
}

TEST(a_cursor_that_is_stale_or_nonsense_starts_over)
{
    Site site = open_site("cursors");
    json_decref(start_match(&site, "m", 3));
    size_t moves = 0;
    json_t *first = frames_after(&site, "m", NULL), *last = json_incref(first);
    for (int i = 0; i < 17; i++) {
        json_t* next = frames_after(&site, "m", last);
        moves += json_array_size(json_object_get(frame_of(next, 0), "poses")) == 5;
        json_decref(last);
        last = next;
    }
    assert_true(moves > 0);
    expect_whole(frames_after(&site, "m", first), 4);
    expect_whole(call(&site, "GET", "/v1/matches/m/frames?after=99999999999999999999999", NULL), 4);
    expect_whole(call(&site, "GET", "/v1/matches/m/frames?after=-1&after", NULL), 4);
    json_decref(last);
    json_decref(first);
    free(stop_daemon(&site.daemon, SIGINT));
}

typedef struct {
    const Site* site;
    const char* path;
    _Atomic int answers;
    rtk_error error;
    pthread_t thread;
} Watcher;

static void* watch_until_refused(void* context)
{
    Watcher* it = context;
    json_t* answer = NULL;
    for (; (answer =
                 request_json(&(Request) { "GET", it->site->url, it->path, it->site->token, NULL, 20000 }, &it->error));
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
    Site site = open_site("endings");
    json_decref(start_match(&site, "short", 0));
    json_decref(start_match(&site, "long", 0));
    Watcher of_short = { &site, .path = "/v1/matches/short/frames" },
            of_long = { &site, .path = "/v1/matches/long/frames" };
    start_watching(&of_short);
    start_watching(&of_long);
    json_decref(call(&site, "DELETE", "/v1/matches/short", NULL));
    pthread_join(of_short.thread, NULL);
    assert_contains(of_short.error.message, "HTTP 404");
    free(stop_daemon(&site.daemon, SIGINT));
    pthread_join(of_long.thread, NULL);
}

TEST(idle_cameras_make_way_and_the_history_fills)
{
    Site site = open_site("many");
    for (int i = 0; i < 20; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "m%d", i);
        json_decref(start_match(&site, name, i));
        expect_whole(frames_after(&site, name, NULL), 1 + (size_t)i);
    }
    bool has_figures = false;
    for (int waits = 0; waits < 200 && !has_figures; waits++, usleep(100000)) {
        json_t* history = call(&site, "GET", "/v1/history", NULL);
        size_t last = json_array_size(json_object_get(history, "ticks")) - 1;
        has_figures = json_integer_value(json_array_get(json_object_get(history, "matches"), last)) == 20
            && json_integer_value(json_array_get(json_object_get(history, "ticks"), last)) > 0
            && json_integer_value(json_array_get(json_object_get(history, "worst_tick_us"), last)) > 0;
        json_decref(history);
    }
    assert_true(has_figures);
    free(stop_daemon(&site.daemon, SIGINT));
}

RUN_TESTS(CASE(the_page_is_public_and_tells_nothing), CASE(a_viewer_gets_the_whole_world_and_then_what_changes),
    CASE(a_cursor_that_is_stale_or_nonsense_starts_over),
    CASE(viewers_who_wait_are_told_when_the_match_ends_or_the_daemon_stops),
    CASE(idle_cameras_make_way_and_the_history_fills))
