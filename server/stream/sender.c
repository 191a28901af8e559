#include "server/stream/sender.h"

/* Within this, and what both bodies travel in the time, a client may be predicting a body. */
#define SPEEDS_DISTANCE 3.0f
#define SPEEDS_SECONDS 0.3f

/* Patience is a sixtieth of a second up to this distance, and sixteen times that at twice it. */
#define URGENT_DISTANCE 6.0f
#define LEAST_PATIENCE (1.0f / 60)
#define MOST_PATIENCE 2.0f
#define PLACELESS_PATIENCE (4 * LEAST_PATIENCE)

void sender_init(Sender* sender, const Publisher* publisher, const Outlet* outlet)
{
    *sender = (Sender) { 0 };
    holdings_init(&sender->holdings, publisher);
    ARRAY_RESIZE(sender->manifests, outlet->sent.count);
}

void sender_free(Sender* sender)
{
    holdings_free(&sender->holdings);
    FOR_EACH (manifest, sender->manifests)
        ARRAY_FREE(manifest->units);
    ARRAY_FREE(sender->manifests);
    FOR_EACH (list, sender->spare_lists)
        ARRAY_FREE(*list);
    ARRAY_FREE(sender->spare_lists);
}

void sender_scratch_free(SenderScratch* scratch)
{
    for (uint32_t i = 0; i < URGENCY_CLASSES; i++)
        ARRAY_FREE(scratch->classes[i]);
    id_set_free(&scratch->with_speeds);
}

static Unit unit_of(uint32_t key)
{
    return (Unit) { key / MAX_IDS, key % MAX_IDS };
}

/* ---- Speeds ---- */

static bool may_be_predicted(const Sight* sight, uint32_t id)
{
    const Publisher* publisher = sight->publisher;
    const Spot* spot = &publisher->spots.items[id];
    float reach =
        SPEEDS_DISTANCE + spot->extent + sight->eye.extent + SPEEDS_SECONDS * (spot->speed + sight->eye.speed);
    const Showing* showing = table_find(&publisher->match->world->tables[SHOWINGS], id);
    return vec_length_squared(vec_sub(spot->position, sight->eye.position)) < square(reach)
        || (showing && showing->showing == RTK_SHOW_PREDICTED);
}

/* A body that is left out of a complete tick is taken to be still, so these go even if their poses have not changed. */
static void choose_speeds(Holdings* holdings, IdSet* with_speeds)
{
    const Sight* sight = &holdings->sight;
    const StreamHoldings* motions = &holdings->streams[MOTION_STREAM];
    id_set_clear(with_speeds);
    if (sight->player >= NOT_YET_PLAYING)
        return;
    FOR_EACH_PAGE (page, &motions->shown) {
        uint32_t candidates = id_set_page(&motions->shown, page)
            & (id_set_page(&motions->pending, page) | id_set_page(&holdings->publisher->moving, page));
        uint32_t chosen = is_made_by(page * PAGE_SLOTS, sight->player) ? candidates : 0;
        FOR_EACH_BIT (slot, sight->has_eye ? candidates & ~chosen : 0)
            chosen |= (uint32_t)may_be_predicted(sight, page * PAGE_SLOTS + (uint32_t)slot) << slot;
        id_set_add_mask(with_speeds, page, chosen);
        holdings_make_pending(holdings, MOTION_STREAM, page, chosen);
    }
}

/* ---- Urgency ---- */

static float patience_for(const Holdings* holdings, Unit unit)
{
    const Sight* sight = &holdings->sight;
    const Publisher* publisher = holdings->publisher;
    uint32_t table = publisher->tracks.schema->streams.items[unit.stream].table, bodies[2] = { unit.id };
    uint32_t count = table == MOTIONS ? id_set_has(&publisher->bodies, unit.id) : unit_bodies(publisher, unit, bodies);
    if (table == PLAYERS ? unit.id == sight->player : count == 1 && bodies[0] == sight->own_body)
        return 0;
    if (count == 0 || count == NO_ID || !id_set_has(&holdings->streams[unit.stream].shown, unit.id))
        return PLACELESS_PATIENCE;
    uint32_t body = bodies[count - 1];
    if (is_made_by(body, sight->player))
        return LEAST_PATIENCE;
    if (!sight->has_eye || id_set_has(&publisher->level, body))
        return table == MOTIONS && !id_set_has(&holdings->streams[unit.stream].unseen, unit.id) ? MOST_PATIENCE / 4
                                                                                                : PLACELESS_PATIENCE;
    const Spot* spot = &publisher->spots.items[body];
    float distance =
        max_float(vec_length(vec_sub(spot->position, sight->eye.position)) - spot->extent, URGENT_DISTANCE);
    return min_float(LEAST_PATIENCE * square(square(distance / URGENT_DISTANCE)), MOST_PATIENCE);
}

/* One class for each doubling of the wait over the patience, the most urgent first. */
static void classify(const Holdings* holdings, IdList* classes)
{
    const Publisher* publisher = holdings->publisher;
    for (uint32_t i = 0; i < URGENCY_CLASSES; i++)
        classes[i].count = 0;
    for (uint32_t stream = 0; stream < publisher->tracks.schema->streams.count; stream++)
        FOR_EACH_ID (id, &holdings->streams[stream].pending) {
            Unit unit = { stream, id };
            float waited = (float)MAX(publisher->tick - holding_of(holdings, unit)->waiting_since, 1U)
                / (float)publisher->tracks.tick_rate;
            uint32_t calm = bit_length((uint32_t)(patience_for(holdings, unit) / waited * 64));
            ARRAY_PUSH(classes[MIN(calm, URGENCY_CLASSES - 1U)]) = stream * MAX_IDS + id;
        }
}

/* ---- Writing ---- */

typedef struct {
    Sender* sender;
    Round* round;
    const IdSet* with_speeds;
    Baseline usual;
    DeltaWriter writer;
    Manifest* manifest;
} Packing;

static Manifest* manifest_for(const Sender* sender, uint32_t sequence)
{
    return &sender->manifests.items[sequence % sender->manifests.count];
}

static void open_part(Packing* packing, uint32_t part, uint32_t size)
{
    Sender* sender = packing->sender;
    uint32_t sequence = packing->round->outlet->next_sequence + part;
    Manifest* manifest = packing->manifest = manifest_for(sender, sequence);
    if (!manifest->units.items && sender->spare_lists.count > 0)
        manifest->units = sender->spare_lists.items[--sender->spare_lists.count];
    manifest->sequence = sequence;
    manifest->tick = packing->round->header.tick;
    manifest->units.count = 0;
    delta_begin(&packing->writer, &packing->round->parts[part], size, &sender->holdings.publisher->tracks,
        manifest->tick, packing->usual);
}

/* Returns whether the round had room for it. */
static bool add_unit(Packing* packing, Unit unit)
{
    const Holdings* holdings = &packing->sender->holdings;
    Manner manner = { .is_gone = !id_set_has(&holdings->streams[unit.stream].shown, unit.id),
        .has_speeds = unit.stream == MOTION_STREAM && id_set_has(packing->with_speeds, unit.id) };
    if (!manner.is_gone)
        manner.baseline = holdings_baseline(holdings, unit, packing->usual);
    const uint32_t* speeds = manner.has_speeds ? holdings->publisher->spots.items[unit.id].speeds : NULL;
    while (!delta_add(&packing->writer, unit, manner, speeds)) {
        DeltaWriter unfinished = packing->writer;
        uint32_t at = unfinished.bits->at, end = unfinished.bits->end;
        delta_finish(&packing->writer, (DeltaEnd) { 0 });
        if (round_part_limit(packing->round) < MAX_MESSAGE_BYTES || !round_add_part(packing->round)) {
            unfinished.bits->at = at;
            unfinished.bits->end = end;
            return false;
        }
        open_part(packing, packing->round->count - 1, round_part_limit(packing->round));
    }
    ARRAY_PUSH(packing->manifest->units) = unit.stream * MAX_IDS + unit.id;
    return true;
}

static bool add_in_id_order(Packing* packing)
{
    const Holdings* holdings = &packing->sender->holdings;
    for (uint32_t stream = 0; stream < holdings->publisher->tracks.schema->streams.count; stream++)
        FOR_EACH_ID (id, &holdings->streams[stream].pending)
            if (!add_unit(packing, (Unit) { stream, id }))
                return false;
    return true;
}

static bool add_by_urgency(Packing* packing, IdList* classes)
{
    enum { LARGE_GAP_BITS = 8 * 64 };
    classify(&packing->sender->holdings, classes);
    for (const IdList* class = classes; class < classes + URGENCY_CLASSES; class ++)
        FOR_EACH (key, *class)
            if (!add_unit(packing, unit_of(*key))) {
                packing->sender->was_blocked = packing->writer.bits->end - packing->writer.bits->at > LARGE_GAP_BITS;
                return false;
            }
    return true;
}

static void note_sent(const Sender* sender, const Round* round)
{
    for (uint32_t part = 0; part < round->count; part++)
        FOR_EACH (key, manifest_for(sender, round->outlet->next_sequence + part)->units)
            holding_of(&sender->holdings, unit_of(*key))->waiting_since = round->header.tick;
}

void sender_fill(Sender* sender, Round* round, SenderScratch* scratch)
{
    Packing packing = { sender, round, &scratch->with_speeds, holdings_usual_baseline(&sender->holdings), { 0 }, NULL };
    choose_speeds(&sender->holdings, &scratch->with_speeds);
    uint32_t first = round->count - 1, start = round->parts[first].at;
    for (uint32_t part = 0; part < first; part++) {
        open_part(&packing, part, 0);
        delta_finish(&packing.writer, (DeltaEnd) { 0 });
    }
    open_part(&packing, first, round_part_limit(round));
    sender->was_blocked = false;
    bool is_everything = !sender->was_crowded && add_in_id_order(&packing);
    if (!is_everything) {
        round->count = first + 1;
        round->parts[first].at = start;
        round->parts[first].end = 8 * MAX_MESSAGE_BYTES;
        open_part(&packing, first, round_part_limit(round));
        is_everything = add_by_urgency(&packing, scratch->classes);
    }
    delta_finish(&packing.writer, (DeltaEnd) { .is_last_part = true, .is_everything = is_everything });
    sender->was_crowded = !is_everything;
    note_sent(sender, round);
}

void sender_acknowledge(Sender* sender, Recent fresh_acks)
{
    FOR_EACH_BIT (back, fresh_acks.bits) {
        Manifest* manifest = manifest_for(sender, fresh_acks.latest - (uint32_t)back);
        if (manifest->sequence != fresh_acks.latest - (uint32_t)back)
            continue;
        recent_add(&sender->holdings.acknowledged, manifest->tick);
        FOR_EACH (key, manifest->units)
            holdings_acknowledge(&sender->holdings, unit_of(*key), manifest->tick);
        if (manifest->units.items)
            ARRAY_PUSH(sender->spare_lists) = manifest->units;
        manifest->units = (IdList) { 0 };
    }
}
