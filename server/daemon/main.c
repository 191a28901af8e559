#include "server/cli/game_files.h"
#include "server/cli/listen_options.h"
#include "server/cli/match_options.h"
#include "server/daemon/loop.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    GameFiles files;
    ServerConfig server;
    ListenOptions listen;
    const char* data_folder;
    uint32_t status_seconds;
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
        { "data", "DIR", "A folder for the daemon's files, made if missing; DIR/address says where it listens",
            .text = &it.data_folder },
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

static bool make_folders(const char* folder)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/", folder);
    for (char* slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

/* It appears whole, so that whoever waits for it can read it at once. */
static bool write_address_file(const char* folder, const char* path, const rtk_address* address, rtk_error* error)
{
    char draft[PATH_MAX + 8];
    (void)snprintf(draft, sizeof draft, "%s.new", path);
    FILE* file = make_folders(folder) ? fopen(draft, "w") : NULL;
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
        && (!options.data_folder || write_address_file(options.data_folder, address_file, &address, &error));
    bool has_served = is_ready && serve(&options, &udp, &address, &error);
    if (is_ready && options.data_folder)
        unlink(address_file);
    udp_close(&udp);
    game_files_close(&options.files);
    return has_served ? 0 : report_error("retickd", &error);
}
