/* An exact client's part of predicting and reconciling. */
#include "client/predict.h"

static TickInput* guess_for(const Predictor* predictor, uint32_t tick)
{
    return &predictor->guesses.items[tick % predictor->guesses.count];
}

/* Others are taken to hold what they held, for however long: they are not silent, only far away. */
void exact_step(Predictor* predictor)
{
    const Schema* schema = predictor->follower->schema;
    const Rules* rules = schema->rules;
    uint32_t tick = predictor_tick(predictor) + 1;
    rtk_player own = predictor->follower->player;
    TickInput* guess = guess_for(predictor, tick);
    memcpy(guess->inputs, predictor->script.last.inputs, inputs_size(rules));
    FOR_EACH_LIVE (player, &predictor->match->world->tables[PLAYERS]) {
        uint8_t* input = input_of(guess, rules, player);
        if (player == own)
            memcpy(input, predictor_input(predictor, tick), rules->input.size);
        else
            input_guess(&rules->input, input, 0, predictor->follower->label.tick_rate);
    }
    match_tick(predictor->match, guess);
}

static void confirm(Predictor* predictor)
{
    const TickInput* truth = &predictor->script.last;
    rtk_match* match = predictor->match;
    uint32_t tick = ++predictor->confirmed_tick, count = 0;
    if (tick > predictor_tick(predictor) || truth->notices.count > 0
        || memcmp(guess_for(predictor, tick)->inputs, truth->inputs, inputs_size(match->rules)) != 0) {
        predictor_roll_back(predictor, tick - 1);
        match_tick(match, truth);
    }
    script_check(&predictor->script, tick, ring_frame(&match->world->ring, tick)->hash);
    recorder_add_tick(&predictor->follower->evidence.recorder, &match->world->ring, tick, truth);
    const GameEvent* events = match_events(match, tick, &count);
    for (uint32_t i = 0; predictor->hears_events && i < count; i++)
        if (events[i].type < ORDER_KICK)
            news_confirm(&predictor->follower->news, tick, &events[i]);
}

bool exact_reconcile(Predictor* predictor, rtk_error* error)
{
    Script* script = &predictor->script;
    if (script_awaits_snapshot(script))
        return true;
    if (script->snapshot_size > 0) {
        if (!script_load(script, predictor->match->world, error))
            return false;
        predictor->confirmed_tick = script->snapshot_tick;
        recorder_begin(
            &predictor->follower->evidence.recorder, &predictor->match->world->ring, script->snapshot_tick, 0);
        news_undo(&predictor->follower->news, predictor->confirmed_tick);
    }
    ScriptResult result = SCRIPT_WAITING;
    while (predictor->confirmed_tick < MAX_TICK && (result = script_next(script)) == SCRIPT_TICK)
        confirm(predictor);
    predictor_queue_guesses(predictor, predictor->confirmed_tick);
    return result != SCRIPT_BAD || FAIL(error, RTK_ERROR_FORMAT, "the server sent a malformed tick");
}
