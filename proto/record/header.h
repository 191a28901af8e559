/* Writing a recording's header, which says enough to read all that follows without the game or this version. */
#pragma once

#include "proto/game/rules.h"
#include "proto/wire/control.h"

enum { MATCH_ID_BYTES = 16 };

/* The same on the server and on every client. */
typedef struct {
    uint8_t id[MATCH_ID_BYTES];
    uint64_t started_utc; /* in seconds since 1970 */
    char name[MAX_MATCH_NAME_BYTES + 1];
    uint32_t tick_rate, send_rate, late_window_ticks;
} MatchLabel;

typedef struct {
    char text[2 * MATCH_ID_BYTES + 1];
} LabelText;

LabelText match_id_text(const MatchLabel* label);

/* As 2027-01-04T13:29:03Z, which is also the order of time. */
LabelText match_start_text(const MatchLabel* label);

typedef struct {
    const Rules* rules;
    MatchLabel label;
    uint64_t game_hash; /* 0 if unknown */
    char source[32]; /* "server", "player 3" or "spectator" */
} Preface;

/* A section is a group of tables, with a short hash of its own in each tick. */
enum { SECTION_COUNT = 11 };
extern const char* const SECTION_NAMES[SECTION_COUNT];
void sections_of_frame(const Frame* frame, uint32_t table_count, uint16_t sections[SECTION_COUNT]);

enum { BUILD_FACT_COUNT = 12 };

/* Names and values, some of which point into it. */
typedef struct {
    const char* pairs[BUILD_FACT_COUNT][2];
    LabelText simulation, lanes, game_version, game_hash, field_tables;
} BuildFacts;

void build_facts(BuildFacts* facts, const Rules* rules, uint64_t game_hash);

/* Appends a draft. The store's tables are the rules', unless it holds a thin client's view. */
void header_write(Bytes* drafts, const Preface* preface, const Store* store, bool is_view);

/* A field's flags. */
enum { FIELD_REWINDS = 1, FIELD_SERVER_ONLY = 2, FIELD_OWNER_ONLY = 4, FIELD_GUESS_SHIFT = 3 };
