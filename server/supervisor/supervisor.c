#include "server/supervisor/supervisor.h"

#include "server/admin/admin.h"
#include "server/archive/retention.h"
#include "server/daemon/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/file.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

enum {
    ROUNDS_INTERVAL_MS = 100,
    ROUNDS_PER_SECOND = 1000 / ROUNDS_INTERVAL_MS,
    PRUNE_EVERY_ROUNDS = 5 * ROUNDS_PER_SECOND
};

/* A daemon that has just been killed may take a moment to let go of its port and folder. */
enum { TAKE_OVER_ATTEMPTS = 50, TAKE_OVER_WAIT_US = 20000 };

AddressText supervisor_address(const Supervisor* supervisor)
{
    AddressText address = udp_format_address(&supervisor->door.address);
    if (supervisor->advertised)
        (void)snprintf(address.text, sizeof address.text, "%s", supervisor->advertised);
    return address;
}

/* A full disk is no reason to end the matches that it has just taken up. */
static void publish(Supervisor* supervisor, const char* name, const char* text)
{
    char line[256];
    rtk_error error;
    if (!write_file_whole(path_in(supervisor->folder.text, "%s", name).text, line,
            (size_t)snprintf(line, sizeof line, "%s\n", text), &error))
        log_line(&supervisor->log, error.message);
}

void supervisor_open(Supervisor* supervisor)
{
    AddressText address = udp_format_address(&supervisor->door.address);
    supervisor->phase = PHASE_SERVING;
    log_format(&supervisor->log, "retickd " RTK_VERSION " is serving %s at %u Hz on %s",
        catalog_names(&supervisor->catalog).text, supervisor->settings->server.tick_rate, address.text);
    log_format(&supervisor->log, "it has %u worker%s, %s, and keeps its files in %s", supervisor->pool.workers.count,
        supervisor->pool.workers.count == 1 ? "" : "s",
        supervisor->door.gate.needs_token ? "needs connect tokens" : "lets anyone in", supervisor->folder.text);
    if (supervisor->admin)
        log_format(&supervisor->log, "its admin API and dashboard are at %s", admin_url(supervisor->admin));
    ledger_take_up_matches(supervisor);
    door_open(supervisor);
    if (supervisor->admin)
        publish(supervisor, ADMIN_FILE, admin_url(supervisor->admin));
    publish(supervisor, ADDRESS_FILE, address.text);
    sd_notify(0, "READY=1");
}

void supervisor_drain(Supervisor* supervisor, const char* why)
{
    if (supervisor->phase == PHASE_STARTING)
        supervisor_stop(supervisor, NULL);
    if (supervisor->phase != PHASE_SERVING)
        return;
    supervisor->phase = PHASE_DRAINING;
    supervisor->drain_ends_us = monotonic_us() + (uint64_t)supervisor->settings->drain_seconds * 1000000;
    log_format(&supervisor->log,
        "%s, so it starts no more matches, and stops when its %u have ended or in %u s; SIGINT stops it at once", why,
        ledger_running_count(&supervisor->ledger), supervisor->settings->drain_seconds);
    sd_notify(0, "STOPPING=1");
    pool_order_all(&supervisor->pool, json_pack("{s:s}", "do", "drain"));
}

void supervisor_stop(Supervisor* supervisor, const rtk_error* failure)
{
    if (supervisor->phase == PHASE_STOPPING)
        return;
    supervisor->failure = failure ? *failure : supervisor->failure;
    supervisor->phase = PHASE_STOPPING;
    sd_notify(0, "STOPPING=1");
    pool_stop(supervisor);
}

static void close_handle(uv_handle_t* handle, void* unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void supervisor_close(Supervisor* supervisor)
{
    /* A second signal must not cut the last steps short. */
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(supervisor->signals); i++)
        sigaddset(&signals, supervisor->signals[i].signum);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    uv_walk(&supervisor->loop, close_handle, NULL);
}

static void log_reload(void* context, json_t* reply)
{
    rtk_error error;
    if (!reply_is_good(reply, &error) && error.code == RTK_ERROR_STATE)
        log_line(context, error.message);
}

static void on_signal(uv_signal_t* signal, int number)
{
    Supervisor* supervisor = signal->loop->data;
    if (number == SIGTERM)
        supervisor_drain(supervisor, "it has had SIGTERM");
    else if (number == SIGINT)
        supervisor_stop(supervisor, NULL);
    for (uint32_t game = 0; number == SIGHUP && game < supervisor->catalog.games.count; game++)
        catalog_reload(supervisor, game, log_reload, &supervisor->log);
}

static void on_rounds(uv_timer_t* timer)
{
    Supervisor* supervisor = timer->loop->data;
    uint64_t now_us = monotonic_us();
    uint32_t round = supervisor->round_count++;
    pool_look_in(supervisor, now_us);
    agones_look_in(supervisor->agones);
    for (uint32_t game = 0;
         supervisor->settings->watches && supervisor->phase == PHASE_SERVING && game < supervisor->catalog.games.count;
         game++)
        if (catalog_was_rebuilt(&supervisor->catalog.games.items[game]))
            catalog_reload(supervisor, game, log_reload, &supervisor->log);
    if (supervisor->phase == PHASE_DRAINING
        && (!ledger_is_needed(&supervisor->ledger, now_us) || now_us >= supervisor->drain_ends_us))
        supervisor_stop(supervisor, NULL);
    if (round % ROUNDS_PER_SECOND != 0 || supervisor->phase == PHASE_STARTING)
        return;
    ledger_sweep(supervisor, now_us);
    door_sweep(supervisor);
    sd_notifyf(0, "WATCHDOG=1\nSTATUS=%u matches, %u clients", ledger_running_count(&supervisor->ledger),
        ledger_client_count(&supervisor->ledger));
    if (round % PRUNE_EVERY_ROUNDS == ROUNDS_PER_SECOND)
        supervisor_prune(supervisor);
    /* Otherwise it would stay as large as the longest list that it ever made. */
    malloc_trim(0);
}

Counts supervisor_counts(const Supervisor* supervisor)
{
    Counts counts = pool_counts(&supervisor->pool);
    counts_add(&counts, &supervisor->door.counts);
    return counts;
}

static void on_status(uv_timer_t* timer)
{
    Supervisor* supervisor = timer->loop->data;
    Counts counts = supervisor_counts(supervisor);
    log_status(&supervisor->log, &counts, ledger_running_count(&supervisor->ledger),
        ledger_client_count(&supervisor->ledger), supervisor->pool.workers.count);
}

/* ---- Starting ---- */

/* The workers hold the lock too, so it is not free until the last of them has stopped writing. */
static bool take_folder(Supervisor* supervisor, rtk_error* error)
{
    const char* given = supervisor->settings->data_folder;
    if (given && strlen(given) >= PATH_MAX / 4)
        return FAIL(error, RTK_ERROR_LIMIT, "--data is longer than %d bytes", PATH_MAX / 4 - 1);
    if (given)
        (void)snprintf(supervisor->folder.text, sizeof supervisor->folder.text, "%s", given);
    else if (!default_data_folder(udp_port_of(&supervisor->door.address), &supervisor->folder, error))
        return false;
    const char *folder = supervisor->folder.text, *inner[] = { "", LIVE_FOLDER, MODULES_FOLDER, RESULTS_FOLDER };
    for (size_t i = 0; i < COUNT_OF(inner); i++)
        if (!make_folders(i == 0 ? folder : path_in(folder, "%s", inner[i]).text, error))
            return FAIL_AT(error, given ? "--data" : "give --data");
    supervisor->lock = open(path_in(folder, LIVE_FOLDER).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int attempt = 0; flock(supervisor->lock, LOCK_EX | LOCK_NB) != 0; attempt++, usleep(TAKE_OVER_WAIT_US))
        if (attempt == TAKE_OVER_ATTEMPTS || errno != EWOULDBLOCK)
            return FAIL(error, RTK_ERROR_SYSTEM,
                errno == EWOULDBLOCK ? "another daemon is using %s; give each its own --data" : "cannot lock %s",
                folder);
    unlink(path_in(folder, ADDRESS_FILE).text);
    unlink(path_in(folder, ADMIN_FILE).text);
    return true;
}

static bool take_port(Supervisor* supervisor, rtk_error* error)
{
    for (int attempt = 0; !door_bind(supervisor, error); attempt++, usleep(TAKE_OVER_WAIT_US))
        if (attempt == TAKE_OVER_ATTEMPTS || errno != EADDRINUSE)
            return false;
    return true;
}

static void start_timers_and_signals(Supervisor* supervisor)
{
    static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
    uint64_t status_ms = (uint64_t)supervisor->settings->status_seconds * 1000;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_init(&supervisor->loop, &supervisor->signals[i]);
        uv_signal_start(&supervisor->signals[i], on_signal, numbers[i]);
    }
    uv_timer_init(&supervisor->loop, &supervisor->rounds);
    uv_timer_start(&supervisor->rounds, on_rounds, ROUNDS_INTERVAL_MS, ROUNDS_INTERVAL_MS);
    uv_timer_init(&supervisor->loop, &supervisor->status);
    if (status_ms > 0)
        uv_timer_start(&supervisor->status, on_status, status_ms, status_ms);
}

static bool serve(Supervisor* supervisor, rtk_error* error)
{
    if (!take_port(supervisor, error) || !take_folder(supervisor, error) || !catalog_open(supervisor, error))
        return false;
    supervisor->admin = supervisor->settings->has_admin ? admin_open(supervisor, error) : NULL;
    if (supervisor->settings->has_admin && !supervisor->admin)
        return false;
    start_timers_and_signals(supervisor);
    supervisor->agones = agones_open(supervisor);
    pool_start(supervisor);
    uv_run(&supervisor->loop, UV_RUN_DEFAULT);
    agones_close(supervisor->agones, supervisor->failure.code == RTK_OK);
    unlink(path_in(supervisor->folder.text, ADDRESS_FILE).text);
    unlink(path_in(supervisor->folder.text, ADMIN_FILE).text);
    if (supervisor->failure.code != RTK_OK)
        return FAIL(error, supervisor->failure.code, "%s", supervisor->failure.message);
    Counts counts = supervisor_counts(supervisor);
    log_finish(&supervisor->log, &counts.server);
    return true;
}

bool supervisor_run(const DaemonSettings* settings, rtk_error* error)
{
    /* Each of libuv's threads would keep a heap of its own, which malloc_trim does not shorten. */
    mallopt(M_ARENA_MAX, 1);
    Supervisor* supervisor = NEW(Supervisor);
    supervisor->settings = settings;
    supervisor->advertised = settings->advertised;
    supervisor->started_us = monotonic_us();
    log_init(&supervisor->log, settings->logs_json);
    int status = uv_loop_init(&supervisor->loop);
    supervisor->loop.data = supervisor;
    bool is_good =
        (status == 0 || FAIL(error, RTK_ERROR_SYSTEM, "cannot start the event loop: %s", uv_strerror(status)))
        && (settings->only_checks ? admin_check(settings, error) && catalog_check(supervisor, error)
                                  : serve(supervisor, error));
    admin_close(supervisor->admin);
    if (status == 0)
        uv_loop_close(&supervisor->loop);
    ledger_free(&supervisor->ledger);
    pool_free(&supervisor->pool);
    door_free(&supervisor->door);
    catalog_free(&supervisor->catalog);
    memory_free(supervisor);
    return is_good;
}
