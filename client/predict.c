#include "client/predict.h"

/* The ring also reaches back to the time at which an exact client shows what it interpolates. */
enum { MAX_LEAD_MS = 1500, MAX_INTERPOLATION_MS = 1000 };

#define NOTICEABLE_DISTANCE 0.02f

static bool recall_from_view(void* context, rtk_body body, double ticks, Pose* pose)
{
    const View* view = context;
    return RTK_SAME(view_body(view, body.id), body) && view_pose_at(view, body, ticks, pose);
}

Predictor* predictor_create(Follower* follower, rtk_error* error)
{
    const Rules* rules = follower->schema->rules;
    uint32_t max_lead = ticks_in_ms(MAX_LEAD_MS, follower->label.tick_rate);
    rtk_world_desc desc = rules_world_desc(rules, rtk_world_defaults(), follower->label.tick_rate,
        max_lead + (follower->is_exact ? ticks_in_ms(MAX_INTERPOLATION_MS, follower->label.tick_rate) : 0));
    rtk_match* match = match_create(rules, &desc, error);
    if (!match)
        return NULL;
    Predictor* predictor = NEW(Predictor);
    *predictor = (Predictor) { .follower = follower,
        .match = match,
        .roles = { match, follower->is_exact ? NULL : &predictor->view, .player = RTK_NOBODY },
        .presenter.roles = &predictor->roles,
        .max_lead = max_lead };
    ARRAY_RESIZE(predictor->inputs, max_lead + 1);
    FOR_EACH (input, predictor->inputs)
        *input = follower->schema->neutral_input;
    if (follower->is_exact) {
        script_init(&predictor->script, follower->schema);
        ARRAY_RESIZE(predictor->guesses, max_lead + 1);
        FOR_EACH (guess, predictor->guesses)
            tick_input_init(guess, rules);
    } else {
        view_init(&predictor->view, follower->schema, &follower->evidence.log, follower->label.tick_rate, 0);
        reconciler_init(&predictor->reconciler, &predictor->view, &predictor->roles, match);
        match->is_mirror = true;
        match->world->recall = recall_from_view;
        match->world->recall_context = &predictor->view;
    }
    return predictor;
}

void predictor_destroy(Predictor* predictor)
{
    if (!predictor)
        return;
    presenter_free(&predictor->presenter);
    reconciler_free(&predictor->reconciler);
    view_free(&predictor->view);
    script_free(&predictor->script);
    FOR_EACH (guess, predictor->guesses)
        tick_input_free(guess);
    ARRAY_FREE(predictor->guesses);
    ARRAY_FREE(predictor->inputs);
    roles_free(&predictor->roles);
    match_destroy(predictor->match);
    memory_free(predictor);
}

bool predictor_begin_epoch(Predictor* predictor, const Control* epoch, rtk_error* error)
{
    Follower* follower = predictor->follower;
    /* The replay from there would outrun the ring. */
    if (follower->is_exact && epoch->epoch.tick < predictor->confirmed_tick)
        return FAIL(error, RTK_ERROR_FORMAT, "the server went back on its final ticks");
    if (follower->is_exact)
        return script_begin_epoch(&predictor->script, epoch, error);
    view_free(&predictor->view);
    view_init(&predictor->view, follower->schema, &follower->evidence.log, follower->label.tick_rate,
        (uint32_t)epoch->epoch.tick);
    presenter_doubt_all(&predictor->presenter);
    reconciler_suspect_all(&predictor->reconciler);
    return true;
}

void predictor_queue_guesses(Predictor* predictor, uint32_t last_tick)
{
    const Schema* schema = predictor->follower->schema;
    uint32_t first = predictor->queued_tick;
    if (last_tick <= first)
        return;
    Input guess = *predictor_input(predictor, first);
    for (uint32_t tick = MAX(first, last_tick - MIN(last_tick, predictor->max_lead)) + 1; tick <= last_tick; tick++) {
        input_guess(&schema->rules->input, &guess, tick - first, predictor->follower->label.tick_rate);
        input_settle(schema, &guess);
        *predictor_input(predictor, tick) = guess;
    }
    predictor->queued_tick = last_tick;
}

/* An event about what is shown in the past would come before its cause. */
static bool is_foreseeable(const Predictor* predictor, const GameEvent* event)
{
    rtk_player player = predictor->follower->player;
    return event->type < ORDER_KICK && player != RTK_NOBODY
        && (event->player == player
            || (RTK_IS_NULL(event->about) ? event->player == RTK_NOBODY
                                          : id_set_has(&predictor->roles.predicted, event->about.id)));
}

void predictor_step(Predictor* predictor)
{
    uint32_t tick = predictor_tick(predictor) + 1, count = 0;
    if (predictor->follower->is_exact)
        exact_step(predictor);
    else
        match_predict_tick(predictor->match, predictor->follower->player, predictor_input(predictor, tick),
            &predictor->roles.predicted);
    const GameEvent* events = match_events(predictor->match, tick, &count);
    for (uint32_t i = 0; i < count; i++)
        if (is_foreseeable(predictor, &events[i]))
            news_foresee(&predictor->follower->news, tick, &events[i]);
}

void predictor_undo_edits(Predictor* predictor)
{
    if (predictor->follower->is_exact && predictor->confirmed_tick > 0)
        world_restore(predictor->match->world, predictor_tick(predictor));
}

void predictor_roll_back(Predictor* predictor, uint32_t tick)
{
    news_undo(&predictor->follower->news, tick);
    predictor->follower->stats.rollbacks += tick < predictor_tick(predictor);
    world_restore(predictor->match->world, tick);
}

typedef struct {
    rtk_body body;
    rtk_vec2 position;
    uint8_t teleports;
} Whereabouts;

static Whereabouts own_whereabouts(const Predictor* predictor)
{
    rtk_player player = predictor->follower->player;
    rtk_body body =
        player_header(predictor->match, player) ? rtk_player_body(predictor->match, player) : (rtk_body) { 0 };
    const BodyCache* cache = RTK_IS_NULL(body) ? NULL : body_cache(predictor->match->world, body.id);
    return cache ? (Whereabouts) { body, cache->motion->pose.position, cache->built.teleports } : (Whereabouts) { 0 };
}

bool predictor_reconcile(Predictor* predictor, rtk_error* error)
{
    Follower* follower = predictor->follower;
    bool had_world = predictor->confirmed_tick > 0;
    if (!follower->is_exact)
        thin_catch_up(predictor);
    uint32_t present = predictor_tick(predictor);
    Whereabouts before = own_whereabouts(predictor);
    roles_update(
        &predictor->roles, follower->player, follower->is_exact ? predictor->confirmed_tick : predictor->view.tick);
    if (had_world)
        presenter_before_correction(&predictor->presenter);
    if (!(follower->is_exact ? exact_reconcile(predictor, error) : thin_reconcile(predictor, error)))
        return false;
    for (; predictor_tick(predictor) < present; follower->stats.replayed_ticks++)
        predictor_step(predictor);
    presenter_after_correction(&predictor->presenter);

    Whereabouts after = own_whereabouts(predictor);
    follower->stats.corrections += present > predictor->confirmed_tick && RTK_SAME(before.body, after.body)
        && before.teleports == after.teleports
        && vec_length(vec_sub(after.position, before.position)) > NOTICEABLE_DISTANCE;
    return true;
}
