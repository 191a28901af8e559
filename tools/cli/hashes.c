#include "tools/cli/inspect.h"
#include "tools/inspect/hash_log.h"

int command_hashes(int argc, char** argv)
{
    Inspection it = { 0 };
    uint32_t from_tick = 0, to_tick = UINT32_MAX;
    const Option options[] = {
        { "from", "TICK", "The first tick to print", .whole = &from_tick, .max = MAX_TICK },
        { "to", "TICK", "The last tick to print", .whole = &to_tick, .max = MAX_TICK },
        SIDE_OPTION(it),
    };
    const CommandLine command = { "retick hashes",
        "Prints a recording's hash log: a line that names the match and the build, and then a line a tick. retick diff "
        "reads it, even pasted among other text.",
        "RECORDING", it.paths, options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    const Witness* witness = inspection_open_one(&it, true, &error);
    bool is_good = witness
        && ((from_tick <= MIN(to_tick, witness_last_tick(witness)) && to_tick >= witness_first_tick(witness))
            || FAIL(&error, RTK_ERROR_ARGUMENT, "--from and --to leave no tick: %s has %u to %u", witness->path,
                witness_first_tick(witness), witness_last_tick(witness)));
    if (is_good)
        hash_log_write(stdout, witness, from_tick, to_tick);
    inspection_close(&it);
    return is_good ? 0 : report_error(command.name, &error);
}
