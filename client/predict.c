#include "client/predict.h"

#include "box2d/world/mirror.h"

enum { MAX_LEAD_MS = 1500 };

#define NOTICEABLE_DISTANCE 0.02f

bool predictor_init(Predictor* predictor, View* view, rtk_player player, rtk_error* error)
{
    rtk_world_desc desc = rtk_world_defaults();
    desc.tick_rate = view->tracks.tick_rate;
    desc.history_ticks = desc.tick_rate * MAX_LEAD_MS / 1000;
    *predictor = (Predictor) {
        .match = match_create(view->schema->rules, &desc, error), .player = player, .max_lead = desc.history_ticks
    };
    if (!predictor->match)
        return false;
    predictor->inputs = memory_zeroed((predictor->max_lead + 1) * sizeof(Input));
    predictor->presenter = (Presenter) { .view = view, .roles = &predictor->roles, .world = predictor->match->world };
    reconciler_init(&predictor->reconciler, view, &predictor->roles, predictor->match->world, player);
    return true;
}

void predictor_free(Predictor* predictor)
{
    presenter_free(&predictor->presenter);
    reconciler_free(&predictor->reconciler);
    roles_free(&predictor->roles);
    memory_free(predictor->inputs);
    match_destroy(predictor->match);
}

void predictor_step(Predictor* predictor, const Input* input)
{
    Input* kept = predictor_input(predictor, predictor_tick(predictor) + 1);
    memmove(kept, input, sizeof *kept);
    match_predict_tick(predictor->match, predictor->player, kept, &predictor->roles.predicted);
}

static bool correct_and_replay(Predictor* predictor, uint32_t server_tick, rtk_error* error)
{
    rtk_world* world = predictor->match->world;
    uint32_t present = predictor_tick(predictor);
    rtk_body own = view_player_body(predictor->reconciler.view, predictor->player);
    bool was_there = rtk_body_exists(world, own);
    rtk_vec2 believed = was_there ? rtk_body_position(world, own) : vec(0, 0);
    world_restore(world, server_tick);
    if (!reconciler_write(&predictor->reconciler, error))
        return false;
    world_save(world);
    while (predictor_tick(predictor) < present)
        predictor_step(predictor, predictor_input(predictor, predictor_tick(predictor) + 1));
    predictor->rollbacks += present > server_tick;
    if (present > server_tick && was_there && rtk_body_exists(world, own))
        predictor->corrections += vec_length(vec_sub(rtk_body_position(world, own), believed)) > NOTICEABLE_DISTANCE;
    return true;
}

bool predictor_reconcile(Predictor* predictor, rtk_error* error)
{
    rtk_world* world = predictor->match->world;
    Reconciler* reconciler = &predictor->reconciler;
    View* view = reconciler->view;
    if (!ring_frame(&world->ring, view->tick))
        mirror_set_tick(world, view->tick);
    view->has_news = false;
    roles_update(&predictor->roles, view, world, predictor->player,
        (float)(predictor_tick(predictor) - view->tick) * world_tick_seconds(world));
    reconciler_compare(reconciler);

    /* What cannot have touched the prediction is simply put in its place. It stays a suspect until the view reaches
     * the tick at which that was done, so a rollback before then writes it again. */
    presenter_before_correction(&predictor->presenter);
    bool is_valid = reconciler->needs_replay ? correct_and_replay(predictor, view->tick, error)
                                             : reconciler_write(reconciler, error);
    presenter_after_correction(&predictor->presenter);
    return is_valid;
}
