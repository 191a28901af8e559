/* The daemon's flags and its config file. */
#pragma once

#include "proto/link/udp.h"
#include "server/match/config.h"

enum { MAX_WORKERS = 254, MAX_GAMES = 64 };

typedef struct {
    const char *module, *scene, *levels;
} GameSettings;

typedef struct {
    ARRAY(GameSettings) games;
    bool watches;
    ServerConfig server; /* only its numbers */
    rtk_address address;
    const char* advertised; /* where players reach it, if not at that address */
    KeyRing keys;
    bool is_open;

    const char* data_folder; /* NULL for the default */
    bool is_unrecorded;
    uint32_t keep_megabytes;

    uint32_t workers, max_load_percent, hang_ms, drain_seconds;

    bool has_admin;
    rtk_address admin_address; /* its size is 0 for the default */
    const char* admin_token_path;

    bool has_agones;
    uint16_t agones_port; /* of its sidecar, on loopback */
    uint32_t agones_hold_seconds, agones_idle_seconds;

    bool logs_json, only_checks;
    uint32_t status_seconds;
    ARRAY(char*) texts; /* from the file */
} DaemonSettings;

/* Bad flags end the program. Whether or not it succeeds, free them. */
bool settings_read(DaemonSettings* settings, int argc, char** argv, rtk_error* error);
void settings_free(DaemonSettings* settings);
