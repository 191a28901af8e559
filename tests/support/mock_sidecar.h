/* A stand-in for Agones' SDK server, on loopback. It takes only the calls that the SDK's OpenAPI files describe. As
 * with the real one, a change to the counter shows at once in the counter's own path, and only later in the GameServer.
 */
#pragma once

#include "tests/support/crowd.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    const char *state, *address;
    bool has_rooms;
    long long rooms, capacity;
    uint32_t allocations;

    const char* failing; /* calls that begin so, as in "PATCH /v1", get an error */
    const char* hanging; /* these get no answer until it is NULL again */
    bool allocates_in_next_patch; /* an allocator gets in just ahead of it */

    uint32_t pings, readings, readies, self_allocations, shutdowns, patches, failures, hangs;
    long long most_on_offer; /* capacity less rooms, after any change */
} Cluster;

typedef struct {
    int socket;
    struct MHD_Daemon* server;
    pthread_mutex_t lock;
    Cluster cluster;
    long long written_rooms, written_capacity;
    char offence[256]; /* the first call that broke the rules */
} MockSidecar;

/* It takes a port and puts that in AGONES_SDK_HTTP_PORT, but refuses connections until it is started. */
MockSidecar* mock_sidecar_create(void);
void mock_sidecar_start(MockSidecar* mock);

/* The test fails if any call broke the rules. */
void mock_sidecar_destroy(MockSidecar* mock);

Cluster mock_sidecar_look(MockSidecar* mock);

/* As a GameServerAllocation that adds one to the counter. */
void cluster_allocate(Cluster* cluster);

/* In both, `it` is the cluster. */
#define CHANGE_CLUSTER(mock, change)                                                                                   \
    do {                                                                                                               \
        pthread_mutex_lock(&(mock)->lock);                                                                             \
        Cluster* it = &(mock)->cluster;                                                                                \
        change;                                                                                                        \
        pthread_mutex_unlock(&(mock)->lock);                                                                           \
    } while (0)

#define AWAIT_CLUSTER(mock, condition)                                                                                 \
    for (Cluster seen, *it = &seen; it; it = NULL)                                                                     \
    AWAIT((seen = mock_sidecar_look(mock), condition))
