#include "tools/pages/replay_page.h"

#include "tools/inspect/progress.h"

typedef struct {
    WebPage* page;
    Witness* witness;
    const Rules* rules;
    uint32_t end; /* the place after the last tick to show */
    const StoredTick* shown; /* the last that was */
    uint32_t shown_epoch;
    Still keyframe;
    rtk_error hindrance; /* the first */
} Filming;

/* A view has only the ticks that were sent, so a short step is no gap in it. */
static bool has_gap_before(const Filming* it, const StoredTick* tick)
{
    uint32_t longest_step = it->witness->is_view ? tick_rate_of(it->witness) / 2 : 1;
    for (; it->shown && tick > it->shown; tick--)
        if (tick->row.tick - tick[-1].row.tick > longest_step)
            return true;
    return false;
}

static void show(Filming* it, const StoredTick* tick, uint32_t epoch, const Still* still)
{
    json_t* moment = json_pack("{s:[o]}", "frames", page_frame(it->page, 0, still));
    if (has_gap_before(it, tick))
        json_object_set_new(moment, "after_gap", json_true());
    if (it->shown && epoch != it->shown_epoch)
        json_object_set_new(moment, "starts_over", json_true());
    page_add_moment(it->page, still->tick, moment);
    it->shown = tick;
    it->shown_epoch = epoch;
}

/* Of those from one tick to another, or NULL. Of two at one tick, the later is of a new level. */
static const StoredKeyframe* earliest_keyframe(const Recording* recording, uint32_t from_tick, uint32_t to_tick)
{
    const StoredKeyframe* earliest = NULL;
    FOR_EACH (keyframe, recording->keyframes)
        if (keyframe->tick >= from_tick && keyframe->tick <= (earliest ? earliest->tick : to_tick))
            earliest = keyframe;
    return earliest;
}

/* Shows the tick at this place, or else the next keyframe. Returns the place that it came to. */
static uint32_t show_from(Filming* it, uint32_t place)
{
    Recording* recording = &it->witness->recording;
    const StoredTick* tick = &recording->ticks.items[place];
    rtk_error why;
    const Still* still = witness_state(it->witness, tick->row.tick, it->rules, &why);
    if (still)
        return show(it, tick, tick->epoch, still), place;
    it->hindrance = it->hindrance.code ? it->hindrance : why;
    const StoredKeyframe* keyframe =
        earliest_keyframe(recording, tick->row.tick, recording->ticks.items[it->end - 1].row.tick);
    if (!keyframe)
        return it->end - 1;
    place = recording_place_of(recording, keyframe->tick);
    if (still_from_keyframe(&it->keyframe, recording, keyframe, NULL))
        show(it, &recording->ticks.items[place], keyframe->epoch, &it->keyframe);
    return place;
}

/* Where ticks are skipped anyway, a keyframe nearby saves replaying up to one. */
static uint32_t place_after(const Filming* it, uint32_t place, uint32_t stride)
{
    const Recording* recording = &it->witness->recording;
    const StoredTick* wanted = &recording->ticks.items[place + stride];
    const StoredKeyframe* keyframe = stride > 1 && place + stride + 1 < it->end
        ? earliest_keyframe(recording, (wanted - stride / 2)->row.tick, wanted->row.tick)
        : NULL;
    return keyframe ? recording_place_of(recording, keyframe->tick) : place + stride;
}

/* In places; 0 at the end. Without the game only keyframes take room, and from any place it comes to the next. */
static uint32_t stride_from(const Filming* it, uint32_t place)
{
    Recording* recording = &it->witness->recording;
    uint32_t ticks_left = it->end - 1 - place, keyframes_left = 0;
    if (it->witness->is_view || replay_is_possible(recording_description(recording, 0, NULL), it->rules, NULL))
        return page_stride(it->page, ticks_left);
    FOR_EACH (keyframe, recording->keyframes)
        keyframes_left += keyframe->tick > recording->ticks.items[place].row.tick
            && keyframe->tick <= recording->ticks.items[it->end - 1].row.tick;
    keyframes_left = MIN(MAX(keyframes_left, 1U), ticks_left);
    uint32_t stride = page_stride(it->page, keyframes_left);
    return stride > 1 ? stride * (ticks_left / MAX(keyframes_left, 1U)) : stride;
}

bool page_add_recording(
    WebPage* page, Witness* witness, const Rules* rules, uint32_t from_tick, uint32_t to_tick, rtk_error* error)
{
    const Recording* recording = &witness->recording;
    uint32_t first = recording_place_of(recording, from_tick);
    Filming it = { page, witness, rules,
        .end = recording_place_of(recording, to_tick) + (witness_tick(witness, to_tick) != NULL) };
    if (first >= it.end)
        return FAIL(error, RTK_ERROR_ARGUMENT, "it has no tick in that range: it runs from %u to %u",
            witness_first_tick(witness), witness_last_tick(witness));
    for (uint32_t place = show_from(&it, first), stride = 0; (stride = stride_from(&it, place)) > 0;) {
        place = show_from(&it, place_after(&it, place, stride));
        progress_show(place - first, it.end - first);
    }
    progress_end();
    still_free(&it.keyframe);
    if (!it.shown)
        return FAIL(error, RTK_ERROR_STATE, "there is no keyframe to show, and %s", it.hindrance.message);
    if (it.hindrance.code)
        page_note(page, "Only keyframes are shown where it cannot be replayed: %s.", it.hindrance.message);
    return true;
}
