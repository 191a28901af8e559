/* Where Winsock differs from POSIX unless it is told not to. The exit status is the number of the check that failed. */
#include "proto/system/socket.h"

#include <unistd.h>

static int open_on_loopback(rtk_address* address)
{
    int socket = socket_open(AF_INET, NULL);
    SocketAddress it = { .v4 = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) } };
    socklen_t length = sizeof it.v4;
    if (bind((unsigned)socket, &it.any, length) != 0 || getsockname((unsigned)socket, &it.any, &length) != 0)
        return -1;
    *address = from_socket(&it, (size_t)length);
    return socket;
}

int main(void)
{
    rtk_address ours, theirs, nobodys, from;
    int us = open_on_loopback(&ours), them = open_on_loopback(&theirs), nobody = open_on_loopback(&nobodys);
    char buffer[4];
    size_t size = sizeof buffer;
    if (us < 0 || them < 0 || nobody < 0 || socket_receive(us, &from, buffer, &size))
        return 1;

    /* Neither a closed port's answer nor a long datagram may fail a receive. */
    socket_close(nobody);
    socket_send(us, &nobodys, "?", 1);
    socket_send(them, &ours, "too long", 8);
    socket_send(them, &ours, "ok", 2);
    usleep(200000);
    if (!socket_receive(us, &from, buffer, &size) || size != 4 || memcmp(buffer, "too ", 4) != 0)
        return 2;
    if (memcmp(&from, &theirs, sizeof from) != 0)
        return 3;
    return socket_receive(us, &from, buffer, &size) && size == 2 ? 0 : 4;
}
