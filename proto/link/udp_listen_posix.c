/* The server's half of udp.h. */
#include "proto/link/udp.h"

#include "box2d/base/error.h"
#include "proto/system/socket.h"

#include <errno.h>

enum { SERVER_BUFFER_BYTES = 8 << 20 };

static void set_flag(const Udp* udp, int level, int option, int value)
{
    (void)setsockopt(udp->socket, level, option, &value, sizeof value);
}

static bool listen_on(Udp* udp, rtk_address* address, bool joins_others, rtk_error* error)
{
    if (!udp_open_towards(udp, address, error))
        return false;
    SocketAddress it = to_socket(address);
    socklen_t length = address->size;
    set_flag(udp, SOL_SOCKET, SO_REUSEPORT, joins_others);
    /* So that [::] takes IPv4 too, whatever the system's default. */
    set_flag(udp, IPPROTO_IPV6, IPV6_V6ONLY, false);
    if (bind(udp->socket, &it.any, length) != 0 || getsockname(udp->socket, &it.any, &length) != 0) {
        int cause = errno;
        udp_close(udp);
        error_set(
            error, RTK_ERROR_SYSTEM, "cannot listen on %s: %s", udp_format_address(address).text, strerror(cause));
        errno = cause;
        return false;
    }
    /* The system grants what its limits allow. */
    set_flag(udp, SOL_SOCKET, SO_RCVBUF, SERVER_BUFFER_BYTES);
    set_flag(udp, SOL_SOCKET, SO_SNDBUF, SERVER_BUFFER_BYTES);
    *address = from_socket(&it, length);
    return true;
}

bool udp_listen(Udp* udp, rtk_address* address, rtk_error* error)
{
    return listen_on(udp, address, false, error);
}

bool udp_listen_shared(Udp* udp, rtk_address* address, bool is_first, rtk_error* error)
{
    if (!listen_on(udp, address, !is_first, error))
        return false;
    set_flag(udp, SOL_SOCKET, SO_REUSEPORT, true);
    return true;
}
