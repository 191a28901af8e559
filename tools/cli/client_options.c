#include "tools/cli/client_options.h"

#include "box2d/base/error.h"

#include <string.h>

static bool has_mode(const ClientOptions* options, const char* mode)
{
    return strcmp(options->mode, mode) == 0;
}

bool client_options_check(const ClientOptions* options, const rtk_game* game, rtk_error* error)
{
    if (has_mode(options, "thin"))
        return true;
    if (!has_mode(options, "exact") && !has_mode(options, "mixed"))
        return FAIL(error, RTK_ERROR_ARGUMENT, "--mode is \"%s\", and must be thin, exact or mixed", options->mode);
    return game->allows_exact
        || FAIL(
            error, RTK_ERROR_ARGUMENT, "--mode is %s, but \"%s\" does not set allows_exact", options->mode, game->name);
}

rtk_client_desc client_options_desc(const ClientOptions* options, uint32_t number, uint32_t players)
{
    bool is_exact = has_mode(options, "exact") || (has_mode(options, "mixed") && number % 2 == 1);
    return (rtk_client_desc) { .mode = is_exact ? RTK_EXACT : RTK_THIN,
        .spectates = number >= players,
        .input_delay_ms = options->input_delay_ms };
}
