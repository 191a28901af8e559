/* Runs a recording's ticks again, with a game that the caller chose. */
#pragma once

#include "proto/game/match.h"
#include "proto/record/recording.h"

typedef struct {
    Recording* recording;
    const Rules* rules;
    rtk_match* match;
    uint32_t epoch;
    const StoredTick* last; /* whose inputs `input` holds; NULL for none */
    TickInput input, sanitized;
} Replay;

/* Whether this library and these rules can. If not, the error names the build that can. Rules may be NULL. */
bool replay_is_possible(const Description* description, const Rules* rules, rtk_error* error);

void replay_init(Replay* replay, Recording* recording, const Rules* rules);
void replay_free(Replay* replay);

bool replay_load(Replay* replay, const StoredKeyframe* keyframe, rtk_error* error);

/* The tick that it would run next. NULL at the end of its epoch, or at a gap. */
const StoredTick* replay_next(const Replay* replay);

/* Runs that tick, whatever hash comes of it. Fails if its inputs are malformed. */
bool replay_step(Replay* replay, rtk_error* error);

/* Of the tick that it is at. */
const Frame* replay_frame(const Replay* replay);

typedef struct {
    uint32_t ticks; /* that were run, and came out as recorded */
    uint32_t skipped_ticks, skipped_epoch; /* that another build of the game ran, and the last such epoch */
    const StoredTick* first_bad; /* NULL if all did; if not, the replay is left there */
} Verdict;

/* Replays every epoch from its first keyframe, and checks that the later ones load too. If the game was reloaded, it
 * keeps to one build: the one with this hash, or else the last that these rules can replay. `progress` may be NULL. */
bool replay_verify(Replay* replay, uint64_t game_hash, Verdict* verdict,
    void (*progress)(uint64_t done, uint64_t total), rtk_error* error);
