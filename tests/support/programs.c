#include "tests/support/programs.h"

#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

unsigned program_limit_seconds = 60;

const char* built(const char* relative)
{
    static char path[2 * PATH_MAX];
    char test[PATH_MAX] = "";
    assert_true(readlink("/proc/self/exe", test, sizeof test - 1) > 0);
    *strrchr(test, '/') = '\0';
    (void)snprintf(path, sizeof path, "%s/../../%s", test, relative);
    return path;
}

static void become(char* command, const Program* program)
{
    char *words[32] = { NULL }, name[64];
    for (size_t i = 0; i < 31; i++)
        words[i] = strtok(i == 0 ? command : NULL, " ");
    (void)snprintf(name, sizeof name, "bin/%s", words[0]);
    dup2(fileno(program->out_file), STDOUT_FILENO);
    dup2(fileno(program->error_file), STDERR_FILENO);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(program_limit_seconds);
    execv(built(name), words);
    _exit(127);
}

Program* program_start(const char* format, ...)
{
    char command[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    Program* program = calloc(1, sizeof *program);
    program->out_file = tmpfile();
    program->error_file = tmpfile();
    program->pid = fork();
    assert_true(program->pid >= 0);
    if (program->pid == 0)
        become(command, program);
    return program;
}

static void read_and_close(FILE* file, char* text, size_t capacity)
{
    rewind(file);
    text[fread(text, 1, capacity - 1, file)] = '\0';
    (void)fclose(file);
}

Program* program_wait(Program* program)
{
    int status = 0;
    assert_int_equal(waitpid(program->pid, &status, 0), program->pid);
    program->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    read_and_close(program->out_file, program->out, sizeof program->out);
    read_and_close(program->error_file, program->errors, sizeof program->errors);
    return program;
}

json_t* program_json(Program* program, int expected_status)
{
    if (program_wait(program)->status != expected_status)
        fail_msg("exit status %d: %s%s", program->status, program->out, program->errors);
    json_t* json = json_loads(program->out, 0, NULL);
    assert_true(json_is_object(json));
    free(program);
    return json;
}

void expect_bad_input(Program* program, const char* words)
{
    assert_int_equal(program_wait(program)->status, 2);
    assert_contains(program->errors, words);
    free(program);
}

double json_number_at(const json_t* object, const char* key)
{
    if (!json_is_number(json_object_get(object, key)))
        fail_msg("\"%s\" is not a number", key);
    return json_number_value(json_object_get(object, key));
}
