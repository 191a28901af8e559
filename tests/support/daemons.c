#include "tests/support/daemons.h"

#include "server/admin/request.h"
#include "server/daemon/data_folder.h"
#include "tests/support/scratch.h"

#include <glob.h>
#include <signal.h>
#include <unistd.h>

static void launch(Daemon* daemon, const char* where, const char* options)
{
    FilePath path = path_in(daemon->folder, ADDRESS_FILE);
    unlink(path.text);
    daemon->program = program_start("retickd --data %s %s %s", daemon->folder, where, options);
    for (int waits = 0; waits < 4000 && access(path.text, F_OK) != 0 && !strstr(daemon_log(daemon), "retickd: ");
         waits++)
        usleep(5000);
    if (!read_first_line(path.text, daemon->address, sizeof daemon->address, NULL))
        fail_msg("the daemon did not start: %s", daemon_log(daemon));
    read_first_line(path_in(daemon->folder, ADMIN_FILE).text, daemon->url, sizeof daemon->url, NULL);
    read_first_line(path_in(daemon->folder, ADMIN_TOKEN_FILE).text, daemon->token, sizeof daemon->token, NULL);
}

Daemon start_daemon(const char* folder, const char* options)
{
    Daemon daemon = { 0 };
    (void)snprintf(daemon.folder, sizeof daemon.folder, "%s", scratch_path(folder));
    launch(&daemon, strstr(options, "--listen") ? "" : "--port 0", options);
    return daemon;
}

void restart_daemon(Daemon* daemon, const char* options)
{
    char where[128];
    (void)snprintf(where, sizeof where, "--listen %s --admin 127.0.0.1:0", daemon->address);
    kill(daemon->program->pid, SIGKILL);
    free(program_wait(daemon->program));
    launch(daemon, where, options);
}

Program* stop_daemon(const Daemon* daemon, int signal)
{
    kill(daemon->program->pid, signal);
    if (program_wait(daemon->program)->status != 0 || strstr(daemon->program->errors, "Sanitizer: detected")
        || strstr(daemon->program->errors, "runtime error"))
        fail_msg("exit status %d: %s", daemon->program->status, daemon->program->errors);
    return daemon->program;
}

const char* daemon_log(const Daemon* daemon)
{
    static char log[1 << 18];
    ssize_t size = pread(fileno(daemon->program->error_file), log, sizeof log - 1, 0);
    log[MAX(size, 0)] = '\0';
    return log;
}

/* ---- The admin API ---- */

__attribute__((format(printf, 2, 0))) static json_t* send_request(
    const Daemon* daemon, const char* format, va_list arguments, rtk_error* error)
{
    static json_t* answers[8];
    static size_t count;
    char text[4096];
    (void)vsnprintf(text, sizeof text, format, arguments);
    for (char* quote = text; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    char *rest = text, *method = strsep(&rest, " "), *path = strsep(&rest, " ");
    json_t* body = rest ? json_loads(rest, 0, NULL) : NULL;
    assert_true(body || !rest);
    json_t** answer = &answers[count++ % COUNT_OF(answers)];
    json_decref(*answer);
    *answer = request_json(&(Request) { method, daemon->url, path, daemon->token, body, 30000 }, error);
    json_decref(body);
    return *answer;
}

json_t* ask(const Daemon* daemon, const char* format, ...)
{
    rtk_error error;
    va_list arguments;
    va_start(arguments, format);
    json_t* answer = send_request(daemon, format, arguments, &error);
    va_end(arguments);
    if (!answer)
        fail_msg("%s: %s\n%s", format, error.message, daemon_log(daemon));
    return answer;
}

const char* ask_in_vain(const Daemon* daemon, const char* format, ...)
{
    static rtk_error error;
    va_list arguments;
    va_start(arguments, format);
    json_t* answer = send_request(daemon, format, arguments, &error);
    va_end(arguments);
    return answer ? "" : error.message;
}

json_t* json_at(const json_t* json, const char* path)
{
    for (size_t length = 0; *path; path += length + (path[length] == '.')) {
        length = strcspn(path, ".");
        json =
            json_is_array(json) ? json_array_get(json, strtoul(path, NULL, 10)) : json_object_getn(json, path, length);
    }
    return (json_t*)json;
}

double number_at(const json_t* json, const char* path)
{
    if (!json_is_number(json_at(json, path)))
        fail_msg("%s is not a number in %s", path, json_dumps(json, 0));
    return json_number_value(json_at(json, path));
}

const char* text_at(const json_t* json, const char* path)
{
    if (!json_is_string(json_at(json, path)))
        fail_msg("%s is not text in %s", path, json_dumps(json, 0));
    return json_string_value(json_at(json, path));
}

double metric_of(const Daemon* daemon, const char* series)
{
    Bytes text = { 0 };
    char start[128];
    (void)snprintf(start, sizeof start, "\n%s ", series);
    assert_true(request_bytes(&(Request) { "GET", daemon->url, "/metrics", daemon->token, NULL, 30000 }, &text, NULL));
    ARRAY_PUSH(text) = '\0';
    assert_contains((char*)text.items, start);
    double value = strtod(strstr((char*)text.items, start) + strlen(start), NULL);
    ARRAY_FREE(text);
    return value;
}

uint32_t taken_up_at(const Daemon* daemon, const char* match)
{
    char words[128];
    uint32_t tick = 0;
    int length = snprintf(words, sizeof words, "match \"%s\": taken up at tick ", match);
    for (const char* at = daemon_log(daemon); (at = strstr(at, words)) != NULL; at++)
        tick = (uint32_t)strtoul(at + length, NULL, 10);
    return tick;
}

pid_t worker_of(const Daemon* daemon, const char* match)
{
    size_t number = (size_t)number_at(ask(daemon, "GET /v1/matches/%s", match), "worker");
    pid_t pid = (pid_t)number_at(json_array_get(json_at(ask(daemon, "GET /v1/status"), "workers"), number), "pid");
    assert_true(pid > 1);
    return pid;
}

size_t verify_recordings(const Daemon* daemon, const char* game)
{
    glob_t found = { 0 };
    (void)glob(path_in(daemon->folder, "*.rtk").text, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        json_decref(program_json(program_start("retick verify %s --game %s --json", found.gl_pathv[i], game), 0));
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}
