#include "proto/link/udp.h"

#include "box2d/base/error.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SERVER_BUFFER_BYTES = 8 << 20 };

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} SocketAddress;

_Static_assert(sizeof(SocketAddress) < sizeof(rtk_address), "an address holds a socket address as it is");

static SocketAddress to_socket(const rtk_address* address)
{
    SocketAddress converted;
    memcpy(&converted, address->bytes, sizeof converted);
    return converted;
}

static rtk_address from_socket(const void* socket_address, socklen_t size)
{
    rtk_address address = { .size = (uint8_t)(size < sizeof(SocketAddress) ? size : sizeof(SocketAddress)) };
    memcpy(address.bytes, socket_address, address.size);
    return address;
}

static bool split_address(const char* text, char* host, size_t capacity, unsigned long* port)
{
    const char *first_colon = strchr(text, ':'), *end = text + strlen(text), *rest = end;
    if (text[0] == '[') {
        end = strchr(++text, ']');
        rest = end ? end + 1 : NULL;
    } else if (first_colon && first_colon == strrchr(text, ':')) {
        end = rest = first_colon;
    }
    if (!rest || end == text || (size_t)(end - text) >= capacity)
        return false;
    (void)snprintf(host, capacity, "%.*s", (int)(end - text), text);
    if (!rest[0])
        return true;
    size_t digits = strspn(rest + 1, "0123456789");
    *port = strtoul(rest + 1, NULL, 10);
    return rest[0] == ':' && digits > 0 && !rest[1 + digits] && *port <= UINT16_MAX;
}

uint32_t udp_find_addresses(const char* text, uint16_t default_port, bool may_look_up, rtk_address* addresses,
    uint32_t capacity, rtk_error* error)
{
    char host[256], service[24];
    unsigned long port = default_port;
    if (!split_address(text, host, sizeof host, &port))
        return FAIL(
            error, RTK_ERROR_ARGUMENT, "\"%.80s\" is not an address such as 127.0.0.1:7777 or [::1]:7777", text);
    (void)snprintf(service, sizeof service, "%lu", port);
    struct addrinfo hints = { .ai_socktype = SOCK_DGRAM,
        .ai_flags = AI_NUMERICSERV | (may_look_up ? 0 : AI_NUMERICHOST) },
                    *found = NULL;
    /* With no host, it gives both loopback addresses and asks nobody. */
    const char* loopback = capacity > 1 ? NULL : "127.0.0.1";
    int status = getaddrinfo(strcmp(host, "localhost") == 0 ? loopback : host, service, &hints, &found);
    if (status != 0 && may_look_up)
        return FAIL(error, RTK_ERROR_NETWORK, "cannot find the host \"%.80s\": %s", host, gai_strerror(status));
    if (status != 0)
        return FAIL(error, RTK_ERROR_ARGUMENT, "\"%.80s\" is not a numeric IP address", host);
    uint32_t count = 0;
    for (const struct addrinfo* it = found; it && count < capacity; it = it->ai_next)
        addresses[count++] = from_socket(it->ai_addr, (socklen_t)it->ai_addrlen);
    freeaddrinfo(found);
    return count;
}

bool udp_parse_address(
    const char* text, uint16_t default_port, bool may_look_up, rtk_address* address, rtk_error* error)
{
    return udp_find_addresses(text, default_port, may_look_up, address, 1, error) > 0;
}

AddressText udp_format_address(const rtk_address* address)
{
    SocketAddress it = to_socket(address);
    AddressText formatted = { "an unknown address" };
    char host[62], port[6];
    if (getnameinfo(&it.any, address->size, host, sizeof host, port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV) == 0)
        (void)snprintf(
            formatted.text, sizeof formatted.text, it.any.sa_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    return formatted;
}

rtk_address udp_host_of(const rtk_address* address)
{
    SocketAddress it = to_socket(address);
    if (it.any.sa_family != AF_INET6)
        return from_socket(&it.v4.sin_addr, 4);
    return IN6_IS_ADDR_V4MAPPED(&it.v6.sin6_addr) ? from_socket(it.v6.sin6_addr.s6_addr + 12, 4)
                                                  : from_socket(&it.v6.sin6_addr, 8);
}

bool udp_is_loopback(const rtk_address* address)
{
    SocketAddress it = to_socket(address);
    rtk_address host = udp_host_of(address);
    return host.size == 4 ? host.bytes[0] == 127 : IN6_IS_ADDR_LOOPBACK(&it.v6.sin6_addr);
}

bool udp_is_wildcard(const rtk_address* address)
{
    SocketAddress it = to_socket(address);
    return it.any.sa_family == AF_INET6 ? IN6_IS_ADDR_UNSPECIFIED(&it.v6.sin6_addr)
                                        : it.v4.sin_addr.s_addr == INADDR_ANY;
}

uint16_t udp_port_of(const rtk_address* address)
{
    SocketAddress it = to_socket(address);
    return ntohs(it.any.sa_family == AF_INET6 ? it.v6.sin6_port : it.v4.sin_port);
}

/* A datagram that cannot be sent is lost like any other. */
static void send_datagram(void* context, const rtk_address* to, const void* datagram, size_t size)
{
    SocketAddress it = to_socket(to);
    (void)sendto(((Udp*)context)->socket, datagram, size, 0, &it.any, to->size);
}

static bool receive_datagram(void* context, rtk_address* from, void* buffer, size_t* size)
{
    SocketAddress it;
    socklen_t length = sizeof it;
    ssize_t received = recvfrom(((Udp*)context)->socket, buffer, *size, 0, &it.any, &length);
    if (received < 0)
        return false;
    *from = from_socket(&it, length);
    *size = (size_t)received;
    return true;
}

void udp_adopt(Udp* udp, int socket)
{
    *udp = (Udp) { socket, { udp, send_datagram, .receive = receive_datagram } };
}

bool udp_open_towards(Udp* udp, const rtk_address* address, rtk_error* error)
{
    udp_adopt(udp, socket(to_socket(address).any.sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    return udp->socket >= 0 || FAIL(error, RTK_ERROR_SYSTEM, "cannot open a UDP socket: %s", strerror(errno));
}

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

void udp_close(Udp* udp)
{
    if (udp->transport.context && udp->socket >= 0)
        close(udp->socket);
    udp->socket = -1;
}
