#include "server/cli/game_files.h"

#include "box2d/base/hash.h"
#include "box2d/step/solver.h"
#include "server/scene/file.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>
#include <uv.h>

bool names_a_file(const char* name)
{
    size_t length = strlen(name);
    return strchr(name, '/') || (length > 3 && strcmp(name + length - 3, ".so") == 0);
}

bool find_prefix(char* prefix, size_t capacity, rtk_error* error)
{
    if (uv_exepath(prefix, &capacity) != 0)
        return FAIL(error, RTK_ERROR_SYSTEM, "cannot find retick's files, because this program's own path is unknown");
    for (int level = 0; level < 2 && strrchr(prefix, '/'); level++)
        *strrchr(prefix, '/') = '\0';
    return true;
}

bool find_module(const char* name, char* path, size_t capacity, rtk_error* error)
{
    if (names_a_file(name)) {
        (void)snprintf(path, capacity, "%s%s", strchr(name, '/') ? "" : "./", name);
        return true;
    }
    char prefix[PATH_MAX / 2];
    if (!find_prefix(prefix, sizeof prefix, error))
        return false;
    (void)snprintf(path, capacity, "%s/lib/retick/%.255s.so", prefix, name);
    return access(path, F_OK) == 0
        || FAIL(error, RTK_ERROR_ARGUMENT,
            "there is no bundled game \"%s\" at %s: copy lib/ along with bin/, or give a path such as ./mygame.so",
            name, path);
}

bool is_plain_game_name(const char* name)
{
    return name[0] && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")];
}

bool is_bundled_game(const char* name)
{
    char path[PATH_MAX];
    return is_plain_game_name(name) && find_module(name, path, sizeof path, NULL);
}

const char* find_first_scene(const char* game_name, const char* given, char* path, size_t capacity)
{
    static const char* const endings[] = { ".tmx", ".tmj", ".json" };
    char module[PATH_MAX];
    if (given || !find_module(game_name, module, sizeof module, NULL))
        return given;
    char* ending = strrchr(strrchr(module, '/'), '.');
    if (ending)
        *ending = '\0';
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if ((size_t)snprintf(path, capacity, "%s%s", module, endings[i]) < capacity && access(path, F_OK) == 0)
            return path;
    return NULL;
}

static uint64_t hash_file(const char* path)
{
    Text bytes = { 0 };
    uint64_t hash = file_read(path, MAX_FILE_BYTES, &bytes, NULL) ? hash_bytes(bytes.items, bytes.count, 0) : 0;
    ARRAY_FREE(bytes);
    return hash;
}

static bool load_game(GameFiles* files, rtk_error* error)
{
    char path[PATH_MAX];
    if (!find_module(files->game_name, path, sizeof path, error))
        return false;
    /* Every symbol is bound now, so that a missing one cannot fail in the middle of a match. */
    files->module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!files->module)
        return FAIL(error, RTK_ERROR_SYSTEM, "cannot load the game: %s", dlerror());
    const rtk_module* module = dlsym(files->module, "rtk_game_module");
    if (!module)
        return FAIL(error, RTK_ERROR_FORMAT, "%s is not a game module: it lacks RTK_EXPORT_GAME", path);
    if (module->version != RTK_MODULE_VERSION)
        return FAIL(error, RTK_ERROR_VERSION, "%s was built for module version %u, and this is %d: rebuild it", path,
            module->version, RTK_MODULE_VERSION);
    files->module_hash = hash_file(path);
    files->game = module->game;
    files->schema = schema_create(module->game, error);
    return files->schema || FAIL_AT(error, "%s", path);
}

bool game_files_open(GameFiles* files, rtk_error* error)
{
    if (!kernels_from_environment(error) || !load_game(files, error))
        return false;
    char path[PATH_MAX];
    return files->needs_no_scene
        || levels_open(&files->levels, find_first_scene(files->game_name, files->scene_path, path, sizeof path),
            files->levels_path, error);
}

void game_files_close(GameFiles* files)
{
    levels_free(&files->levels);
    schema_destroy(files->schema);
    if (files->module)
        dlclose(files->module);
}
