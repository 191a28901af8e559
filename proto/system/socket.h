/* Non-blocking UDP sockets, where Winsock and POSIX differ. For the rest, such as getaddrinfo, this includes the
 * system's own headers. */
#pragma once

#include <retick/transport.h>
#include <string.h>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <netinet/in.h>
#endif

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} SocketAddress;

_Static_assert(sizeof(SocketAddress) < sizeof(rtk_address), "an address holds a socket address as it is");

static inline SocketAddress to_socket(const rtk_address* address)
{
    SocketAddress converted;
    memcpy(&converted, address->bytes, sizeof converted);
    return converted;
}

static inline rtk_address from_socket(const void* socket_address, size_t size)
{
    rtk_address address = { .size = (uint8_t)(size < sizeof(SocketAddress) ? size : sizeof(SocketAddress)) };
    memcpy(address.bytes, socket_address, address.size);
    return address;
}

/* Comes before any other call, be it one of these or the system's. It may be repeated. */
void sockets_start(void);

/* Returns -1 on failure. Windows' handles fit in an int too. */
int socket_open(int family, rtk_error* error);
void socket_close(int socket);

/* These behave as an rtk_transport's do. */
void socket_send(int socket, const rtk_address* to, const void* datagram, size_t size);
bool socket_receive(int socket, rtk_address* from, void* buffer, size_t* size);
