/* Each command takes the arguments from its own name on, and returns the exit status. */
#pragma once

#include "server/cli/options.h"

#include <jansson.h>

int command_new(int argc, char** argv);
int command_step(int argc, char** argv);
int command_bots(int argc, char** argv);
int command_ctl(int argc, char** argv);
int command_keygen(int argc, char** argv);
int command_token(int argc, char** argv);
int command_sim(int argc, char** argv);
int command_relay(int argc, char** argv);
int command_synctest(int argc, char** argv);
int command_hashes(int argc, char** argv);
int command_diff(int argc, char** argv);
int command_verify(int argc, char** argv);
int command_dump(int argc, char** argv);
int command_replay(int argc, char** argv);
int command_bench(int argc, char** argv);

#define JSON_OPTION(target)                                                                                            \
    {                                                                                                                  \
        .name = "json", .help = "Print one JSON object", .flag = (target)                                              \
    }

/* Prints it on one line, and frees it. */
void print_json(json_t* json);

/* As 16 hex digits, since JSON readers lose bits of large numbers. */
json_t* json_hash(uint64_t hash);
