/* Guesses, late input and the server's rollbacks. */
#include "server/match/timeline.h"
#include "tests/support/test.h"
#include "tests/support/workshop.h"

typedef struct {
    Schema* schema;
    Timeline timeline;
    ReplayBudget budget;
    TimelineCounts counts;
} Authority;

static Authority* begin(void)
{
    Authority* it = NEW(Authority);
    it->schema = schema_create(&WORKSHOP, NULL);
    it->budget.ticks_per_second = 1e6;
    rtk_match* match = match_create(it->schema->rules, NULL, NULL);
    match_begin(match, 1, 2, NULL);
    timeline_init(&it->timeline, it->schema, match, 100, &it->budget, &it->counts);
    timeline_notify(&it->timeline, NOTICE_JOIN, 0);
    timeline_notify(&it->timeline, NOTICE_JOIN, 1);
    return it;
}

static void end(Authority* it)
{
    match_destroy(it->timeline.match);
    timeline_free(&it->timeline);
    schema_destroy(it->schema);
    memory_free(it);
}

static bool hear(Authority* it, rtk_player player, uint32_t tick, WorkshopInput value)
{
    Input input = { 0 };
    memcpy(&input, &value, offsetof(WorkshopInput, hook) + 1);
    return timeline_hear(&it->timeline, (uint64_t)timeline_tick(&it->timeline) * 16667, player, tick, &input, 1);
}

static void advance_to(Authority* it, uint32_t tick)
{
    while (timeline_tick(&it->timeline) < tick) {
        timeline_advance(&it->timeline);
        while (timeline_next_final(&it->timeline, false))
            continue;
    }
}

static const WorkshopPlayer* player_data(const Authority* it, rtk_player player)
{
    return rtk_player_data(it->timeline.match, player);
}

static WorkshopInput scripted(rtk_player player, uint32_t tick)
{
    uint64_t bits = scramble(tick / 25 * 2 + player + 1);
    return (
        WorkshopInput) { (float)(bits % 3) - 1, (float)(bits >> 8 & 3), tick % 50 == player, .hook = bits >> 16 & 1 };
}

static uint64_t hash_with_lateness(uint32_t ticks_late, TimelineCounts* counts)
{
    Authority* it = begin();
    /* A tick waits for nobody who has yet to be heard. */
    hear(it, 1, 1, scripted(1, 1));
    for (uint32_t tick = 1; tick <= 210; tick++) {
        hear(it, 0, tick, scripted(0, tick));
        if (tick > ticks_late)
            hear(it, 1, tick - ticks_late, scripted(1, tick - ticks_late));
        advance_to(it, tick);
        if (tick > 2 * ticks_late)
            assert_int_equal(it->timeline.final_tick, tick - MIN(ticks_late, 6U));
    }
    uint64_t hash = ring_frame(&it->timeline.match->world->ring, 200)->hash;
    *counts = it->counts;
    end(it);
    return hash;
}

TEST(input_within_the_late_window_gives_the_timeline_of_input_on_time)
{
    TimelineCounts counts;
    uint64_t on_time = hash_with_lateness(0, &counts);
    assert_int_equal(counts.rollbacks, 0);
    for (uint32_t late = 1; late <= 6; late++) {
        assert_int_equal(hash_with_lateness(late, &counts), on_time);
        assert_int_equal(counts.lost_inputs, 0);
        /* Only an input that differs from its guess costs a rollback. */
        assert_between(counts.rollbacks, 5, 20);
    }
    assert_int_not_equal(hash_with_lateness(7, &counts), on_time);
    assert_int_equal(counts.rollbacks, 0);
    assert_int_equal(counts.lost_inputs, 202);
}

TEST(a_silent_player_keeps_aim_moves_for_150_ms_and_presses_nothing)
{
    Authority* it = begin();
    hear(it, 0, 1, (WorkshopInput) { .move = 1, .aim = 2, .fire = true });
    advance_to(it, 60);
    assert_near(player_data(it, 0)->travel, 1 + 9, 0);
    assert_near(player_data(it, 0)->aim, 2, 0);
    assert_int_equal(player_data(it, 0)->shots, 1);
    end(it);
}

TEST(an_input_is_never_replaced_and_one_from_far_ahead_is_refused)
{
    Authority* it = begin();
    assert_true(hear(it, 0, 5, (WorkshopInput) { .fire = true }));
    assert_true(hear(it, 0, 5, (WorkshopInput) { .move = 1 }));
    assert_false(hear(it, 0, 500, (WorkshopInput) { .move = 1 }));
    assert_false(hear(it, 0, UINT32_MAX, (WorkshopInput) { .move = 1 }));
    advance_to(it, 600);
    assert_true(player_data(it, 0)->shots == 1 && player_data(it, 0)->travel == 0);
    end(it);
}

static uint64_t rollbacks_for_a_player_who_is_always_late(double budget)
{
    Authority* it = begin();
    it->budget.ticks_per_second = budget;
    for (uint32_t tick = 10; tick < 610; tick++) {
        advance_to(it, tick);
        hear(it, 0, tick - 3, (WorkshopInput) { .aim = (float)tick / 200 });
    }
    uint64_t rollbacks = it->counts.rollbacks;
    assert_true(it->counts.lost_inputs > 300);
    end(it);
    return rollbacks;
}

TEST(a_player_who_is_late_on_purpose_runs_out_of_rollbacks)
{
    assert_between(rollbacks_for_a_player_who_is_always_late(1e6), 60, 20 + 5 * 10);
    assert_between(rollbacks_for_a_player_who_is_always_late(8), 15, 22);
}

TEST(a_rollback_across_a_change_of_player_keeps_each_ones_inputs)
{
    Authority* it = begin();
    for (uint32_t tick = 1; tick <= 30; tick++)
        hear(it, 0, tick, (WorkshopInput) { .move = 1 });
    hear(it, 1, 8, (WorkshopInput) { 0 });
    advance_to(it, 10);
    timeline_notify(&it->timeline, NOTICE_LEAVE, 0);
    timeline_notify(&it->timeline, NOTICE_JOIN, 0);
    advance_to(it, 12);
    hear(it, 1, 9, (WorkshopInput) { .fire = true });
    advance_to(it, 30);
    assert_int_equal(it->counts.rollbacks, 1);
    assert_true(player_data(it, 0)->travel == 0 && player_data(it, 1)->shots == 1);
    end(it);
}

RUN_TESTS(CASE(input_within_the_late_window_gives_the_timeline_of_input_on_time),
    CASE(a_silent_player_keeps_aim_moves_for_150_ms_and_presses_nothing),
    CASE(an_input_is_never_replaced_and_one_from_far_ahead_is_refused),
    CASE(a_player_who_is_late_on_purpose_runs_out_of_rollbacks),
    CASE(a_rollback_across_a_change_of_player_keeps_each_ones_inputs))
