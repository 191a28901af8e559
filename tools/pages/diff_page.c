#include "tools/pages/diff_page.h"

#include "tools/inspect/progress.h"
#include "tools/inspect/report.h"
#include "tools/pages/replay_page.h"
#include "tools/pages/sequel.h"

#include <math.h>

enum { SECONDS_BEFORE = 1, SECONDS_AFTER = 6 };

/* A little more than the wire's rounding of a position in metres, and of a sine or a cosine. */
#define VIEW_TOLERANCE 0.001

typedef struct {
    WebPage* page;
    const Finding* finding;
    const Witnesses* witnesses;
    const Rules* rules;
    Sequel sequels[2];
    bool has_sequels;
    rtk_error hindrance; /* the first */
} Filming;

/* ---- States ---- */

/* Any witness that had the same state will do. */
static const Still* recorded_state(Filming* it, Witness* side, uint32_t tick)
{
    const StoredTick* wanted = witness_tick(side, tick);
    rtk_error why = { .code = RTK_OK };
    const Still* still = wanted && !side->is_log ? witness_state(side, tick, it->rules, &why) : NULL;
    FOR_EACH (witness, *it->witnesses) {
        const StoredTick* its = *witness == side || (*witness)->is_log ? NULL : witness_tick(*witness, tick);
        if (!still && wanted && its && its->row.hash == wanted->row.hash)
            still = witness_state(*witness, tick, it->rules, &why);
    }
    if (!still && !it->hindrance.code)
        it->hindrance = why;
    return still;
}

static const Still* state_of_side(Filming* it, int side, uint32_t tick)
{
    const Finding* finding = it->finding;
    if (finding->has_states && tick == finding->states_tick)
        return &finding->states[side];
    return it->has_sequels && tick > finding->states_tick ? sequel_state(&it->sequels[side], tick)
                                                          : recorded_state(it, finding->sides[side], tick);
}

static const char* origin_of(const Filming* it, int side, const Still* still)
{
    const Witness* witness = it->finding->sides[side];
    const StoredTick* own = witness_tick(witness, still->tick);
    if (own && own->row.hash == still->hash)
        return witness->is_view && !(own->row.flags & ROW_IS_COMPARABLE) ? "partial" : "recorded";
    return it->sequels[side].is_holding_inputs ? "held" : "continued";
}

static void begin_sequels(Filming* it)
{
    const Finding* finding = it->finding;
    const Witness* authority = finding->sides[0];
    FOR_EACH (witness, *it->witnesses)
        if (!(*witness)->is_view && strcmp(fact_of(&(*witness)->about, "source"), "server") == 0)
            authority = *witness;
    it->has_sequels = finding->has_states && finding->cause != CAUSE_VIEW;
    for (int side = 0; side < 2 && it->has_sequels; side++) {
        rtk_error why;
        it->has_sequels = sequel_begin(&it->sequels[side], it->witnesses, finding->sides[side], authority,
            &finding->states[side], it->rules, &why);
        it->hindrance = it->has_sequels ? it->hindrance : why;
    }
}

/* ---- Moments ---- */

/* What a view lacks may only be hidden from it. */
static void add_spread(json_t* moment, const WebPage* page, Witness* const sides[2])
{
    const Sketch *a = &page->writers[0].shown, *b = &page->writers[1].shown;
    double tolerance = sides[0]->is_view != sides[1]->is_view ? VIEW_TOLERANCE : 0, greatest = 0;
    uint32_t shared = 0, apart = 0;
    FOR_EACH (left, a->figures) {
        const Figure* right = sketch_find(b, left->id);
        if (!right || (uint8_t)left->generation != (uint8_t)right->generation)
            continue;
        double distance = hypot(
            (double)left->position.x - (double)right->position.x, (double)left->position.y - (double)right->position.y);
        double turn = fmax(fabs((double)(left->sine - right->sine)), fabs((double)(left->cosine - right->cosine)));
        shared++;
        apart += distance > tolerance || turn > tolerance;
        greatest = distance > tolerance ? fmax(greatest, distance) : greatest;
    }
    apart += (sides[1]->is_view ? 0 : a->figures.count - shared) + (sides[0]->is_view ? 0 : b->figures.count - shared);
    json_object_set_new(moment, "distance", json_real(greatest));
    json_object_set_new(moment, "apart", json_integer(apart));
}

static void add_hashes(json_t* moment, Witness* const sides[2], uint32_t tick)
{
    const StoredTick *a = witness_tick(sides[0], tick), *b = witness_tick(sides[1], tick);
    if (!a || !b || sides[0]->is_view || sides[1]->is_view)
        return;
    json_object_set_new(moment, "hashes",
        json_pack("{s:b, s:b, s:I}", "state", a->row.hash != b->row.hash, "inputs",
            a->row.flags & b->row.flags & ROW_HAS_INPUTS && a->row.inputs_hash != b->row.inputs_hash, "sections",
            (json_int_t)differing_sections(sides[0], &a->row, sides[1], &b->row)));
}

static void show(Filming* it, uint32_t tick)
{
    Witness* const* sides = it->finding->sides;
    for (int side = 0; side < 2; side++)
        if (sides[side]->is_view && !witness_tick(sides[side], tick))
            return;
    json_t *frames = json_array(), *origins = json_array();
    json_t* moment = json_pack("{s:o, s:o}", "frames", frames, "origins", origins);
    int shown = 0, whole = 0;
    for (int side = 0; side < 2; side++) {
        const Still* still = state_of_side(it, side, tick);
        const char* origin = still ? origin_of(it, side, still) : NULL;
        json_array_append_new(frames, still ? page_frame(it->page, side, still) : json_null());
        json_array_append_new(origins, origin ? json_string(origin) : json_null());
        shown += origin != NULL;
        whole += origin && strcmp(origin, "partial") != 0;
    }
    if (whole == 2)
        add_spread(moment, it->page, sides);
    add_hashes(moment, sides, tick);
    if (shown > 0 || json_object_get(moment, "hashes"))
        page_add_moment(it->page, tick, moment);
    else
        json_decref(moment);
}

/* Both ends are shown, however many ticks between them are skipped. `ticks_after` more are to come. */
static void show_stretch(Filming* it, uint32_t first, uint32_t last, uint32_t ticks_after)
{
    for (uint32_t tick = first, stride = 1; stride > 0; tick += MIN(stride, last - tick)) {
        show(it, tick);
        progress_show(it->page->moment_count, it->page->moment_count + (last - tick + ticks_after) / stride);
        stride = tick < last ? page_stride(it->page, last - tick + ticks_after) : 0;
    }
}

static void show_divergence(Filming* it)
{
    const Finding* finding = it->finding;
    uint32_t rate = (uint32_t)json_integer_value(json_object_get(it->page->data, "tick_rate"));
    uint32_t bad = finding->first_tick, kept = finding->has_states ? finding->states_tick : bad;
    uint32_t after = MIN(SECONDS_AFTER * rate, UINT32_MAX - kept), waiting = MIN(kept - bad, SECONDS_AFTER * rate);
    begin_sequels(it);
    if (bad > 0)
        show_stretch(it, bad - MIN(bad, SECONDS_BEFORE * rate), bad - 1, waiting + after);
    if (waiting > 0)
        show_stretch(it, bad, bad + waiting - 1, after);
    show_stretch(it, kept, kept + after, 0);
    progress_end();
    if (it->hindrance.code)
        page_note(it->page, "Some states cannot be shown: %s.", it->hindrance.message);
    if (it->has_sequels && (!it->sequels[0].replay.match || !it->sequels[1].replay.match))
        page_note(it->page, "The bad states are run on only until the level changes, or there are no inputs for them.");
    sequel_free(&it->sequels[0]);
    sequel_free(&it->sequels[1]);
}

/* ---- Pages ---- */

static json_t* section_names(const Witness* witness)
{
    json_t* names = json_array();
    FOR_EACH (section, witness->sections) {
        SectionName name = *section;
        text_make_printable(name.text);
        json_array_append_new(names, json_string(name.text));
    }
    return names;
}

static void show_agreement(WebPage* page, const Finding* finding, const Witnesses* witnesses, const Rules* rules)
{
    Witness* best = witnesses->items[0];
    FOR_EACH (witness, *witnesses)
        if (!(*witness)->is_log && (best->is_log || (best->is_view && !(*witness)->is_view)))
            best = *witness;
    page_init(page, best, NULL);
    rtk_error why;
    if (!best->is_log
        && !page_add_recording(page, best, rules, finding->first_shared_tick, finding->last_shared_tick, &why))
        page_note(page, "The match cannot be shown from %s: %s.", best->name, why.message);
}

void page_of_finding(WebPage* page, const Finding* finding, const Witnesses* witnesses, const Rules* rules)
{
    if (finding->cause == CAUSE_NONE) {
        show_agreement(page, finding, witnesses, rules);
    } else {
        page_init(page, finding->sides[0], finding->sides[1]);
        json_object_set_new(page->data, "section_names", section_names(finding->sides[0]));
        json_object_set_new(page->data, "why_odd", json_string(finding->why_odd ? finding->why_odd : ""));
        show_divergence(&(Filming) { page, finding, witnesses, .rules = rules });
    }
    json_object_set_new(page->data, "finding", json_of_finding(finding, witnesses));
    page_finish(page);
}
