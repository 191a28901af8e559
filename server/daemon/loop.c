#include "server/daemon/loop.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <uv.h>

typedef struct {
    Server* server;
    Console* console;
    uint64_t busy_us, alarm_us;
    /* libuv's own timers are whole milliseconds, and drift when they repeat. */
    int alarm;
    uv_poll_t socket_watch, alarm_watch;
    uv_signal_t interrupt, terminate;
    uv_timer_t status;
} Daemon;

uint64_t monotonic_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

/* Inputs that have arrived go in before the tick that they are for. */
static void work(Daemon* daemon)
{
    uint64_t start_us = monotonic_us();
    server_receive(daemon->server, start_us);
    uint64_t next_us = server_advance(daemon->server, monotonic_us());
    if (next_us != daemon->alarm_us) {
        /* Setting it also clears an alarm that has gone off. */
        struct itimerspec when = { .it_value = { (time_t)(next_us / 1000000), (long)(next_us % 1000000) * 1000 } };
        timerfd_settime(daemon->alarm, TFD_TIMER_ABSTIME, &when, NULL);
        daemon->alarm_us = next_us;
    }
    daemon->busy_us += monotonic_us() - start_us;
}

static void on_readable(uv_poll_t* watch, int status, int events)
{
    (void)events;
    /* libuv stops watching after an error, which on a UDP socket is only a stray report from the network. */
    if (status < 0)
        uv_poll_start(watch, UV_READABLE, on_readable);
    work(watch->loop->data);
}

static void on_signal(uv_signal_t* signal, int number)
{
    (void)number;
    uv_stop(signal->loop);
}

static void on_status(uv_timer_t* timer)
{
    Daemon* daemon = timer->loop->data;
    console_show_status(daemon->console, daemon->server, monotonic_us(), daemon->busy_us);
}

static void close_handle(uv_handle_t* handle, void* unused)
{
    (void)unused;
    uv_close(handle, NULL);
}

static int watch(uv_loop_t* loop, uv_poll_t* handle, int descriptor)
{
    int status = uv_poll_init(loop, handle, descriptor);
    return status != 0 ? status : uv_poll_start(handle, UV_READABLE, on_readable);
}

static int catch_signal(uv_loop_t* loop, uv_signal_t* handle, int number)
{
    int status = uv_signal_init(loop, handle);
    return status != 0 ? status : uv_signal_start(handle, on_signal, number);
}

static int start_handles(uv_loop_t* loop, Daemon* daemon, const Udp* udp, uint64_t status_ms)
{
    int status = daemon->alarm < 0 ? uv_translate_sys_error(errno) : watch(loop, &daemon->alarm_watch, daemon->alarm);
    status = status != 0 ? status : watch(loop, &daemon->socket_watch, udp->socket);
    status = status != 0 ? status : catch_signal(loop, &daemon->interrupt, SIGINT);
    status = status != 0 ? status : catch_signal(loop, &daemon->terminate, SIGTERM);
    if (status != 0 || status_ms == 0)
        return status;
    uv_timer_init(loop, &daemon->status);
    return uv_timer_start(&daemon->status, on_status, status_ms, status_ms);
}

bool daemon_run(
    Server* server, const Udp* udp, Console* console, uint32_t status_seconds, const char* ready_line, rtk_error* error)
{
    Daemon daemon = { .server = server, .console = console };
    uv_loop_t loop = { .data = &daemon };
    int status = uv_loop_init(&loop);
    if (status != 0)
        return FAIL(error, RTK_ERROR_SYSTEM, "cannot start the event loop: %s", uv_strerror(status));
    /* A log reader that goes away must not take the matches with it. */
    (void)signal(SIGPIPE, SIG_IGN);
    daemon.alarm = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    status = start_handles(&loop, &daemon, udp, (uint64_t)status_seconds * 1000);
    if (status == 0) {
        server_log(&server->config, "%s", ready_line);
        work(&daemon);
        uv_run(&loop, UV_RUN_DEFAULT);
    }
    /* A second signal must not cut the goodbyes short. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    uv_walk(&loop, close_handle, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    if (daemon.alarm >= 0)
        close(daemon.alarm);
    return status == 0 || FAIL(error, RTK_ERROR_SYSTEM, "cannot start the event loop: %s", uv_strerror(status));
}
