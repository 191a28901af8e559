#include "box2d/base/hash.h"
#include "server/cli/game_files.h"
#include "server/daemon/clock.h"
#include "server/scene/file.h"
#include "server/supervisor/supervisor.h"
#include "server/worker/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_PROBE_LIMIT_MS = 120000, PROBE_LIMIT_MS = 5000, PROBATION_US = 30000000, MAX_MODULE_BYTES = 1 << 30 };

/* ---- Probes ---- */

static bool read_answer(int descriptor, int limit_ms, Bytes* answer)
{
    char buffer[1024];
    for (ssize_t size = 1; size != 0 && answer->count < sizeof buffer * 64;) {
        int ready = poll(&(struct pollfd) { descriptor, POLLIN, 0 }, 1, limit_ms);
        size = ready > 0 ? read(descriptor, buffer, sizeof buffer) : -1;
        if (ready == 0 || (size < 0 && errno != EINTR))
            return false;
        bytes_append(answer, buffer, (size_t)MAX(size, 0));
    }
    return true;
}

/* Takes the request. It blocks, and touches nothing of the supervisor's. */
static json_t* run_probe(json_t* request, int limit_ms, rtk_error* error)
{
    char* text = json_dumps(request, JSON_COMPACT);
    int ends[2] = { -1, -1 }, status = 0;
    pid_t child = 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    bool has_started = text && pipe2(ends, O_CLOEXEC) == 0
        && posix_spawn_file_actions_adddup2(&actions, ends[1], INTERCOM_DESCRIPTOR) == 0
        && posix_spawn(
               &child, "/proc/self/exe", &actions, NULL, (char*[]) { "retickd", PROBE_ARGUMENT, text, NULL }, environ)
            == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    Bytes bytes = { 0 };
    bool is_in_time = has_started && read_answer(ends[0], limit_ms, &bytes);
    if (has_started && !is_in_time)
        kill(child, SIGKILL);
    while (has_started && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    close(ends[0]);
    json_t* answer = is_in_time && bytes.count > 0 ? json_loadb((const char*)bytes.items, bytes.count, 0, NULL) : NULL;
    if (!has_started)
        error_set(error, RTK_ERROR_SYSTEM, "cannot start a process to try it in; its paths must be UTF-8");
    else if (!answer)
        error_set(error, RTK_ERROR_FORMAT, "it %s when it was tried%s%s",
            !is_in_time               ? "hung"
                : WIFSIGNALED(status) ? "crashed"
                                      : "exited",
            is_in_time && WIFSIGNALED(status) ? ": " : "",
            is_in_time && WIFSIGNALED(status) ? sigdescr_np(WTERMSIG(status)) : "");
    ARRAY_FREE(bytes);
    free(text);
    json_decref(request);
    return answer;
}

static FilePath copy_path(const char* folder, const char* hash)
{
    return path_in(folder, MODULES_FOLDER "/%s.so", hash);
}

/* It is the copy that is tried and loaded, since the file may be rewritten at any moment. */
static bool copy_module(const char* source, const char* folder, Build* build, bool* is_new, rtk_error* error)
{
    Text bytes = { 0 };
    bool is_read =
        file_read(source, MAX_MODULE_BYTES, &bytes, error) || FAIL_AT(error, "cannot load the game: %s", source);
    (void)snprintf(
        build->hash, sizeof build->hash, "%016llx", (unsigned long long)hash_bytes(bytes.items, bytes.count, 0));
    *is_new = is_read && folder && access(copy_path(folder, build->hash).text, F_OK) != 0;
    bool is_copied =
        *is_new ? write_file_whole(copy_path(folder, build->hash).text, bytes.items, bytes.count, error) : is_read;
    ARRAY_FREE(bytes);
    return is_copied;
}

static json_t* json_of_path(const char* path)
{
    return path ? json_string_nocheck(path) : NULL;
}

/* The probe and the workers load a copy of the module, which has no scene beside it. */
static json_t* json_of_scene(const GameSettings* game)
{
    FilePath path;
    return json_of_path(find_first_scene(game->module, game->scene, path.text, sizeof path.text));
}

/* With no folder, it tries the file itself. With a `running` build, scenes are left alone. */
static bool try_build(
    const GameSettings* game, const char* folder, const Build* running, Build* build, rtk_error* error)
{
    FilePath source;
    bool is_new = false;
    if (!find_module(game->module, source.text, sizeof source.text, error)
        || !copy_module(source.text, folder, build, &is_new, error))
        return false;
    if (running && strcmp(running->hash, build->hash) == 0)
        return *build = *running, true;
    FilePath tried = folder ? copy_path(folder, build->hash) : source;
    json_t* answer =
        run_probe(json_pack("{s:o, s:o*, s:o*, s:o*}", "module", json_of_path(tried.text), "scene",
                      running ? NULL : json_of_scene(game), "levels", json_of_path(running ? NULL : game->levels),
                      "previous", json_of_path(running ? copy_path(folder, running->hash).text : NULL)),
            running ? PROBE_LIMIT_MS : FIRST_PROBE_LIMIT_MS, error);
    bool is_sound = answer && reply_is_good(answer, error);
    (void)snprintf(build->game, sizeof build->game, "%s", json_text_at(answer, "game"));
    (void)snprintf(build->build, sizeof build->build, "%s", json_text_at(answer, "build"));
    text_make_printable(build->build);
    build->version = (uint32_t)json_whole_at(answer, "version");
    json_decref(answer);
    if (is_new && !is_sound)
        unlink(tried.text);
    return is_sound || FAIL_AT(error, "%s", game->module);
}

static bool check_is_distinct(const Catalog* catalog, const CatalogGame* game, const Build* build, rtk_error* error)
{
    FOR_EACH (other, catalog->games)
        if (other != game && strcmp(other->current.game, build->game) == 0 && other->current.version == build->version)
            return FAIL(error, RTK_ERROR_ARGUMENT, "%s and %s are both version %u of \"%s\"", other->settings->module,
                game->settings->module, build->version, build->game);
    return true;
}

/* 0 if it is not there. */
static uint64_t stamp_of(const GameSettings* game)
{
    FilePath path;
    struct stat it;
    if (!find_module(game->module, path.text, sizeof path.text, NULL) || stat(path.text, &it) != 0 || it.st_size == 0)
        return 0;
    const int64_t marks[] = { (int64_t)it.st_ino, it.st_size, it.st_ctim.tv_sec, it.st_ctim.tv_nsec };
    return hash_bytes(marks, sizeof marks, 0);
}

bool catalog_was_rebuilt(CatalogGame* game)
{
    uint64_t last = game->stamp;
    game->stamp = stamp_of(game->settings);
    return game->stamp != 0 && game->stamp == last && game->stamp != game->tried_stamp && !game->is_reloading;
}

static bool add_games(Supervisor* supervisor, const char* folder, rtk_error* error)
{
    FOR_EACH (settings, supervisor->settings->games) {
        CatalogGame game = { .settings = settings, .tried_stamp = stamp_of(settings) };
        if (!try_build(settings, folder, NULL, &game.current, error)
            || !check_is_distinct(&supervisor->catalog, &game, &game.current, error))
            return false;
        ARRAY_PUSH(supervisor->catalog.games) = game;
    }
    return true;
}

bool catalog_open(Supervisor* supervisor, rtk_error* error)
{
    return add_games(supervisor, supervisor->folder.text, error);
}

bool catalog_check(Supervisor* supervisor, rtk_error* error)
{
    return add_games(supervisor, NULL, error)
        && printf("ok: it would serve %s\n", catalog_names(&supervisor->catalog).text) > 0;
}

void catalog_free(Catalog* catalog)
{
    ARRAY_FREE(catalog->games);
}

GameNames catalog_names(const Catalog* catalog)
{
    GameNames names = { "" };
    size_t used = 0;
    for (uint32_t i = 0; i < catalog->games.count && used < sizeof names.text; i++) {
        const Build* build = &catalog->games.items[i].current;
        used += (size_t)snprintf(names.text + used, sizeof names.text - used,
            catalog->games.count > 1 ? "%s%s %u" : "%s%s", i ? ", " : "", build->game, build->version);
    }
    return names;
}

json_t* catalog_for_worker(const Catalog* catalog)
{
    json_t* games = json_array();
    FOR_EACH (game, catalog->games)
        json_array_append_new(games,
            json_pack("{s:s, s:o*, s:o*}", "hash", game->current.hash, "scene", json_of_scene(game->settings), "levels",
                json_of_path(game->settings->levels)));
    return games;
}

json_t* json_of_build(const Build* build)
{
    return json_pack("{s:s, s:I, s:s, s:s}", "game", build->game, "version", (json_int_t)build->version, "build",
        build->build, "hash", build->hash);
}

/* ---- Reloading ---- */

typedef struct {
    uv_work_t work;
    Supervisor* supervisor;
    uint32_t game, unanswered;
    Build running, build;
    rtk_error error;
    json_t* outcome;
    Answer* answer;
    void* context;
} Reload;

static json_t* reload_order(const Supervisor* supervisor, uint32_t game)
{
    return json_pack("{s:s, s:i, s:s}", "do", "reload", "game", (int)game, "hash",
        supervisor->catalog.games.items[game].current.hash);
}

static void on_worker_reloaded(void* context, json_t* reply)
{
    Reload* it = context;
    json_t* reloaded = json_object_get(it->outcome, "reloaded");
    json_integer_set(reloaded, json_integer_value(reloaded) + json_whole_at(reply, "reloaded"));
    json_array_extend(json_object_get(it->outcome, "kept"), json_object_get(reply, "kept"));
    if (--it->unanswered > 0)
        return;
    if (json_is_true(json_object_get(it->outcome, "has_changed")))
        log_format(&it->supervisor->log, "reloaded \"%s\" as version %u, with the hash %s, in %lld matches",
            it->build.game, it->build.version, it->build.hash, json_integer_value(reloaded));
    it->supervisor->catalog.games.items[it->game].is_reloading = false;
    it->answer(it->context, it->outcome);
    json_decref(it->outcome);
    memory_free(it);
}

static void try_on_a_thread(uv_work_t* work)
{
    Reload* it = work->data;
    try_build(it->supervisor->catalog.games.items[it->game].settings, it->supervisor->folder.text, &it->running,
        &it->build, &it->error);
}

static void on_tried(uv_work_t* work, int status)
{
    (void)status;
    Reload* it = work->data;
    Supervisor* supervisor = it->supervisor;
    CatalogGame* game = &supervisor->catalog.games.items[it->game];
    it->unanswered = 1;
    if (it->error.code != RTK_OK || !check_is_distinct(&supervisor->catalog, game, &it->build, &it->error)) {
        log_format(&supervisor->log, "\"%s\" was not reloaded, and goes on as it was: %s", game->current.game,
            it->error.message);
        it->error.code = RTK_ERROR_ARGUMENT;
        it->outcome = json_of_error(&it->error);
    } else {
        bool has_changed = strcmp(game->current.hash, it->build.hash) != 0;
        if (has_changed) {
            game->previous = game->current;
            game->current = it->build;
            game->reloaded_us = monotonic_us();
        }
        it->outcome = json_of_build(&it->build);
        json_object_update_new(
            it->outcome, json_pack("{s:b, s:i, s:[]}", "has_changed", has_changed, "reloaded", 0, "kept"));
        it->unanswered += supervisor->pool.workers.count;
        FOR_EACH (worker, supervisor->pool.workers)
            pool_ask(worker, reload_order(supervisor, it->game), on_worker_reloaded, it);
    }
    on_worker_reloaded(it, NULL);
}

void catalog_reload(Supervisor* supervisor, uint32_t game, Answer* answer, void* context)
{
    CatalogGame* it = &supervisor->catalog.games.items[game];
    if (it->is_reloading) {
        json_t* refusal = json_of_error(&(rtk_error) { RTK_ERROR_STATE, "that game is being reloaded already" });
        answer(context, refusal);
        json_decref(refusal);
        return;
    }
    Reload* reload = NEW(Reload);
    *reload = (Reload) { .work.data = reload,
        .supervisor = supervisor,
        .game = game,
        .running = it->current,
        .answer = answer,
        .context = context };
    it->is_reloading = true;
    it->tried_stamp = stamp_of(it->settings);
    uv_queue_work(&supervisor->loop, &reload->work, try_on_a_thread, on_tried);
}

bool catalog_take_back_new_build(Supervisor* supervisor, uint32_t game, uint64_t game_hash)
{
    CatalogGame* it = &supervisor->catalog.games.items[game];
    if (game_hash == 0 || monotonic_us() - it->reloaded_us > PROBATION_US)
        return false;
    if (!it->previous.hash[0] || game_hash != strtoull(it->current.hash, NULL, 16))
        return game_hash == it->taken_back_hash;
    log_format(&supervisor->log, "\"%s\" failed just after it was reloaded, and goes back to the build %s",
        it->current.game, it->previous.hash);
    it->taken_back_hash = game_hash;
    it->current = it->previous;
    it->previous.hash[0] = '\0';
    pool_order_all(&supervisor->pool, reload_order(supervisor, game));
    return true;
}
