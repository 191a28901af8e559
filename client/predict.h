/* The client's own copy of the match, which runs ahead of the view: confirm, compare, restore and replay. */
#pragma once

#include "client/present.h"
#include "client/reconcile.h"

typedef struct {
    rtk_match* match;
    rtk_player player;
    Roles roles;
    Reconciler reconciler;
    Presenter presenter;
    Input* inputs; /* circular, by tick */
    uint32_t max_lead; /* in ticks beyond the view's */
    uint64_t rollbacks, corrections;
} Predictor;

/* It must not move afterwards. Whether or not it succeeds, free it. */
bool predictor_init(Predictor* predictor, View* view, rtk_player player, rtk_error* error);
void predictor_free(Predictor* predictor);

static inline uint32_t predictor_tick(const Predictor* predictor)
{
    return predictor->match->world->settings->tick;
}

/* The input of one of the latest `max_lead` ticks. */
static inline Input* predictor_input(const Predictor* predictor, uint32_t tick)
{
    return &predictor->inputs[tick % (predictor->max_lead + 1)];
}

/* Takes in the view's latest tick, and skips ahead to it if it is behind. */
bool predictor_reconcile(Predictor* predictor, rtk_error* error);

void predictor_step(Predictor* predictor, const Input* input);
