#include "server/cli/listen_options.h"

#include "box2d/base/error.h"
#include "proto/link/connection.h"

bool listen_options_address(const ListenOptions* options, uint16_t default_port, rtk_address* address, rtk_error* error)
{
    if (!udp_parse_address(options->host, (uint16_t)options->port, false, address, error))
        return FAIL_AT(error, "--listen");
    rtk_address on_other_port;
    udp_parse_address(options->host, (uint16_t)(options->port + 1), false, &on_other_port, NULL);
    if (address_equals(address, &on_other_port) && options->port != default_port)
        return FAIL(error, RTK_ERROR_ARGUMENT, "--listen and --port both give a port; use one");
    return udp_is_loopback(address) || options->is_open || options->is_guarded
        || FAIL(error, RTK_ERROR_ARGUMENT,
            "anyone who can reach %s could play there; add %s--open if that is what you want",
            udp_format_address(address).text, options->other_way ? options->other_way : "");
}
