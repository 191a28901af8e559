/* Calling someone else's HTTP API. It blocks, so the daemon does it on a thread. */
#pragma once

#include "box2d/base/memory.h"
#include "server/json/record.h"

typedef struct {
    const char *method, *base_url, *path;
    const char* token; /* NULL for none */
    const json_t* body; /* NULL for none */
    long limit_ms; /* 0 for none */
} Request;

/* Any status but a success is an error, with the answer's own words if it has any. */
bool request_bytes(const Request* request, Bytes* answer, rtk_error* error);
json_t* request_json(const Request* request, rtk_error* error);

/* As one part of a path. */
void escape_for_path(const char* text, char* escaped, size_t capacity);
