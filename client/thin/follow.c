/* A thin client's part of reconciling. */
#include "box2d/world/mirror.h"
#include "client/predict.h"

void thin_catch_up(Predictor* predictor)
{
    uint32_t tick = predictor->view.tick;
    rtk_world* world = predictor->match->world;
    predictor_queue_guesses(predictor, tick);
    bool is_near = predictor->confirmed_tick > 0 && tick < predictor_tick(predictor) + predictor->max_lead;
    while (is_near && predictor_tick(predictor) < tick)
        predictor_step(predictor);
    if (!ring_frame(&world->ring, tick))
        mirror_set_tick(world, tick);
}

bool thin_reconcile(Predictor* predictor, rtk_error* error)
{
    Reconciler* reconciler = &predictor->reconciler;
    predictor->confirmed_tick = predictor->view.tick;
    predictor->view.has_news = false;
    reconciler_compare(reconciler);
    /* What cannot have touched the prediction is simply put in its place. It stays a suspect until the view reaches
     * the tick at which that was done, so a rollback before then writes it again. */
    if (!reconciler->needs_replay)
        return reconciler_write(reconciler, error);
    predictor_roll_back(predictor, predictor->view.tick);
    bool is_valid = reconciler_write(reconciler, error);
    world_save(predictor->match->world);
    return is_valid;
}
