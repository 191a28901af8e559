/* One match's state, and the tick that the server, clients and tools all run. */
#pragma once

#include "box2d/base/random.h"
#include "proto/game/rules.h"

/* Room for any game's input, aligned for any of its members. */
typedef struct {
    _Alignas(8) uint8_t bytes[RTK_MAX_INPUT_BYTES];
} Input;

/* All that enters a match in one tick. A slot may be left and joined in the same one. */
typedef struct {
    uint64_t left, joined; /* a bit for each player */
    const uint8_t* inputs; /* input_stride bytes for each slot */
} TickInput;

static inline size_t input_stride(const Rules* rules)
{
    return (size_t)(rules->game->input.size + 7) / 8 * 8;
}

struct rtk_match {
    const Rules* rules;
    rtk_world* world;
    Random random; /* of the running callback; it is seeded afresh for each, so it is not state */
    ARRAY(rtk_entity) to_update, destroyed;
};

/* With an empty world. */
rtk_match* match_create(const Rules* rules, const rtk_world_desc* desc, rtk_error* error);
void match_destroy(rtk_match* match);

/* Runs the game's set-up on whatever the world holds by now, and saves tick 0. */
void match_begin(rtk_match* match, uint64_t secret_seed, uint64_t shared_seed);

/* Both save the tick into the ring. */
uint64_t match_tick(rtk_match* match, const TickInput* input);
void match_predict_tick(rtk_match* match, rtk_player player, const Input* input, const IdSet* predicted_bodies);

static inline uint32_t range_of_player(rtk_player player)
{
    return 1 + player;
}

/* Empties again the slots of entities that this tick destroyed, which the game may have gone on writing to. */
void match_sweep_destroyed(rtk_match* match);

/* Whether a client runs this entity's updates. */
bool entity_is_predicted(uint32_t slot, const ObjectHeader* entity, rtk_player player, const IdSet* predicted_bodies);
