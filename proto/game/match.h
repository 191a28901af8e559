/* One match's state, and the tick that the server, clients and tools all run. */
#pragma once

#include "box2d/base/random.h"
#include "box2d/state/layout.h"
#include "proto/game/failures.h"
#include "proto/game/input.h"

/* The callback that is running. It is set afresh for each, so none of it is state. */
typedef struct {
    Random random;
    uint64_t actor; /* the identity of the player or entity that it is for, mixed with which callback it is */
    uint32_t spawn_count;
    uint8_t owner; /* that player, or that entity's owner, plus one */
} Running;

struct rtk_match {
    const Rules* rules;
    rtk_world* world;
    Running running;
    bool is_in_tick;
    bool is_mirror; /* a thin client's, whose records need not all be of one tick */
    uint32_t input_tick; /* the one that is being run */
    uint64_t viewers; /* a bit for each player that has one of the viewpoints in it */
    Viewpoint viewpoints[RTK_MAX_PLAYERS];
    ARRAY(rtk_entity) to_update, destroyed;

    const char *callback, *updated_kind; /* as in Occasion */
    bool has_asked_for_free_slot; /* in this callback: no failure, but a likely cause of a crash */
    Failures failures; /* for whoever runs the match to take */
    uint64_t stand_in[MAX_RECORD_BYTES / 8]; /* for data that the game may not keep */
};

/* What a tool knows of all the matches in its process, its clients' included. */
typedef struct {
    const rtk_match* running; /* the one whose callback is, or NULL */
    Failures failures;
    Failure last_failure;
} MatchWatch;

/* NULL except in a tool, whose matches share one thread. It is global because a signal handler needs it. */
extern MatchWatch* match_watch;

/* With an empty world. */
rtk_match* match_create(const Rules* rules, const rtk_world_desc* desc, rtk_error* error);
void match_destroy(rtk_match* match);

/* Runs the game's set-up on whatever the world holds by now, and saves tick 0. The parameters may be NULL. */
void match_begin(rtk_match* match, uint64_t secret_seed, uint64_t shared_seed, const void* parameters);

/* The same for a later level, which carries on from the last one's present tick. All but bots start away. */
void match_begin_level(rtk_match* match, const rtk_match* last, const char* level);

/* Both save the tick into the ring. The second is a thin client's, and its player may be RTK_NOBODY. */
uint64_t match_tick(rtk_match* match, const TickInput* input);
void match_predict_tick(rtk_match* match, rtk_player player, const Input* input, const IdSet* predicted_bodies);

/* Around a callback that may only read, between ticks. Whatever it writes to game data is undone. The name is NULL for
 * a reader that is not the game. */
void match_begin_asking(rtk_match* match, const char* callback);
void match_end_asking(rtk_match* match);

/* Says which callback runs from now on, if any, and returns which did. */
const char* match_note_callback(rtk_match* match, const char* callback);
Occasion match_occasion(const rtk_match* match);

/* Calls that fail within a callback are noted without this. The function may be NULL. */
void match_note_failure(rtk_match* match, const char* function, const char* message);

#define PUBLIC_MATCH_CALL(match) PUBLIC_CALL((match) ? (match)->world : NULL)

static inline const MatchHeader* match_header(const rtk_match* match)
{
    return table_read(&match->world->tables[MATCH], 0);
}

/* Whether the tick that is being run comes after the one that ended the match. */
static inline bool match_is_past_its_end(const rtk_match* match)
{
    return match->is_in_tick && match_header(match)->end_tick != 0 && match->input_tick > match_header(match)->end_tick;
}

static inline uint32_t match_tick_number(const rtk_match* match)
{
    return match->world->settings->tick;
}

static inline uint32_t range_of_player(rtk_player player)
{
    _Static_assert(RTK_NOBODY + 1 == 0, "nobody's range is the match's");
    return 1 + player;
}

static inline bool is_made_by(uint32_t id, rtk_player player)
{
    return player != RTK_NOBODY && range_of_id(id) == range_of_player(player);
}

/* NULL unless it is present. */
static inline const ObjectHeader* player_header(const rtk_match* match, rtk_player player)
{
    const ObjectHeader* header = table_find(&match->world->tables[PLAYERS], player);
    return header && generation_is_live(header->generation) ? header : NULL;
}

/* Checks a caller's player, and the match too. */
bool match_accepts_player(rtk_match* match, rtk_player player);

/* Empties again the slots of entities that this tick destroyed, which the game may have gone on writing to. */
void match_sweep_destroyed(rtk_match* match);

/* Whether a thin client runs this entity's updates. */
bool entity_is_predicted(const rtk_match* match, uint32_t slot, const ObjectHeader* entity, rtk_player player,
    const IdSet* predicted_bodies);

typedef struct {
    rtk_entity entity; /* null if it has none */
    uint64_t identity; /* its entity's, or else one that follows from its handle */
} Persona;

/* Of a body as it was at a tick in the ring, or with PRESENT as it is now. */
#define PRESENT UINT32_MAX
Persona body_persona(const rtk_match* match, rtk_body body, uint32_t tick);

rtk_showing body_showing(const rtk_match* match, rtk_body body);

/* Of a tick in the ring, orders included. */
const GameEvent* match_events(const rtk_match* match, uint32_t tick, uint32_t* count);
