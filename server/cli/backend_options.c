#include "server/cli/backend_options.h"

#include "box2d/base/error.h"
#include "proto/link/token.h"
#include "server/json/record.h"

#include <string.h>

bool backend_options_read(BackendOptions* options, const rtk_game* game, rtk_error* error)
{
    *options = (BackendOptions) { options->parameters_json, .ticket_json = options->ticket_json };
    if (options->ticket_json && strlen(options->ticket_json) > MAX_TICKET_JSON_BYTES)
        return FAIL(error, RTK_ERROR_LIMIT, "--ticket may have at most %d bytes", MAX_TICKET_JSON_BYTES);
    return (record_from_text(&game->parameters, options->parameters_json, options->parameters, error)
               || FAIL_AT(error, "--parameters"))
        && (record_from_text(&game->ticket, options->ticket_json, options->ticket, error)
            || FAIL_AT(error, "--ticket"));
}
