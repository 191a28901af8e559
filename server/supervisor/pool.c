#include "proto/record/blocks.h"
#include "server/daemon/clock.h"
#include "server/daemon/match_settings.h"
#include "server/supervisor/supervisor.h"
#include "server/worker/worker.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* To read large scenes takes seconds. So can building one or replaying a recording, but other matches then wait. */
    SET_UP_LIMIT_US = 120000000,
    SLOW_WORK_LIMIT_US = 10000000,
    /* Twice running, in case it was the whole machine that stood still. Then it has a second for its last words. */
    ROUNDS_TO_ABORT = 2,
    ROUNDS_TO_KILL = 12,
    FIRST_RETRY_US = 100000,
    MAX_RETRY_DOUBLINGS = 6,
};

static void start_worker(WorkerProcess* worker);

void pool_ask(WorkerProcess* worker, json_t* order, Answer* answer, void* context)
{
    if (worker->is_running && answer) {
        ARRAY_PUSH(worker->questions) = (Question) { ++worker->last_question, answer, context };
        json_object_set_new(order, "ask", json_integer(worker->last_question));
    }
    if (worker->is_running) {
        intercom_send(&worker->intercom, order);
        return;
    }
    json_decref(order);
    if (answer)
        answer(context, NULL);
}

void pool_order_all(Pool* pool, json_t* order)
{
    FOR_EACH (worker, pool->workers)
        pool_ask(worker, json_incref(order), NULL, NULL);
    json_decref(order);
}

/* A worker answers in the order in which it was asked. */
static void answer_oldest(WorkerProcess* worker, json_t* reply)
{
    Question question = worker->questions.items[0];
    memmove(worker->questions.items, worker->questions.items + 1, --worker->questions.count * sizeof question);
    question.answer(question.context, reply);
}

Counts pool_counts(const Pool* pool)
{
    Counts total = pool->past_counts;
    FOR_EACH (worker, pool->workers)
        counts_add(&total, &worker->counts);
    return total;
}

/* ---- A worker's end ---- */

static bool is_a_fault(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE || signal == SIGABRT
        || signal == SIGTRAP;
}

/* They are a dying process's, so only as many as are framed soundly are kept. */
static Bytes read_last_words(const WorkerProcess* worker)
{
    struct stat status;
    Bytes drafts = { 0 };
    size_t size =
        fstat(worker->beacon_file, &status) == 0 ? (size_t)CLAMP(status.st_size - LAST_WORDS_OFFSET, 0, 1 << 30) : 0;
    ssize_t got = pread(worker->beacon_file, bytes_append(&drafts, NULL, size), size, LAST_WORDS_OFFSET);
    drafts.count = drafts_sound_size(drafts.items, (uint32_t)MAX(got, 0));
    return drafts;
}

static void hold_inquest(WorkerProcess* worker)
{
    Supervisor* supervisor = worker->supervisor;
    char how[96], match[sizeof worker->beacon->match] = "";
    memcpy(match, worker->beacon->match, sizeof match - 1);
    bool is_games_fault = worker->beacon->activity != ACTIVITY_NONE && match[0]
        && (worker->was_put_down || worker->exit_signal == 0 || is_a_fault(worker->exit_signal));
    if (worker->was_put_down)
        (void)snprintf(how, sizeof how, "hung");
    else if (worker->exit_signal)
        (void)snprintf(how, sizeof how, "%s (%s)", is_a_fault(worker->exit_signal) ? "crashed" : "was stopped",
            strsignal(worker->exit_signal));
    else
        (void)snprintf(how, sizeof how, "exited with status %d", (int)worker->exit_status);
    log_format(&supervisor->log, "worker %u %s", worker->number, how);
    if (!is_games_fault)
        return;
    Bytes last_words = read_last_words(worker);
    ledger_blame(supervisor, match, worker->beacon->game_hash, how, &last_words);
    ARRAY_FREE(last_words);
}

static void close_if_all_gone(Supervisor* supervisor)
{
    FOR_EACH (worker, supervisor->pool.workers)
        if (worker->open_handles > 0)
            return;
    supervisor_close(supervisor);
}

static void on_closed(uv_handle_t* handle)
{
    WorkerProcess* worker = handle->type == UV_PROCESS ? handle->data : ((Intercom*)handle->data)->context;
    if (--worker->open_handles > 0)
        return;
    if (worker->supervisor->phase == PHASE_STOPPING)
        close_if_all_gone(worker->supervisor);
    else if (worker->failed_starts == 0)
        start_worker(worker);
    else
        worker->restart_us = monotonic_us()
            + ((uint64_t)FIRST_RETRY_US << MIN(worker->failed_starts - 1, (uint32_t)MAX_RETRY_DOUBLINGS));
}

static void release(WorkerProcess* worker)
{
    worker->is_running = worker->is_ready = false;
    while (worker->questions.count > 0)
        answer_oldest(worker, NULL);
    counts_add(&worker->supervisor->pool.past_counts, &worker->counts);
    worker->counts = (Counts) { 0 };
    worker->load = 0;
    uv_close((uv_handle_t*)&worker->process, on_closed);
    uv_close((uv_handle_t*)&worker->intercom.pipe, on_closed);
}

/* All that it said is heard before its matches are given to the next. */
static void bury_if_gone(WorkerProcess* worker)
{
    Supervisor* supervisor = worker->supervisor;
    if (!worker->has_exited || !worker->is_silent)
        return;
    if (supervisor->phase != PHASE_STOPPING || worker->exit_signal || worker->exit_status)
        hold_inquest(worker);
    bool has_failed_to_start = !worker->is_ready && worker->exit_signal != SIGKILL;
    worker->failed_starts = has_failed_to_start ? worker->failed_starts + 1 : 0;
    supervisor->pool.restarts += supervisor->phase != PHASE_STOPPING;
    release(worker);
    if (has_failed_to_start && supervisor->phase == PHASE_STARTING)
        supervisor_stop(supervisor, &(rtk_error) { RTK_ERROR_SYSTEM, "a worker could not start" });
}

static void on_exit_of(uv_process_t* process, int64_t status, int signal)
{
    WorkerProcess* worker = process->data;
    worker->has_exited = true;
    worker->exit_status = status;
    worker->exit_signal = signal;
    /* A process that the game started may still hold the other end. */
    uv_os_fd_t descriptor = -1;
    uv_fileno((uv_handle_t*)&worker->intercom.pipe, &descriptor);
    shutdown(descriptor, SHUT_RD);
    bury_if_gone(worker);
}

/* ---- A worker's life ---- */

static void on_news(WorkerProcess* worker, const char* what, json_t* news)
{
    Supervisor* supervisor = worker->supervisor;
    if (strcmp(what, "log") == 0) {
        log_line(&supervisor->log, json_text_at(news, "line"));
    } else if (strcmp(what, "counts") == 0) {
        bytes_from_json(json_object_get(news, "counts"), &worker->counts, sizeof worker->counts);
        worker->load = json_number_value(json_object_get(news, "load"));
        worker->is_full = json_is_true(json_object_get(news, "is_full"));
        ledger_note_figures(supervisor, json_object_get(news, "matches"));
    } else if (strcmp(what, "spent") == 0) {
        door_note_spent(supervisor, json_text_at(news, "nonce"), json_whole_at(news, "expires"));
    } else if (strcmp(what, "started") == 0) {
        ledger_note_start(supervisor, worker, news);
    } else if (strcmp(what, "ended") == 0) {
        ledger_note_end(supervisor, json_object_get(news, "about"), (rtk_error_code)json_whole_at(news, "code"));
    }
}

static void on_message(void* context, json_t* message)
{
    WorkerProcess* worker = context;
    if (!message) {
        worker->is_silent = true;
        bury_if_gone(worker);
    } else if (worker->questions.count > 0 && json_whole_at(message, "reply_to") == worker->questions.items[0].number) {
        answer_oldest(worker, json_object_get(message, "reply"));
    } else {
        on_news(worker, json_text_at(message, "tell"), message);
    }
}

static void on_set_up(void* context, json_t* reply)
{
    WorkerProcess* worker = context;
    Supervisor* supervisor = worker->supervisor;
    rtk_error error;
    worker->is_ready = reply_is_good(reply, &error);
    if (reply && !worker->is_ready) {
        log_format(&supervisor->log, "worker %u cannot start: %s", worker->number, error.message);
        pool_ask(worker, json_pack("{s:s}", "do", "stop"), NULL, NULL);
    }
    FOR_EACH (other, supervisor->pool.workers)
        if (!other->is_ready)
            return;
    if (supervisor->phase == PHASE_STARTING)
        supervisor_open(supervisor);
}

static void send_set_up(WorkerProcess* worker)
{
    Supervisor* supervisor = worker->supervisor;
    const DaemonSettings* settings = supervisor->settings;
    pool_ask(worker,
        json_pack("{s:s, s:i, s:o, s:o, s:o, s:o, s:b, s:i, s:i}", "do", "set_up", "route", (int)worker->number + 1,
            "data", json_string_nocheck(supervisor->folder.text), "keys",
            json_of_bytes(&settings->keys, sizeof settings->keys), "settings", json_of_settings(&settings->server),
            "games", catalog_for_worker(&supervisor->catalog), "records", !settings->is_unrecorded, "max_load_percent",
            (int)settings->max_load_percent, "max_connections", (int)settings->server.max_connections),
        on_set_up, worker);
    ledger_resume_matches(supervisor, worker);
    if (supervisor->phase == PHASE_DRAINING)
        pool_ask(worker, json_pack("{s:s}", "do", "drain"), NULL, NULL);
}

static bool reset_beacon(WorkerProcess* worker)
{
    if (!worker->beacon) {
        worker->beacon_file = memfd_create("retick-beacon", MFD_CLOEXEC);
        void* mapped = mmap(NULL, sizeof(Beacon), PROT_READ | PROT_WRITE, MAP_SHARED, worker->beacon_file, 0);
        worker->beacon = mapped == MAP_FAILED ? NULL : mapped;
    }
    if (!worker->beacon || ftruncate(worker->beacon_file, 0) != 0
        || ftruncate(worker->beacon_file, LAST_WORDS_OFFSET) != 0)
        return false;
    worker->beacon->since_us = monotonic_us();
    return true;
}

/* The program's own file may have been replaced, and a worker must be the same build as its supervisor. */
static void start_worker(WorkerProcess* worker)
{
    Supervisor* supervisor = worker->supervisor;
    if (!reset_beacon(worker)) {
        rtk_error error;
        error_set(&error, RTK_ERROR_SYSTEM, "cannot share memory with a worker: %s", strerror(errno));
        supervisor_stop(supervisor, &error);
        return;
    }
    uv_pipe_init(&supervisor->loop, &worker->intercom.pipe, 0);
    uv_stdio_container_t descriptors[DESCRIPTOR_COUNT] = { [STDOUT_FILENO] = { UV_INHERIT_FD,
                                                               .data.fd = STDOUT_FILENO },
        [STDERR_FILENO] = { UV_INHERIT_FD, .data.fd = STDERR_FILENO },
        [INTERCOM_DESCRIPTOR] = { UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE,
            .data.stream = (uv_stream_t*)&worker->intercom.pipe },
        [SOCKET_DESCRIPTOR] = { UV_INHERIT_FD, .data.fd = supervisor->door.sockets.items[1 + worker->number].socket },
        [BEACON_DESCRIPTOR] = { UV_INHERIT_FD, .data.fd = worker->beacon_file },
        [LOCK_DESCRIPTOR] = { UV_INHERIT_FD, .data.fd = supervisor->lock } };
    uv_process_options_t options = { on_exit_of, "/proc/self/exe", (char*[]) { "retickd", WORKER_ARGUMENT, NULL },
        .flags = UV_PROCESS_DETACHED, .stdio_count = DESCRIPTOR_COUNT, .stdio = descriptors };
    int status = uv_spawn(&supervisor->loop, &worker->process, &options);
    worker->process.data = worker;
    worker->open_handles = 2;
    worker->has_exited = worker->is_silent = worker->was_put_down = false;
    worker->overdue_rounds = 0;
    worker->restart_us = 0;
    worker->is_running = true;
    intercom_listen(&worker->intercom, on_message, worker);
    if (status == 0) {
        send_set_up(worker);
        return;
    }
    log_format(&supervisor->log, "worker %u cannot be started: %s", worker->number, uv_strerror(status));
    worker->failed_starts++;
    release(worker);
}

void pool_start(Supervisor* supervisor)
{
    ARRAY_RESIZE(supervisor->pool.workers, supervisor->settings->workers);
    for (uint32_t number = 0; number < supervisor->pool.workers.count; number++)
        supervisor->pool.workers.items[number] = (WorkerProcess) { supervisor, .number = number };
    FOR_EACH (worker, supervisor->pool.workers)
        if (supervisor->phase != PHASE_STOPPING)
            start_worker(worker);
}

void pool_stop(Supervisor* supervisor)
{
    pool_order_all(&supervisor->pool, json_pack("{s:s}", "do", "stop"));
    close_if_all_gone(supervisor);
}

static uint64_t limit_for(const WorkerProcess* worker)
{
    uint64_t hang_us = (uint64_t)worker->supervisor->settings->hang_ms * 1000;
    Activity activity = worker->beacon->activity;
    return MAX(hang_us,
        !worker->is_ready                                                ? SET_UP_LIMIT_US
            : activity == ACTIVITY_STARTING || activity == ACTIVITY_NONE ? SLOW_WORK_LIMIT_US
                                                                         : 0U);
}

void pool_look_in(Supervisor* supervisor, uint64_t now_us)
{
    FOR_EACH (worker, supervisor->pool.workers) {
        if (worker->restart_us && now_us >= worker->restart_us && supervisor->phase != PHASE_STOPPING)
            start_worker(worker);
        if (!worker->is_running || !worker->beacon || worker->has_exited || supervisor->settings->hang_ms == 0)
            continue;
        bool is_overdue = worker->was_put_down || now_us > worker->beacon->since_us + limit_for(worker);
        worker->overdue_rounds = is_overdue ? worker->overdue_rounds + 1 : 0;
        worker->was_put_down = worker->overdue_rounds >= ROUNDS_TO_ABORT;
        if (worker->overdue_rounds == ROUNDS_TO_ABORT || worker->overdue_rounds == ROUNDS_TO_KILL)
            uv_process_kill(&worker->process, worker->overdue_rounds == ROUNDS_TO_ABORT ? SIGABRT : SIGKILL);
    }
}

void pool_free(Pool* pool)
{
    FOR_EACH (worker, pool->workers)
        ARRAY_FREE(worker->questions);
    ARRAY_FREE(pool->workers);
}
