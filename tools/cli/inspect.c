#include "tools/cli/inspect.h"

#include "server/daemon/data_folder.h"

#include <unistd.h>

/* A file never chooses code by a path. It can only say which of our own games it is of. */
static bool open_game(Inspection* inspection, rtk_error* error)
{
    GameFiles* files = &inspection->files;
    FOR_EACH (witness, inspection->witnesses) {
        const char* name = fact_of(&(*witness)->build, "game");
        files->game_name = !files->game_name && !(*witness)->is_log && is_bundled_game(name) ? name : files->game_name;
    }
    files->needs_no_scene = true;
    if (files->game_name && !game_files_open(files, error))
        return false;
    inspection->rules = files->schema ? files->schema->rules : NULL;
    return true;
}

bool inspection_open(Inspection* inspection, rtk_error* error)
{
    for (const char** path = inspection->paths; *path; path++)
        if (!witnesses_add_file(&inspection->witnesses, *path, error))
            return false;
    return open_game(inspection, error);
}

Witness* inspection_open_one(Inspection* inspection, bool may_be_log, rtk_error* error)
{
    const char *side = inspection->side ? inspection->side : "server", *path = inspection->paths[0];
    uint32_t place = strcmp(side, "client") == 0;
    bool is_good = (place == 1 || strcmp(side, "server") == 0
                       || FAIL(error, RTK_ERROR_ARGUMENT, "--side is \"%s\", and must be server or client", side))
        && inspection_open(inspection, error)
        && (place < inspection->witnesses.count
            || FAIL(error, RTK_ERROR_ARGUMENT, "%s is no incident with a client's side", path))
        && (may_be_log || !inspection->witnesses.items[place]->is_log
            || FAIL(
                error, RTK_ERROR_ARGUMENT, "%s is a hash log, which only diff can use; this takes a recording", path));
    return is_good ? inspection->witnesses.items[place] : NULL;
}

/* A recording is in the daemon's data folder, and an incident in a folder of that. */
static bool find_kept_module(const char* path, unsigned long long hash, FilePath* module)
{
    FilePath folder;
    if (!realpath(path, folder.text))
        return false;
    for (int level = 0; level < 2 && strrchr(folder.text, '/'); level++) {
        *strrchr(folder.text, '/') = '\0';
        *module = path_in(folder.text, MODULES_FOLDER "/%016llx.so", hash);
        if (access(module->text, F_OK) == 0)
            return true;
    }
    return false;
}

void inspection_suggest_module(const Inspection* inspection, Witness* witness, uint32_t epoch)
{
    const Description* description = recording_description(&witness->recording, epoch, NULL);
    unsigned long long hash = description ? strtoull(fact_of(&description->build, "game_hash"), NULL, 16) : 0;
    if (hash == 0 || hash == inspection->files.module_hash
        || strcmp(fact_of(&description->about, "source"), "server") != 0)
        return;
    FilePath module;
    if (find_kept_module(witness->path, hash, &module))
        (void)fprintf(stderr, "The daemon kept the build that ran then: add --game %s\n", shell_word(module.text).text);
    else
        (void)fprintf(stderr,
            "If retickd recorded it, the build that ran then is " MODULES_FOLDER "/%016llx.so in its data folder.\n",
            hash);
}

void inspection_close(Inspection* inspection)
{
    witnesses_free(&inspection->witnesses);
    game_files_close(&inspection->files);
}
