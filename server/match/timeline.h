/* A match's ticks, as its authority runs them. It never waits: a missing input is guessed, and if the real one comes
 * within the late window and differs, the ticks since are run again. */
#pragma once

#include "box2d/base/allowance.h"
#include "proto/game/match.h"

enum { MAX_LATE_WINDOW_MS = 1000, MAX_INPUT_LEAD_SECONDS = 2 };

typedef struct {
    uint64_t inputs; /* ticks for which a player that had started to send should have had one */
    uint64_t late_inputs; /* came after their tick had run, and still counted */
    uint64_t lost_inputs; /* came too late or never, so the guess stood */
    uint64_t rollbacks, replayed_ticks;
} TimelineCounts;

/* Replayed ticks that all the matches of one server share. */
typedef struct {
    Allowance allowance;
    double ticks_per_second;
} ReplayBudget;

typedef struct {
    uint32_t heard_until; /* the first tick with no word from the player */
    bool has_started;
    Input last;
    Allowance rollbacks;
} Voice;

typedef struct {
    rtk_match* match;
    uint32_t late_window_ticks;
    ReplayBudget* budget;
    TimelineCounts* counts;

    uint32_t capacity; /* a power of two, of ticks past and to come */
    TickInput* ticks;
    uint8_t* inputs;
    uint64_t present, joining, leaving;
    uint32_t replay_from; /* 0 for no rollback */
    Voice voices[RTK_MAX_PLAYERS];
} Timeline;

uint32_t late_window_in_ticks(uint32_t late_window_ms, uint32_t tick_rate);

/* The match has begun, and its ring reaches back over the late window. */
void timeline_init(
    Timeline* timeline, rtk_match* match, uint32_t late_window_ms, ReplayBudget* budget, TimelineCounts* counts);
void timeline_free(Timeline* timeline);

/* Both take effect in the next tick. */
void timeline_join(Timeline* timeline, rtk_player player);
void timeline_leave(Timeline* timeline, rtk_player player);

/* Inputs for consecutive ticks. One that was heard before is never replaced. Returns false, and takes none, if they
 * reach too far ahead. */
bool timeline_hear(
    Timeline* timeline, uint64_t now_us, rtk_player player, uint32_t first_tick, const Input* inputs, uint32_t count);

/* Rolls back if late input calls for it, then runs one new tick. */
void timeline_advance(Timeline* timeline);

static inline uint32_t timeline_tick(const Timeline* timeline)
{
    return timeline->match->world->settings->tick;
}

/* The latest tick that no input can change any more. */
uint32_t timeline_final_tick(const Timeline* timeline);
