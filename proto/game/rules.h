/* A game that has been checked, with the tables that hold its state. Every match of the game shares one. */
#pragma once

#include "box2d/world/world.h"

#include <retick/game.h>

/* These follow the world's tables, and are followed by one for each kind of entity. */
enum { MATCH = WORLD_TABLE_COUNT, PLAYERS, BODY_ENTITIES, FIRST_KIND };

/* The game's data follows a header in each record. */
typedef struct {
    uint64_t secret_seed, shared_seed;
} MatchHeader;

/* Of a player or an entity. */
typedef struct {
    uint32_t generation, spare;
    rtk_body body;
} ObjectHeader;

enum { HEADER_BYTES = 16 };

typedef struct {
    const rtk_game* game;
    uint32_t max_players;
    uint32_t table_count;
    TableDesc tables[MAX_TABLES]; /* the world's included */
    uint64_t tables_hash; /* of every field table, the input's too */
} Rules;

/* The game must outlive them. */
Rules* rules_create(const rtk_game* game, rtk_error* error);
void rules_destroy(Rules* rules);
