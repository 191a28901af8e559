/* The reliable messages. Each is a MessagePack array of integers and strings, of which the first is its type. */
#pragma once

#include "proto/link/connection.h"

enum { MAX_MATCH_NAME_BYTES = 63 };

typedef enum {
    CONTROL_JOIN = 1, /* from a client */
    CONTROL_WELCOME, /* starts an epoch: the client forgets every baseline, and the server sends everything */
    CONTROL_FAREWELL, /* a refusal, or the end of the match */
    CONTROL_RESYNC, /* from a client whose hash did not match, to ask for a new epoch */
} ControlType;

typedef struct {
    ControlType type;
    union {
        struct {
            uint64_t simulation_version, game_version, tables_hash;
            char game[64], match[MAX_MATCH_NAME_BYTES + 1];
        } join;
        struct {
            uint64_t epoch, player, tick, tick_rate;
        } welcome;
        struct {
            uint64_t code; /* an rtk_error_code */
            char reason[256];
        } farewell;
        struct {
            uint64_t epoch;
        } resync;
    };
} Control;

void control_send(Connection* connection, const Control* control);
bool control_read(const void* message, size_t size, Control* control);

bool match_name_check(const char* name, rtk_error* error);
