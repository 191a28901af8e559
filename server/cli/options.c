#include "server/cli/options.h"

#include "box2d/base/error.h"
#include "box2d/base/memory.h"

#include <argp.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_KEY = 0x100 };

int report_error(const char* program, const rtk_error* error)
{
    (void)fprintf(stderr, "%s: %s\n", program, error->message);
    return EXIT_BAD_INPUT;
}

bool option_set(const Option* option, const char* text, rtk_error* error)
{
    char* end = NULL;
    errno = 0;
    if (option->flag) {
        *option->flag = true;
    } else if (option->text) {
        *option->text = text;
        return text[0] || FAIL(error, RTK_ERROR_ARGUMENT, "--%s must not be empty", option->name);
    } else if (option->seed) {
        *option->seed = strtoull(text, &end, 10);
        if (end == text || *end || errno || strchr(text, '-'))
            return FAIL(error, RTK_ERROR_ARGUMENT, "--%s must be a whole number from 0 to 2^64 - 1, not \"%s\"",
                option->name, text);
    } else {
        double value = strtod(text, &end);
        if (end == text || *end || !(value >= option->min && value <= option->max)
            || (option->whole && value != (uint32_t)value))
            return FAIL(error, RTK_ERROR_ARGUMENT, "--%s must be a %snumber from %.10g to %.10g, not \"%s\"",
                option->name, option->whole ? "whole " : "", option->min, option->max, text);
        if (option->whole)
            *option->whole = (uint32_t)value;
        else
            *option->number = value;
    }
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature
static error_t handle_argument(int key, char* text, struct argp_state* state)
{
    const CommandLine* command = state->input;
    rtk_error error = { .code = RTK_OK };
    if (key >= FIRST_KEY && key < FIRST_KEY + (int)command->option_count)
        option_set(&command->options[key - FIRST_KEY], text, &error);
    else if (key == ARGP_KEY_ARG && command->operand && state->arg_num < MAX(command->max_operands, 1U))
        command->operand[state->arg_num] = text;
    else if (key == ARGP_KEY_ARG)
        error_set(&error, RTK_ERROR_ARGUMENT, "unexpected argument \"%s\"", text);
    else if (key == ARGP_KEY_NO_ARGS && command->operand && command->operand_name[0] != '[')
        error_set(&error, RTK_ERROR_ARGUMENT, "%s is missing", command->operand_name);
    else
        return ARGP_ERR_UNKNOWN;
    if (error.code != RTK_OK)
        argp_error(state, "%s", error.message);
    return 0;
}

static void write_help(const Option* option, char* help, size_t capacity)
{
    if (option->whole || option->number || option->seed) {
        double value = option->whole ? *option->whole : option->number ? *option->number : (double)*option->seed;
        (void)snprintf(help, capacity,
            value < option->min || (value > option->max && !option->seed) ? "%s" : "%s (default %.10g)", option->help,
            value);
    } else if (option->text && *option->text) {
        (void)snprintf(help, capacity, "%s (default %s)", option->help, *option->text);
    } else {
        (void)snprintf(help, capacity, "%s", option->help);
    }
}

void options_parse(const CommandLine* command, int argc, char** argv)
{
    struct argp_option options[MAX_OPTIONS + 1] = { { 0 } };
    char helps[MAX_OPTIONS][256], name[64];
    for (size_t i = 0; i < MIN(command->option_count, (size_t)MAX_OPTIONS); i++) {
        const Option* option = &command->options[i];
        write_help(option, helps[i], sizeof helps[i]);
        options[i] = (struct argp_option) {
            .name = option->name, .key = FIRST_KEY + (int)i, .arg = option->value_name, .doc = helps[i]
        };
    }
    char* typed = argv[0];
    (void)snprintf(name, sizeof name, "%s", command->name);
    argv[0] = name;
    argp_err_exit_status = EXIT_BAD_INPUT;
    argp_program_version = "retick " RTK_VERSION;
    struct argp parser = { .options = command->option_count ? options : NULL,
        .parser = handle_argument,
        .args_doc = command->operand_name,
        .doc = command->help };
    argp_parse(&parser, argc, argv, 0, NULL, (void*)command);
    argv[0] = typed;
}
