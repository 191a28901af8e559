/* The games that the daemon hosts. Each build is copied into the data folder under its hash and tried in a process of
 * its own, and only then given to the workers. */
#pragma once

#include "server/daemon/data_folder.h"
#include "server/daemon/settings.h"
#include "server/supervisor/pool.h"

typedef struct {
    char hash[17];
    char game[RTK_MAX_NAME_BYTES + 1], build[96];
    uint32_t version;
} Build;

typedef struct {
    const GameSettings* settings;
    Build current, previous; /* the second's hash is "" if there is none to go back to */
    uint64_t reloaded_us, taken_back_hash;
    bool is_reloading;
    uint64_t stamp, tried_stamp; /* of its file, when that was last looked at and last read */
} CatalogGame;

typedef struct {
    ARRAY(CatalogGame) games;
} Catalog;

bool catalog_open(Supervisor* supervisor, rtk_error* error);
void catalog_free(Catalog* catalog);

/* The same checks, which leave nothing behind. */
bool catalog_check(Supervisor* supervisor, rtk_error* error);

typedef struct {
    char text[256];
} GameNames;

GameNames catalog_names(const Catalog* catalog);
json_t* catalog_for_worker(const Catalog* catalog);
json_t* json_of_build(const Build* build);

/* Reads the module's file again, and puts it into that game's matches if it has changed and is sound. */
void catalog_reload(Supervisor* supervisor, uint32_t game, Answer* answer, void* context);

/* Whether its file has changed, and then stayed as it is since the last call, as when the linker has finished. */
bool catalog_was_rebuilt(CatalogGame* game);

/* For a crash in that module. Returns whether it had only just been loaded, in which case the game goes back to the
 * build before, and no match is to blame. */
bool catalog_take_back_new_build(Supervisor* supervisor, uint32_t game, uint64_t game_hash);
