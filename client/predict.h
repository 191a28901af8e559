/* The client's own copy of one level, which runs ahead of the server's word: confirm, compare, restore and replay. */
#pragma once

#include "client/exact/script.h"
#include "client/follower.h"
#include "client/present.h"
#include "client/thin/reconcile.h"

typedef struct {
    Follower* follower;
    rtk_match* match;
    Roles roles;
    Presenter presenter;
    uint32_t confirmed_tick; /* that the prediction starts from; 0 until the world is there */
    uint32_t max_lead; /* in ticks beyond the server's */
    uint32_t queued_tick; /* the latest that has an input */
    ARRAY(Input) inputs; /* circular, by tick */

    /* A thin client's. */
    View view;
    Reconciler reconciler;

    /* An exact client's. */
    Script script;
    ARRAY(TickInput) guesses; /* circular: what each predicted tick was run with */
    bool hears_events; /* not those of the ticks that it runs while loading */
} Predictor;

Predictor* predictor_create(Follower* follower, rtk_error* error);
void predictor_destroy(Predictor* predictor);

bool predictor_begin_epoch(Predictor* predictor, const Control* epoch, rtk_error* error);

static inline uint32_t predictor_tick(const Predictor* predictor)
{
    return match_tick_number(predictor->match);
}

/* The input of one of the latest `max_lead` ticks that were queued. */
static inline Input* predictor_input(const Predictor* predictor, uint32_t tick)
{
    return &predictor->inputs.items[tick % predictor->inputs.count];
}

/* Queues what the server will have guessed, near enough, for ticks that it is too late to send an input for. */
void predictor_queue_guesses(Predictor* predictor, uint32_t last_tick);

/* Takes in all that the server has said, and skips ahead to it if it is behind. Fails if that is invalid. */
bool predictor_reconcile(Predictor* predictor, rtk_error* error);

/* Of the game's, since the last update. A thin client finds them by comparing, and an exact one would hash them. */
void predictor_undo_edits(Predictor* predictor);

/* Runs the next tick, which has been queued. */
void predictor_step(Predictor* predictor);

/* ---- For the two ways of following a match ---- */

void predictor_roll_back(Predictor* predictor, uint32_t tick);

/* Each leaves the world at the confirmed tick if the ticks since must be run again. */
bool thin_reconcile(Predictor* predictor, rtk_error* error);
bool exact_reconcile(Predictor* predictor, rtk_error* error);

/* Brings the world up to the view, if it is behind. */
void thin_catch_up(Predictor* predictor);

void exact_step(Predictor* predictor);
