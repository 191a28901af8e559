/* Typed command-line options on top of argp, which writes --help. Bad usage ends the program with status 2. */
#pragma once

#include <retick/base.h>

enum { EXIT_DIFFERENCE = 1, EXIT_BAD_INPUT = 2, MAX_OPTIONS = 48 };

/* Exactly one of the pointers is set. What it points to is the default, which --help shows. */
typedef struct {
    const char* name;
    const char* value_name;
    const char* help;
    bool* flag;
    const char** text;
    uint32_t* whole;
    uint64_t* seed;
    double* number;
    double min, max;
} Option;

typedef struct {
    const char* name; /* as typed, such as "retick step" */
    const char* help; /* what follows a \v is shown after the options */
    const char* operand_name; /* if it takes one, which is then required unless this is in brackets */
    const char** operand;
    const Option* options;
    size_t option_count;
    uint32_t max_operands; /* if it takes several, which go to `operand` on; 0 for one */
} CommandLine;

void options_parse(const CommandLine* command, int argc, char** argv);

/* The text must last. */
bool option_set(const Option* option, const char* text, rtk_error* error);

/* Prints "program: message" to standard error, and returns EXIT_BAD_INPUT. */
int report_error(const char* program, const rtk_error* error);
