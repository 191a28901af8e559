#include "server/worker/worker.h"

#include "server/daemon/clock.h"
#include "server/worker/last_words.h"

#include <sys/prctl.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { GAUGE_INTERVAL_MS = 250, MEASUREMENTS_PER_REPORT = 2 };

/* What a match is expected to cost until there are others to go by. */
#define LEAST_MATCH_LOAD 0.004
#define LOAD_MEMORY 0.75
#define PROMISE_MEMORY 0.9

void worker_tell(Worker* worker, const char* what, json_t* news)
{
    json_object_set_new(news, "tell", json_string(what));
    intercom_send(&worker->intercom, news);
}

/* ---- The server's hooks ---- */

static void pass_on_log(void* context, const char* line)
{
    Worker* worker = context;
    if (!intercom_is_congested(&worker->intercom))
        worker_tell(worker, "log", json_pack("{s:o}", "line", json_of_text(line)));
}

static void on_activity(void* context, Activity activity, const char* match, Room* room)
{
    Worker* worker = context;
    uint64_t now_us = monotonic_us();
    beacon_note(activity, match, room, now_us);
    if (worker->ticking) {
        Hosted* hosted = worker->ticking->config->tag;
        uint64_t took_us = now_us - worker->tick_began_us;
        histogram_add(&worker->counts.tick_time, took_us);
        hosted->ticks++;
        hosted->total_us += took_us;
        hosted->worst_us = MAX(hosted->worst_us, took_us);
    }
    worker->ticking = activity == ACTIVITY_TICK ? room : NULL;
    worker->tick_began_us = now_us;
    if (worker->ticking)
        histogram_add(&worker->counts.lateness, now_us - room_next_tick_us(room));
}

static void on_token_spent(void* context, const uint8_t* nonce, uint64_t expires_utc)
{
    worker_tell(context, "spent",
        json_pack("{s:o, s:I}", "nonce", json_of_bytes(nonce, NONCE_BYTES), "expires", (json_int_t)expires_utc));
}

static void on_start(void* context, Room* room)
{
    Worker* worker = context;
    worker->promised_load += MAX(worker->load / worker->server->room_count, LEAST_MATCH_LOAD);
    worker_judge_load(worker);
    on_match_start(worker, room);
}

ServerConfig worker_config(Worker* worker)
{
    ServerConfig config = server_defaults();
    config.transport = &worker->pump.transport;
    config.keys = &worker->keys;
    config.utc_offset_us = utc_offset_us();
    config.log = pass_on_log;
    config.on_activity = on_activity;
    config.on_start = on_start;
    config.on_end = on_match_end;
    config.on_token_spent = on_token_spent;
    config.context = worker;
    return config;
}

/* ---- Load ---- */

void worker_judge_load(Worker* worker)
{
    Server* server = worker->server;
    double load = worker->load + worker->promised_load, one_more = server->room_count ? load / server->room_count : 0;
    server->no_new_matches.code = RTK_OK;
    if (server->config.is_draining)
        error_set(
            &server->no_new_matches, RTK_ERROR_REFUSED, "the server is shutting down, and starts no more matches");
    else if (server->room_count > 0 && load + one_more > worker->max_load)
        error_set(&server->no_new_matches, RTK_ERROR_REFUSED,
            "the server is too busy to start another match: its least loaded worker is at %.0f%%", 100 * load);
}

void worker_report(Worker* worker)
{
    json_t* matches = json_array();
    for (Room* room = worker->server->first_room; room; room = room->next) {
        Hosted* hosted = room->config->tag;
        json_array_append_new(matches,
            json_pack("[s, I, i, i, I, I]", room->name, (json_int_t)timeline_tick(&room->timeline),
                __builtin_popcountll(room->taken), (int)room_spectator_count(room),
                (json_int_t)(hosted->total_us / MAX(hosted->ticks, 1U)), (json_int_t)hosted->worst_us));
        hosted->ticks = hosted->total_us = hosted->worst_us = 0;
    }
    worker->counts.server = worker->server->counts;
    worker_tell(worker, "counts",
        json_pack("{s:o, s:f, s:b, s:o}", "counts", json_of_bytes(&worker->counts, sizeof worker->counts), "load",
            worker->load + worker->promised_load, "is_full", worker->server->no_new_matches.code != RTK_OK, "matches",
            matches));
}

static void on_gauge(uv_timer_t* timer)
{
    Worker* worker = timer->loop->data;
    uint64_t now_us = monotonic_us();
    beacon_note(ACTIVITY_NONE, NULL, NULL, now_us);
    if (!worker->server)
        return;
    double share =
        (double)(worker->counts.busy_us - worker->measured_busy_us) / (double)MAX(now_us - worker->measured_at_us, 1U);
    worker->load = LOAD_MEMORY * worker->load + (1 - LOAD_MEMORY) * share;
    worker->promised_load *= PROMISE_MEMORY;
    worker->measured_at_us = now_us;
    worker->measured_busy_us = worker->counts.busy_us;
    /* The wall clock may have been set, and tokens expire by it. */
    worker->server->config.utc_offset_us = utc_offset_us();
    FOR_EACH (offer, worker->server->offers)
        offer->utc_offset_us = worker->server->config.utc_offset_us;
    worker_judge_load(worker);
    unload_unused_modules(worker);
    if (++worker->measurements % MEASUREMENTS_PER_REPORT == 0 && !intercom_is_congested(&worker->intercom))
        worker_report(worker);
}

/* ---- The loop ---- */

static void work(Worker* worker)
{
    uint64_t next_us = pump_run(&worker->pump, worker->server);
    if (next_us != worker->alarm_us) {
        /* Setting it also clears an alarm that has gone off. */
        struct itimerspec when = { .it_value = { (time_t)(next_us / 1000000), (long)(next_us % 1000000) * 1000 } };
        timerfd_settime(worker->alarm, TFD_TIMER_ABSTIME, &when, NULL);
        worker->alarm_us = next_us;
    }
    worker->counts.busy_us = worker->pump.busy_us;
}

static void on_readable(uv_poll_t* watch, int status, int events)
{
    (void)events;
    /* libuv stops watching after an error, which on a UDP socket is only a stray report from the network. */
    if (status < 0)
        uv_poll_start(watch, UV_READABLE, on_readable);
    work(watch->loop->data);
}

static void close_handle(uv_handle_t* handle, void* unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void on_shut_down(uv_shutdown_t* request, int status)
{
    (void)status;
    uv_walk(request->handle->loop, close_handle, NULL);
}

static void stop(Worker* worker)
{
    static uv_shutdown_t request;
    uv_poll_stop(&worker->socket_watch);
    uv_poll_stop(&worker->alarm_watch);
    uv_read_stop((uv_stream_t*)&worker->intercom.pipe);
    if (worker->server) {
        Archive* archive = worker->server->config.archive;
        worker_report(worker);
        server_destroy(worker->server, monotonic_us());
        pump_flush(&worker->pump);
        archive_close(archive);
        worker->server = NULL;
    }
    uv_shutdown(&request, (uv_stream_t*)&worker->intercom.pipe, on_shut_down);
}

static void on_order(void* context, json_t* order)
{
    Worker* worker = context;
    /* With the supervisor gone, the matches are left as they are for the next one to take up. */
    if (!order)
        _exit(1);
    const char* name = json_text_at(order, "do");
    if (strcmp(name, "stop") == 0) {
        stop(worker);
        return;
    }
    rtk_error error = { RTK_ERROR_REFUSED, "its worker is not ready" };
    Order* obey = worker->server ? find_order(name) : strcmp(name, "set_up") == 0 ? set_up : NULL;
    json_t* reply = obey ? obey(worker, order, &error) : NULL;
    reply = reply ? reply : json_of_error(&error);
    if (json_object_get(order, "ask"))
        intercom_send(
            &worker->intercom, json_pack("{s:O, s:O}", "reply_to", json_object_get(order, "ask"), "reply", reply));
    json_decref(reply);
    if (!worker->server)
        return;
    uv_poll_start(&worker->socket_watch, UV_READABLE, on_readable);
    uv_poll_start(&worker->alarm_watch, UV_READABLE, on_readable);
    work(worker);
}

static void free_games(Worker* worker)
{
    FOR_EACH (game, worker->games)
        levels_free(&game->levels);
    ARRAY_FREE(worker->games);
    unload_unused_modules(worker);
    ARRAY_FREE(worker->modules);
}

int worker_main(void)
{
    Worker worker = { .alarm = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC),
        .measured_at_us = monotonic_us() };
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "retickd-worker");
    /* These are the supervisor's to act on, even if they are sent to every process. */
    (void)signal(SIGINT, SIG_IGN);
    (void)signal(SIGTERM, SIG_IGN);
    (void)signal(SIGHUP, SIG_IGN);
    pump_init(&worker.pump, SOCKET_DESCRIPTOR);
    if (!beacon_light() || uv_loop_init(&worker.loop) != 0 || uv_pipe_init(&worker.loop, &worker.intercom.pipe, 0) != 0
        || uv_pipe_open(&worker.intercom.pipe, INTERCOM_DESCRIPTOR) != 0
        || uv_poll_init(&worker.loop, &worker.socket_watch, SOCKET_DESCRIPTOR) != 0
        || uv_poll_init(&worker.loop, &worker.alarm_watch, worker.alarm) != 0)
        return report_error("retickd", &(rtk_error) { RTK_ERROR_SYSTEM, "a worker is for the daemon itself to start" });
    worker.loop.data = &worker;
    uv_timer_init(&worker.loop, &worker.gauge);
    uv_timer_start(&worker.gauge, on_gauge, GAUGE_INTERVAL_MS, GAUGE_INTERVAL_MS);
    intercom_listen(&worker.intercom, on_order, &worker);
    uv_run(&worker.loop, UV_RUN_DEFAULT);
    uv_loop_close(&worker.loop);
    ARRAY_FREE(worker.intercom.inbox);
    free_games(&worker);
    return 0;
}
