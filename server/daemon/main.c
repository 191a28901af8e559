#include "server/cli/game_files.h"
#include "server/cli/listen_options.h"
#include "server/cli/match_options.h"
#include "server/daemon/loop.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

typedef struct {
    GameFiles files;
    ServerConfig server;
    ListenOptions listen;
    const char* data_folder;
    bool is_unrecorded;
    uint32_t keep_megabytes, status_seconds;
} DaemonOptions;

static DaemonOptions read_options(int argc, char** argv)
{
    DaemonOptions it = { .files.game_name = DEFAULT_GAME,
        .server = server_defaults(),
        .listen = { .host = "127.0.0.1", .port = DEFAULT_PORT } };
    it.status_seconds = isatty(STDERR_FILENO) ? 1 : 60;
    const Option options[] = {
        GAME_OPTION(it.files),
        SCENE_OPTIONS(it.files),
        LISTEN_OPTIONS(it.listen),
        { "data", "DIR",
            "The folder for recordings and incidents, in place of ~/.local/state/retick. DIR/address says where it "
            "listens",
            .text = &it.data_folder },
        { "no-record", NULL, "Keep no recordings and no incidents", .flag = &it.is_unrecorded },
        { "keep-mb", "N",
            "Delete the oldest recordings and incidents when they come to more than this; by default none is deleted",
            .whole = &it.keep_megabytes, .min = 1, .max = 1e9 },
        MATCH_OPTIONS(it.server),
        { "reconnect-timeout", "SECONDS", "How long a player who lost the connection keeps its slot and body",
            .whole = &it.server.reconnect_seconds, .max = 86400 },
        { "empty-timeout", "SECONDS", "How long a match outlasts its last player", .whole = &it.server.empty_seconds,
            .max = 86400 },
        { "max-matches", "N", "Refuse to start more matches than this", .whole = &it.server.max_matches, .min = 1,
            .max = MAX_CONNECTIONS },
        { "max-connections", "N", "Refuse more clients than this", .whole = &it.server.max_connections, .min = 1,
            .max = MAX_CONNECTIONS },
        { "status", "SECONDS", "How often to show the status line; 0 for never", .whole = &it.status_seconds,
            .max = 86400 },
    };
    const CommandLine command = { "retickd",
        "Serves matches of one game over UDP, until SIGINT or SIGTERM. A match starts when the first client asks for "
        "it by name."
        "\vTo see it work, run this beside it: retick bots 127.0.0.1:7777 --count 8",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);
    return it;
}

/* Where the XDG base directory specification keeps logs and history. */
static bool find_default_folder(char* folder, size_t capacity, rtk_error* error)
{
    const char* state = getenv("XDG_STATE_HOME");
    char home[PATH_MAX / 2] = "";
    bool has_state = state && state[0] == '/';
    int status = has_state ? 0 : uv_os_homedir(home, &(size_t) { sizeof home });
    (void)snprintf(folder, capacity, has_state ? "%s/retick" : "%s/.local/state/retick", has_state ? state : home);
    return status == 0 || FAIL(error, RTK_ERROR_SYSTEM, "there is no home folder");
}

static bool open_archive(DaemonOptions* options, rtk_error* error)
{
    char folder[PATH_MAX];
    if (options->is_unrecorded)
        return options->keep_megabytes == 0
            || FAIL(error, RTK_ERROR_ARGUMENT, "--keep-mb does nothing with --no-record");
    if (options->data_folder || find_default_folder(folder, sizeof folder, error))
        options->server.archive = archive_open(
            options->data_folder ? options->data_folder : folder, (uint64_t)options->keep_megabytes * 1000000, error);
    return options->server.archive
        || FAIL_AT(error,
            options->data_folder ? "--data" : "give --data or --no-record, since there is nowhere to keep recordings");
}

/* It appears whole, so that whoever waits for it can read it at once. */
static bool write_address_file(const char* folder, const char* path, const rtk_address* address, rtk_error* error)
{
    char draft[PATH_MAX + 8];
    (void)snprintf(draft, sizeof draft, "%s.new", path);
    FILE* file = make_folders(folder, NULL) ? fopen(draft, "w") : NULL;
    bool is_written = file && fprintf(file, "%s\n", udp_format_address(address).text) > 0;
    is_written = file && fclose(file) == 0 && is_written && rename(draft, path) == 0;
    return is_written || FAIL(error, RTK_ERROR_SYSTEM, "--data: cannot write in %s: %s", folder, strerror(errno));
}

static bool serve(const DaemonOptions* options, const Udp* udp, const rtk_address* address, rtk_error* error)
{
    Console console;
    console_init(&console, monotonic_us());
    ServerConfig config = options->server;
    config.schema = options->files.schema;
    config.levels = options->files.levels;
    config.transport = &udp->transport;
    config.game_hash = options->files.module_hash;
    config.utc_offset_us = (int64_t)time(NULL) * 1000000 - (int64_t)monotonic_us();
    config.log = console_log;
    config.context = &console;
    Server* server = server_create(&config, error);
    if (!server)
        return false;
    char ready[256];
    (void)snprintf(ready, sizeof ready, "retickd " RTK_VERSION " is serving %s at %u Hz on %s",
        options->files.game->name, config.tick_rate, udp_format_address(address).text);
    bool has_run = daemon_run(server, udp, &console, options->status_seconds, ready, error);
    ServerCounts counts = server->counts;
    server_destroy(server, monotonic_us());
    console_finish(&console, &counts);
    return has_run;
}

int main(int argc, char** argv)
{
    DaemonOptions options = read_options(argc, argv);
    char address_file[PATH_MAX];
    (void)snprintf(address_file, sizeof address_file, "%s/address", options.data_folder ? options.data_folder : "");
    rtk_error error;
    rtk_address address;
    Udp udp = { 0 };
    bool is_ready = listen_options_address(&options.listen, DEFAULT_PORT, &address, &error)
        && game_files_open(&options.files, &error) && udp_listen(&udp, &address, &error)
        && open_archive(&options, &error)
        && (!options.data_folder || write_address_file(options.data_folder, address_file, &address, &error));
    bool has_served = is_ready && serve(&options, &udp, &address, &error);
    if (is_ready && options.data_folder)
        unlink(address_file);
    archive_close(options.server.archive);
    udp_close(&udp);
    game_files_close(&options.files);
    return has_served ? 0 : report_error("retickd", &error);
}
