/* The real transport: one non-blocking UDP socket, IPv4 or IPv6. */
#pragma once

#include <retick/transport.h>

enum { DEFAULT_PORT = 7777 };

typedef struct {
    int socket;
    rtk_transport transport; /* points back here, so this must not move */
} Udp;

typedef struct {
    char text[72];
} AddressText;

/* Reads "1.2.3.4:7777", "[::1]:7777" or "localhost:7777"; the port may be left out. Any other name has to be looked
 * up, which blocks, and is refused unless `may_look_up`. */
bool udp_parse_address(
    const char* text, uint16_t default_port, bool may_look_up, rtk_address* address, rtk_error* error);

/* The same for a name's every address, as far as they fit. Returns how many, which is 0 on failure. */
uint32_t udp_find_addresses(const char* text, uint16_t default_port, bool may_look_up, rtk_address* addresses,
    uint32_t capacity, rtk_error* error);

AddressText udp_format_address(const rtk_address* address);
bool udp_is_loopback(const rtk_address* address);
bool udp_is_wildcard(const rtk_address* address);
uint16_t udp_port_of(const rtk_address* address);

/* Just the bytes that one subscriber is sure to share: an IPv4 address, or an IPv6 /64. */
rtk_address udp_host_of(const rtk_address* address);

/* Binds to the address, and writes back the port that it got. */
bool udp_listen(Udp* udp, rtk_address* address, rtk_error* error);

/* The same for each of several sockets on one port. The first fails if anything else has that. */
bool udp_listen_shared(Udp* udp, rtk_address* address, bool is_first, rtk_error* error);

/* Opens a socket from which that address can be reached. */
bool udp_open_towards(Udp* udp, const rtk_address* address, rtk_error* error);

void udp_close(Udp* udp);
