/* A match's ticks, as its authority runs them. It never waits: a missing input is guessed, and if the real one comes
 * within the late window and differs, the ticks since are run again. */
#pragma once

#include "box2d/base/allowance.h"
#include "proto/game/match.h"
#include "proto/wire/schema.h"

enum { MAX_LATE_WINDOW_MS = 1000, MAX_INPUT_LEAD_SECONDS = 2, DEPTH_CLASSES = 9 };

typedef struct {
    uint64_t inputs; /* ticks for which a player that had started to send should have had one */
    uint64_t late_inputs; /* came after their tick had run, and still counted */
    uint64_t lost_inputs; /* came too late or never, so the guess stood */
    uint64_t rollbacks, replayed_ticks;
    uint64_t depths[DEPTH_CLASSES]; /* rollbacks of up to 1 tick, 2, 4 and so on */
} TimelineCounts;

/* Replayed ticks that all the matches of one server share. */
typedef struct {
    Allowance allowance;
    double ticks_per_second;
} ReplayBudget;

typedef struct {
    uint32_t heard_until; /* the first tick with no word from the player */
    bool has_started;
    uint32_t command_tick; /* of its latest command */
    Input last;
    Allowance rollbacks;
} Voice;

typedef struct {
    const Schema* schema;
    rtk_match* match;
    uint32_t late_window_ticks;
    ReplayBudget* budget;
    TimelineCounts* counts;

    ARRAY(TickInput) ticks; /* circular: those that are not yet final, and those to come */
    uint64_t speakers; /* a bit for each player who is no bot */
    uint32_t replay_from; /* 0 for no rollback */
    uint32_t final_tick; /* the latest that no input can change any more */
    Voice voices[RTK_MAX_PLAYERS];
} Timeline;

/* The match has begun, and its ring reaches back over the late window. */
void timeline_init(Timeline* timeline, const Schema* schema, rtk_match* match, uint32_t late_window_ms,
    ReplayBudget* budget, TimelineCounts* counts);
void timeline_free(Timeline* timeline);

/* For the next tick. Joins and commands wait while it is crowded, which leaves room for all else. */
void timeline_notify(Timeline* timeline, NoticeKind kind, rtk_player player);
bool timeline_is_crowded(const Timeline* timeline);

/* Whether a ticket or a backend's command awaits the next tick. */
bool timeline_has_backend_notice(const Timeline* timeline);

/* The same, with its data. */
void timeline_post(Timeline* timeline, const Notice* notice);

/* For a player who was in the match before this timeline, and is away until it is heard of. */
void timeline_adopt(Timeline* timeline, rtk_player player);

/* Of a tick that has run and is not yet final, or is running. */
const TickInput* timeline_input_at(const Timeline* timeline, uint32_t tick);

/* It lands on that tick or the first that it still can, and never before the player's last. Returns false if every
 * tick within reach is crowded. */
bool timeline_command(Timeline* timeline, rtk_player player, uint32_t tick, const void* command);

/* Inputs for consecutive ticks. One that was heard before is never replaced. Returns false, and takes none, if they
 * reach too far ahead. */
bool timeline_hear(
    Timeline* timeline, uint64_t now_us, rtk_player player, uint32_t first_tick, const Input* inputs, uint32_t count);

/* Both roll back if late input calls for it, and the second then runs one new tick. */
void timeline_replay(Timeline* timeline);
void timeline_advance(Timeline* timeline);

/* After advancing, call this until it is NULL. Each call makes one more tick final, and gives what entered it, which
 * lasts until the next. With `gives_up`, it waits for no input. */
const TickInput* timeline_next_final(Timeline* timeline, bool gives_up);

/* Carries on in another level or under another schema, from a final tick. With other field tables, what players have
 * sent for the ticks to come is dropped. */
void timeline_change_match(Timeline* timeline, const Schema* schema, rtk_match* match);

static inline uint32_t timeline_tick(const Timeline* timeline)
{
    return match_tick_number(timeline->match);
}
