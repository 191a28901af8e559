/* Between the supervisor and a worker: JSON objects, a line each. Sending never blocks. */
#pragma once

#include "box2d/base/memory.h"
#include "server/json/record.h"

#include <uv.h>

/* What a worker is started with, besides the standard three. */
enum { INTERCOM_DESCRIPTOR = 3, SOCKET_DESCRIPTOR, BEACON_DESCRIPTOR, LOCK_DESCRIPTOR, DESCRIPTOR_COUNT };

typedef struct {
    uv_pipe_t pipe;
    Bytes inbox;
    Bytes attachment; /* of the message that is being heard, whose hearer may take it */
    uint32_t attachment_size;
    void (*on_message)(
        void* context, json_t* message); /* it stays the intercom's, and is NULL once the other end is gone */
    void* context;
} Intercom;

/* Once the pipe is open. */
void intercom_listen(Intercom* intercom, void (*on_message)(void* context, json_t* message), void* context);

/* Takes the message. */
void intercom_send(Intercom* intercom, json_t* message);

/* Takes the bytes, and attaches them to the next message. They go as they are, which costs far less than JSON. */
void intercom_attach(Intercom* intercom, Bytes bytes);

/* For what may be dropped rather than pile up. */
bool intercom_is_congested(const Intercom* intercom);

/* An error as a reply, and back again. The second returns whether the reply is no error; NULL is one. */
json_t* json_of_error(const rtk_error* error);
bool reply_is_good(const json_t* reply, rtk_error* error);
