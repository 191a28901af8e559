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
    uint64_t reloaded_us;
    bool is_reloading;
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

/* For a crash. Returns whether the game had only just been reloaded, and so goes back to its last build. */
bool catalog_take_back_new_build(Supervisor* supervisor, uint32_t game);

/* To a worker that has just taken up its matches, which are on whatever builds they had. */
void catalog_send_current_builds(Supervisor* supervisor, WorkerProcess* worker);
