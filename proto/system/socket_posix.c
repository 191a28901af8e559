#include "proto/system/socket.h"

#include "box2d/base/error.h"

#include <errno.h>
#include <unistd.h>

void sockets_start(void)
{
}

int socket_open(int family, rtk_error* error)
{
    int opened = socket(family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (opened < 0)
        error_set(error, RTK_ERROR_SYSTEM, "cannot open a UDP socket: %s", strerror(errno));
    return opened;
}

void socket_close(int socket)
{
    close(socket);
}

void socket_send(int socket, const rtk_address* to, const void* datagram, size_t size)
{
    SocketAddress it = to_socket(to);
    (void)sendto(socket, datagram, size, 0, &it.any, to->size);
}

bool socket_receive(int socket, rtk_address* from, void* buffer, size_t* size)
{
    SocketAddress it;
    socklen_t length = sizeof it;
    ssize_t received = recvfrom(socket, buffer, *size, 0, &it.any, &length);
    if (received < 0)
        return false;
    *from = from_socket(&it, length);
    *size = (size_t)received;
    return true;
}
