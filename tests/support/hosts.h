/* Hosts and clients as a game would drive them, through the public API alone. */
#pragma once

#include "tests/support/test.h"
#include "tests/support/workshop.h"

#include <retick/host.h>

enum { FRAME_US = 16667, MAX_PARTY_CLIENTS = 8, QUARRY_NOISE_WORDS = 300 };

/* The workshop, with a backend and a world of any size. */
typedef struct {
    uint32_t rocks; /* that tumble onto the floor */
    bool is_noisy; /* every word of a NOISE entity changes on each tenth tick */
} QuarryParameters;

typedef struct {
    uint32_t points; /* up to 100 */
    bool ends;
} QuarryOrder;

typedef struct {
    uint32_t points;
} QuarryResult;

typedef struct {
    uint32_t words[QUARRY_NOISE_WORDS];
} QuarryNoise;

enum { NOISE = CRATE + 1 };

const rtk_game* quarry(void);

/* A host, its clients of any kind, and the clock that they share. */
typedef struct {
    rtk_host* host;
    rtk_client* clients[MAX_PARTY_CLIENTS];
    rtk_client_state states[MAX_PARTY_CLIENTS];
    uint32_t count;
    uint64_t now_us;
    WorkshopInput input; /* every client's */
} Party;

/* A description with no game gets the quarry, here and below. */
Party party_open(rtk_host_desc desc);
void party_close(Party* party);

/* A local client, unless it has an address or a transport. */
rtk_client* party_add(Party* party, rtk_client_desc desc);

void party_frame(Party* party, uint64_t length_us);
void party_run(Party* party, uint32_t frames);

/* Until the latest client is in that state. Fails the test after a minute. */
void party_await(Party* party, rtk_client_state state);

/* A relay service: its users are known by long ids, and it fails the test if it is given more than it can carry. */
typedef struct RelayService RelayService;

typedef struct {
    RelayService* service;
    rtk_address id;
    rtk_transport transport;
} RelayUser;

struct RelayService {
    uint32_t mtu, loses_every; /* the second is 0 for no loss */
    RelayUser users[4];
    struct {
        rtk_address from, to;
        size_t size;
        uint8_t bytes[RTK_MAX_DATAGRAM_BYTES];
    } queue[256];
    uint32_t queued, carried;
    size_t largest;
};

/* Each user's transport says that it has the MTU. Free it with free. */
RelayService* relay_service_create(uint32_t mtu);

/* For an rtk_log_function, whose context is one of these. */
typedef struct {
    char text[8192];
} LogText;

void keep_line(void* log_text, const char* line);

/* How many the process has: "fd" for descriptors, or "task" for threads. */
size_t count_own(const char* kind);
