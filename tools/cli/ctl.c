/* The admin API from a shell. */
#include "box2d/base/error.h"
#include "proto/link/udp.h"
#include "server/admin/request.h"
#include "server/daemon/data_folder.h"
#include "tools/cli/assignments.h"
#include "tools/cli/commands.h"
#include "tools/cli/json_table.h"

#include <string.h>
#include <unistd.h>

enum { MAX_WORDS_GIVEN = 128, ANSWER_LIMIT_MS = 120000 };

typedef struct {
    const char *name, *method, *path; /* a %s stands for the word after the name */
    const char* columns; /* of an answer that is a list */
} Verb;

#define FILE_COLUMNS "name bytes"

static const Verb VERBS[] = {
    { "status", "GET", "/v1/status", NULL },
    { "matches", "GET", "/v1/matches", "match game version players spectators tick mean_tick_us worker started" },
    { "create", "POST", "/v1/matches", NULL },
    { "inspect", "GET", "/v1/matches/%s", NULL },
    { "end", "DELETE", "/v1/matches/%s", NULL },
    { "kick", "POST", "/v1/matches/%s/kick", NULL },
    { "command", "POST", "/v1/matches/%s/command", NULL },
    { "move", "POST", "/v1/matches/%s/move", NULL },
    { "token", "POST", "/v1/tokens", NULL },
    { "results", "GET", "/v1/results", "match id game ticks outcome" },
    { "result", "GET", "/v1/results/%s", NULL },
    { "recordings", "GET", "/v1/recordings", FILE_COLUMNS },
    { "recording", "GET", "/v1/recordings/%s", NULL },
    { "incidents", "GET", "/v1/incidents", FILE_COLUMNS },
    { "incident", "GET", "/v1/incidents/%s", NULL },
    { "reload", "POST", "/v1/reload", NULL },
    { "drain", "POST", "/v1/drain", NULL },
    { "metrics", "GET", "/metrics", NULL },
};

static const char HELP[] =
    "Calls a running retickd's admin API. It finds one on this machine by its --port or --data.\n\n"
    "  status | matches | inspect MATCH | metrics\n"
    "  create [match=NAME] [game=G] [scene=LEVEL|@FILE] [settings.KEY=VALUE]\n"
    "         [parameters.KEY=VALUE]\n"
    "  token match=NAME account=ID [data.KEY=VALUE] [seconds=S]\n"
    "  command MATCH KEY=VALUE...\n"
    "  kick MATCH player=N|account=ID [reason=TEXT]\n"
    "  end MATCH [reason=TEXT]\n"
    "  move MATCH to=URL token=@FILE [address=HOST:PORT]\n"
    "  results | result MATCH|ID\n"
    "  recordings | recording FILE | incidents | incident FILE\n"
    "  reload [game=G] [version=N] | drain\v"
    "Each KEY=VALUE is a member of the request's JSON. A value is JSON or else text, and @FILE is what the file has. "
    "A recording or incident is saved in the current folder.\n\n"
    "Example: retick ctl create match=final settings.bots=4";

typedef struct {
    const char* words[MAX_WORDS_GIVEN + 1];
    const char *data_folder, *url, *token_path;
    uint32_t port;
    bool as_json;
    char found_url[256], token[1024];
} Ctl;

static bool find_daemon(Ctl* it, rtk_error* error)
{
    FilePath folder;
    if (it->url && !it->token_path && !it->data_folder)
        return FAIL(error, RTK_ERROR_ARGUMENT, "--admin needs --admin-token-file");
    if (it->data_folder)
        folder = path_in(it->data_folder, ".");
    else if (!it->url && !default_data_folder((uint16_t)it->port, &folder, error))
        return false;
    if (!it->url && !read_first_line(path_in(folder.text, ADMIN_FILE).text, it->found_url, sizeof it->found_url, error))
        return FAIL_AT(error, "found no running daemon; give its --port, --data or --admin");
    it->url = it->url ? it->url : it->found_url;
    return read_first_line(it->token_path ? it->token_path : path_in(folder.text, ADMIN_TOKEN_FILE).text, it->token,
        sizeof it->token, error);
}

static bool show(const Ctl* it, const Verb* verb, const Bytes* answer, rtk_error* error)
{
    if (strcmp(verb->name, "metrics") == 0)
        return fwrite(answer->items, 1, answer->count, stdout) == answer->count;
    json_t* json = answer->count ? json_loadb((const char*)answer->items, answer->count, 0, NULL) : NULL;
    if (!json)
        return FAIL(error, RTK_ERROR_FORMAT, "%s: the answer is not JSON", it->url);
    if (it->as_json)
        print_json(json_incref(json));
    else if (verb->columns)
        print_json_table(json_object_get(json, verb->name), verb->columns);
    else if (json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) == 0)
        putchar('\n');
    json_decref(json);
    return true;
}

static bool save(const Ctl* it, const char* name, const Bytes* bytes, rtk_error* error)
{
    if (access(name, F_OK) == 0)
        return FAIL(error, RTK_ERROR_ARGUMENT, "there is a %s here already", name);
    if (!write_file_whole(name, bytes->items, bytes->count, error))
        return false;
    if (it->as_json)
        print_json(json_pack("{s:s, s:I}", "name", name, "bytes", (json_int_t)bytes->count));
    else
        printf("saved %s\n", name);
    return true;
}

static bool obey(Ctl* it, const Verb* verb, json_t* body, rtk_error* error)
{
    bool has_subject = strstr(verb->path, "%s"),
         is_file = has_subject && (strstr(verb->path, "recordings") || strstr(verb->path, "incidents"));
    const char *subject = has_subject ? it->words[1] : "", *const *assignments = it->words + 1 + has_subject;
    if (!subject)
        return FAIL(error, RTK_ERROR_ARGUMENT, "%s needs the name of a %s", verb->name, is_file ? "file" : "match");
    if (*assignments && strcmp(verb->method, "GET") == 0)
        return FAIL(error, RTK_ERROR_ARGUMENT, "unexpected argument \"%s\"", *assignments);
    /* The members of a command are the game's, and mean nothing here. */
    for (; *assignments; assignments++)
        if (!assign(body, *assignments,
                strcmp(verb->name, "command") == 0 ? "" : "match game account reason to token address", error))
            return false;
    char escaped[800], path[1024];
    escape_for_path(subject, escaped, sizeof escaped);
    size_t before = strcspn(verb->path, "%");
    (void)snprintf(
        path, sizeof path, "%.*s%s%s", (int)before, verb->path, escaped, has_subject ? verb->path + before + 2 : "");
    Bytes answer = { 0 };
    bool is_done = find_daemon(it, error)
        && request_bytes(&(Request) { verb->method, it->url, path, it->token,
                             strcmp(verb->method, "GET") == 0 ? NULL : body, is_file ? 0 : ANSWER_LIMIT_MS },
            &answer, error)
        && (is_file ? save(it, subject, &answer, error) : show(it, verb, &answer, error));
    ARRAY_FREE(answer);
    return is_done;
}

int command_ctl(int argc, char** argv)
{
    Ctl it = { .port = DEFAULT_PORT };
    const Option options[] = {
        { "port", "N", "The daemon's, if it has its default data folder", .whole = &it.port, .min = 1,
            .max = UINT16_MAX },
        { "data", "DIR", "Its data folder", .text = &it.data_folder },
        { "admin", "URL", "Its admin API, such as http://127.0.0.1:7777", .text = &it.url },
        { "admin-token-file", "FILE", "Has its bearer token", .text = &it.token_path },
        JSON_OPTION(&it.as_json),
    };
    const CommandLine command = { "retick ctl", HELP, "VERB [NAME] [KEY=VALUE...]", it.words, options,
        COUNT_OF(options), MAX_WORDS_GIVEN };
    options_parse(&command, argc, argv);

    rtk_error error;
    const Verb* verb = VERBS;
    while (verb < VERBS + COUNT_OF(VERBS) && strcmp(verb->name, it.words[0]) != 0)
        verb++;
    json_t* body = json_object();
    bool is_done = verb < VERBS + COUNT_OF(VERBS)
        ? obey(&it, verb, body, &error)
        : FAIL(&error, RTK_ERROR_ARGUMENT, "\"%s\" is not a verb; see retick ctl --help", it.words[0]);
    json_decref(body);
    return is_done ? 0 : report_error(command.name, &error);
}
