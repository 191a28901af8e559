#include "proto/link/udp.h"

#include "box2d/base/error.h"
#include "proto/system/socket.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    sockets_start();
    /* With no host, it gives both loopback addresses and asks nobody. */
    const char* loopback = capacity > 1 ? NULL : "127.0.0.1";
    int status = getaddrinfo(strcmp(host, "localhost") == 0 ? loopback : host, service, &hints, &found);
    if (status != 0 && may_look_up)
        return FAIL(error, RTK_ERROR_NETWORK, "cannot find the host \"%.80s\": %s", host, gai_strerror(status));
    if (status != 0)
        return FAIL(error, RTK_ERROR_ARGUMENT, "\"%.80s\" is not a numeric IP address", host);
    uint32_t count = 0;
    for (const struct addrinfo* it = found; it && count < capacity; it = it->ai_next)
        addresses[count++] = from_socket(it->ai_addr, it->ai_addrlen);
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
    socket_send(((Udp*)context)->socket, to, datagram, size);
}

static bool receive_datagram(void* context, rtk_address* from, void* buffer, size_t* size)
{
    return socket_receive(((Udp*)context)->socket, from, buffer, size);
}

bool udp_open_towards(Udp* udp, const rtk_address* address, rtk_error* error)
{
    *udp = (Udp) { socket_open(to_socket(address).any.sa_family, error),
        { udp, send_datagram, .receive = receive_datagram } };
    return udp->socket >= 0;
}

void udp_close(Udp* udp)
{
    if (udp->transport.context && udp->socket >= 0)
        socket_close(udp->socket);
    udp->socket = -1;
}
