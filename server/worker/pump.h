/* Runs a server on a real socket and clock, with as few system calls and wakings as its matches allow. */
#pragma once

#include "proto/system/socket.h"
#include "server/match/server.h"

enum { BATCH_DATAGRAMS = 32 };

typedef struct {
    struct mmsghdr headers[BATCH_DATAGRAMS];
    struct iovec parts[BATCH_DATAGRAMS];
    SocketAddress addresses[BATCH_DATAGRAMS];
    uint8_t bytes[BATCH_DATAGRAMS][RTK_MAX_DATAGRAM_BYTES + 1];
    uint32_t count, taken;
} DatagramBatch;

/* It must not move. */
typedef struct {
    int socket;
    rtk_transport transport; /* for the server's config */
    DatagramBatch in, out;
    uint64_t busy_us;
} Pump;

void pump_init(Pump* pump, int socket);

/* Takes what has arrived and runs what is due, for a few milliseconds at most. Call it again when the socket is
 * readable, or at the time that it returns. */
uint64_t pump_run(Pump* pump, Server* server);

/* For what the server sent outside of that. */
void pump_flush(Pump* pump);
