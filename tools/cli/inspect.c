#include "tools/cli/inspect.h"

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

void inspection_close(Inspection* inspection)
{
    witnesses_free(&inspection->witnesses);
    game_files_close(&inspection->files);
}
