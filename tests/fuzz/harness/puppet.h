/* The other end of a connection, which has the keys and says whatever an input tells it to. */
#pragma once

#include "proto/link/handshake.h"
#include "server/host/network.h"
#include "tests/fuzz/harness/fuzz.h"

/* Those that mean the same at either end. */
typedef enum {
    VERB_WAIT, /* milliseconds, in a byte; the largest values leap ahead by seconds */
    VERB_CONNECT, /* a byte of CONNECT_ flags */
    VERB_RAW, /* a datagram */
    VERB_HANDSHAKE, /* one that gets its proof, and what else it needs to be heard */
    VERB_SEALED, /* a byte of SEAL_ flags, and ENet's framing */
    VERB_CONTROL,
    VERB_TICKS,
    VERB_CLOSE,
    SHARED_VERB_COUNT
} Verb;

/* A mute puppet agrees keys and then leaves all of ENet to VERB_SEALED. */
enum { CONNECT_MUTE = 1, CONNECT_WITH_TOKEN = 2, CONNECT_WONDERING = 4 };

/* Above a SealedKind. */
enum { SEAL_KIND_BITS = 3, SEAL_TWICE = 4, SEAL_DAMAGED = 8, SEAL_FAR_AHEAD = 16, SEAL_FAR_BEHIND = 32 };

/* An input's length bounds its work, so that a slow one is the fault of the code under test. */
enum { MAX_PUPPET_PARTS = 300 };

typedef struct {
    Host* host;
    rtk_address peer;
    Connection* connection; /* NULL while it has none */
    bool is_mute;
} Puppet;

void puppet_send_raw(const Puppet* puppet, Slice datagram);
void puppet_send_sealed(const Puppet* puppet, Slice flags_and_payload);
void puppet_send_message(const Puppet* puppet, Channel channel, Slice message);

/* Takes in what has come for the connection, and acknowledges it. */
void puppet_hear(const Puppet* puppet, const rtk_address* from, Slice datagram);
void puppet_flush(const Puppet* puppet);

/* Makes any leap, and returns how long is then to be run. */
uint64_t take_wait_us(Slice* rest, Network* network);
