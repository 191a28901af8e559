/* A recording's header, as read. It need not be of this version or of any game that we have, and is not trusted. */
#pragma once

#include "box2d/state/layout.h"
#include "proto/game/input.h"
#include "proto/record/blocks.h"

enum { MAX_SECTIONS = 32, MAX_FACTS = 64 };

/* Both are printable text. */
typedef struct {
    char name[32], value[96];
} Fact;

typedef ARRAY(Fact) Facts;

typedef struct {
    const char* name;
    TableKind kind;
    rtk_layout layout;
    uint32_t id_limit, section;
    uint32_t entity_kind; /* plus one, or 0 */
} TableInfo;

typedef struct {
    const char* name;
    rtk_layout data;
} EventInfo;

typedef struct {
    Facts about, build, settings;
    bool is_view;
    uint32_t max_players;
    ARRAY(const char*) sections;
    ARRAY(TableInfo) tables;
    rtk_layout input, notices[NOTICE_KIND_COUNT];
    ARRAY(EventInfo) events;
    ARRAY(void*) allocations;
} Description;

Description* description_read(Block header, rtk_error* error);
void description_destroy(Description* description);

/* "" if there is none. */
const char* fact_of(const Facts* facts, const char* name);
void facts_add(Facts* facts, const char* name, const char* value);

/* NO_ID if there is none. */
uint32_t table_named(const Description* description, const char* name);
