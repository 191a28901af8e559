/* The benchmarks of `retick bench`. Each takes the arguments from its own name on, and returns the exit status. */
#pragma once

#include "tools/bench/survey.h"
#include "tools/cli/commands.h"

int command_bench_physics(int argc, char** argv);
int command_bench_rollback(int argc, char** argv);
int command_bench_threads(int argc, char** argv);
int command_bench_server(int argc, char** argv);
int command_bench_bandwidth(int argc, char** argv);
int command_bench_survey(const Survey* survey, int argc, char** argv);
