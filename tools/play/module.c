#include "tools/play/module.h"

#include "box2d/base/hash.h"
#include "server/scene/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SETTLE_US = 300000, MAX_MODULE_BYTES = 1 << 30 };

static bool copy_file(Module* module, const char* path, rtk_error* error)
{
    Text bytes = { 0 };
    module->copy = memfd_create("retick game", MFD_CLOEXEC);
    /* With the process's number and not "self", a debugger can open it too. */
    (void)snprintf(module->copy_path, sizeof module->copy_path, "/proc/%d/fd/%d", getpid(), module->copy);
    bool is_copied =
        (file_read(path, MAX_MODULE_BYTES, &bytes, error) || FAIL_AT(error, "cannot load the game: %s", path))
        && (write(module->copy, bytes.items, bytes.count) == (ssize_t)bytes.count
            || FAIL(error, RTK_ERROR_SYSTEM, "cannot copy %s into memory: %s", path, strerror(errno)));
    ARRAY_FREE(bytes);
    return is_copied;
}

static void blame_original(rtk_error* error, const char* copy_path, const char* path)
{
    rtk_error told = *error;
    const char* place = strstr(told.message, copy_path);
    if (place)
        error_set(
            error, told.code, "%.*s%s%s", (int)(place - told.message), told.message, path, place + strlen(copy_path));
}

Module* module_load(const char* path, rtk_error* error)
{
    Module* module = NEW(Module);
    module->files = (GameFiles) { module->copy_path, .needs_no_scene = true };
    if (copy_file(module, path, error) && game_files_open(&module->files, error))
        return module;
    blame_original(error, module->copy_path, path);
    module_unload(module);
    return NULL;
}

void module_unload(Module* module)
{
    if (!module)
        return;
    game_files_close(&module->files);
    /* One written in C++ may refuse to go. It then keeps its path, or the next build would be mistaken for it. */
    if (!dlopen(module->copy_path, RTLD_LAZY | RTLD_NOLOAD))
        close(module->copy);
    memory_free(module);
}

/* 0 while there is no file, as in the middle of a build. */
static uint64_t stamp_of(const char* path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return 0;
    const int64_t facts[] = { (int64_t)file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec };
    return hash_bytes(facts, sizeof facts, 0);
}

bool watch_open(Watch* watch, const char* name, rtk_error* error)
{
    if (!find_module(name, watch->path, sizeof watch->path, error))
        return false;
    watch->taken = watch->latest = stamp_of(watch->path);
    return true;
}

bool watch_has_news(Watch* watch, uint64_t now_us)
{
    uint64_t stamp = stamp_of(watch->path);
    if (stamp != watch->latest)
        watch->changed_us = now_us;
    watch->latest = stamp;
    if (stamp == 0 || stamp == watch->taken || now_us < watch->changed_us + SETTLE_US)
        return false;
    watch->taken = stamp;
    return true;
}
