#include "server/match/levels.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { LEAST_HISTORY_TICKS = 64 };

static const NamedScene* find_named(const Levels* levels, const char* name)
{
    FOR_EACH (level, levels->named)
        if (strcmp(level->name, name) == 0)
            return level;
    return NULL;
}

/* Editors and file managers leave hidden files beside those that people save. */
static int is_level_file(const struct dirent* entry)
{
    const char* ending = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && ending && (strcasecmp(ending, ".json") == 0 || strcasecmp(ending, ".tmx") == 0);
}

static bool add_file(Levels* levels, const char* folder, const char* file, rtk_error* error)
{
    NamedScene level = { .scene = NULL };
    size_t length = (size_t)(strrchr(file, '.') - file);
    if (length > RTK_MAX_NAME_BYTES)
        return FAIL(
            error, RTK_ERROR_LIMIT, "%s/%s: a level's name has at most %d bytes", folder, file, RTK_MAX_NAME_BYTES);
    memcpy(level.name, file, length);
    if (find_named(levels, level.name))
        return FAIL(error, RTK_ERROR_ARGUMENT, "%s has two levels named \"%s\"", folder, level.name);
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, file);
    level.scene = scene_open(path, error);
    if (level.scene)
        ARRAY_PUSH(levels->named) = level;
    return level.scene != NULL;
}

static bool add_folder(Levels* levels, const char* folder, rtk_error* error)
{
    struct dirent** files = NULL;
    int count = scandir(folder, &files, is_level_file, alphasort);
    if (count < 0)
        return FAIL(error, RTK_ERROR_SYSTEM, "cannot read the folder %s: %s", folder, strerror(errno));
    bool is_good = count > 0 || FAIL(error, RTK_ERROR_ARGUMENT, "%s has no .json scene and no .tmx map", folder);
    for (int i = 0; i < count; i++) {
        is_good = is_good && add_file(levels, folder, files[i]->d_name, error);
        free(files[i]);
    }
    free(files);
    return is_good;
}

bool levels_open(Levels* levels, const char* first, const char* folder, rtk_error* error)
{
    levels->first = first ? scene_open(first, error) : NULL;
    return (levels->first || !first) && (!folder || add_folder(levels, folder, error));
}

bool levels_add_text(Levels* levels, const char* name, const char* text, rtk_error* error)
{
    if (!name[0] || strlen(name) > RTK_MAX_NAME_BYTES)
        return FAIL(error, RTK_ERROR_LIMIT, "a level's name has 1 to %d bytes", RTK_MAX_NAME_BYTES);
    if (find_named(levels, name))
        return FAIL(error, RTK_ERROR_ARGUMENT, "there are two levels named \"%s\"", name);
    NamedScene level = { .scene = scene_from_text(name, text, error) };
    memcpy(level.name, name, strlen(name) + 1);
    if (level.scene)
        ARRAY_PUSH(levels->named) = level;
    return level.scene != NULL;
}

void levels_free(Levels* levels)
{
    scene_close(levels->first);
    FOR_EACH (level, levels->named)
        scene_close(level->scene);
    ARRAY_FREE(levels->named);
}

static const Scene* scene_of(const Levels* levels, const char* name)
{
    const NamedScene* named = find_named(levels, name);
    return named ? named->scene : levels->first;
}

rtk_match* levels_create_match(
    const Levels* levels, const char* name, const Rules* rules, uint32_t tick_rate, rtk_error* error)
{
    rtk_world_desc desc = rules_world_desc(
        rules, scene_world_desc(scene_of(levels, name)), tick_rate, MAX(tick_rate, (uint32_t)LEAST_HISTORY_TICKS));
    return match_create(rules, &desc, error);
}

void levels_build_scene(const Levels* levels, const char* name, rtk_match* match)
{
    scene_build(scene_of(levels, name), match->world);
}

rtk_match* levels_build(
    const Levels* levels, const char* name, const Rules* rules, uint32_t tick_rate, rtk_error* error)
{
    rtk_match* match = levels_create_match(levels, name, rules, tick_rate, error);
    if (match)
        levels_build_scene(levels, name, match);
    return match;
}

LevelNames levels_names(const Levels* levels)
{
    LevelNames names = { "none" };
    for (size_t i = 0, used = 0; i < levels->named.count && used < sizeof names.text; i++)
        used += (size_t)snprintf(
            names.text + used, sizeof names.text - used, i ? ", %s" : "%s", levels->named.items[i].name);
    return names;
}

void levels_begin_next(const Levels* levels, rtk_match* match, const rtk_match* last, const char* name)
{
    match_begin_level(match, last, name);
    bool has_scenes = levels->first || levels->named.count > 0;
    if (!name[0] || !has_scenes || find_named(levels, name) || match->rules->game->builds_levels)
        return;
    rtk_error error;
    error_set(&error, RTK_ERROR_ARGUMENT, "there is no level \"%s\", so the first is played again; --levels has %s",
        name, levels_names(levels).text);
    match_note_failure(match, "rtk_match_change_level", error.message);
}
