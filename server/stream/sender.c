#include "server/stream/sender.h"

/* Within this of each other's reach, a client may be predicting a body. */
#define SPEEDS_DISTANCE 3.0f

/* Patience goes by the distance to a body's edge. What is near is always overdue, so that when there is too much to
 * send it is the rest that waits. */
#define CLOSE_DISTANCE 5.0f
#define NEAR_DISTANCE 10.0f
#define FAR_DISTANCE 20.0f
#define APPROACH_SECONDS 0.15f /* so that a body is already fresh when it comes near */

/* In seconds. */
#define CLOSE_PATIENCE 0.002f
#define NEAR_PATIENCE 0.004f
#define PLACELESS_PATIENCE 0.016f
#define REPEAT_PATIENCE 0.03f
#define MIDDLE_PATIENCE 0.04f /* at the least; it grows with the fourth power of the distance */
#define MOST_PATIENCE 2.0f

enum {
    /* The classes before this one have waited for longer than their patience, or nearly. */
    FIRST_CALM_CLASS = 8,
    /* The bulk gets one part in so many of a crowded round, however much else is overdue. */
    BULK_SHARE = 8,
};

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
    id_set_free(&scratch->far);
}

/* ---- Speeds ---- */

/* A body that is left out of a complete tick is taken to be still, so these go even if their poses have not changed. */
static void choose_speeds(Holdings* holdings, IdSet* with_speeds)
{
    const Sight* sight = &holdings->sight;
    const Publisher* publisher = holdings->publisher;
    const StreamHoldings* motions = &holdings->streams[MOTION_STREAM];
    id_set_clear(with_speeds);
    if (sight->player >= NOT_YET_PLAYING)
        return;
    id_set_add_all(with_speeds, &motions->pending);
    id_set_add_all(with_speeds, &publisher->moving);
    FOR_EACH_PAGE (page, with_speeds) {
        uint32_t candidates = id_set_page(with_speeds, page) & id_set_page(&motions->shown, page);
        uint32_t chosen = is_made_by(page * PAGE_SLOTS, sight->player) ? candidates : 0;
        if (sight->has_eye && candidates)
            chosen |= candidates
                & (id_set_page(&publisher->always_predicted, page)
                    | spots_within(publisher, page, sight->eye.position, SPEEDS_DISTANCE + spot_reach(&sight->eye)));
        id_set_remove_mask(with_speeds, page, ~chosen);
        holdings_make_pending(holdings, MOTION_STREAM, page, chosen);
    }
}

/* ---- Urgency ---- */

static float patience_for_body(const Sight* sight, uint32_t id)
{
    if (is_made_by(id, sight->player))
        return CLOSE_PATIENCE;
    if (!sight->has_eye || id_set_has(&sight->publisher->level, id))
        return PLACELESS_PATIENCE;
    const Spot* spot = &sight->publisher->spots.items[id];
    rtk_vec2 now = vec_sub(spot->position, sight->eye.position);
    rtk_vec2 soon = vec_add_scaled(now, vec_sub(spot->velocity, sight->eye.velocity), APPROACH_SECONDS);
    float distance = min_float(vec_length(now), vec_length(soon)) - spot->extent;
    if (distance < NEAR_DISTANCE)
        return distance < CLOSE_DISTANCE ? CLOSE_PATIENCE : NEAR_PATIENCE;
    return min_float(MIDDLE_PATIENCE * square(square(distance / NEAR_DISTANCE)), MOST_PATIENCE);
}

/* To send such a unit again is only of use if it was lost. */
static bool is_on_its_way(const Holdings* holdings, Unit unit)
{
    const Holding* holding = holding_of(holdings, unit);
    const Track* track = tracks_find(&holdings->publisher->tracks, unit.stream, unit.id);
    return holding->sent_at >= MAX(holding->turned_at, track->heard.latest);
}

static float patience_for(const Holdings* holdings, Unit unit)
{
    const Sight* sight = &holdings->sight;
    const Publisher* publisher = holdings->publisher;
    uint32_t table = publisher->tracks.schema->streams.items[unit.stream].table, bodies[2] = { unit.id };
    uint32_t count = table == MOTIONS ? id_set_has(&publisher->bodies, unit.id) : unit_bodies(publisher, unit, bodies);
    if (table == PLAYERS ? unit.id == sight->player : count == 1 && bodies[0] == sight->own_body)
        return 0;
    bool has_place = count != 0 && count != NO_ID && id_set_has(&holdings->streams[unit.stream].shown, unit.id);
    float patience = has_place ? patience_for_body(sight, bodies[count - 1]) : PLACELESS_PATIENCE;
    bool is_repeat = (table != MOTIONS || !has_place) && is_on_its_way(holdings, unit);
    return is_repeat ? max_float(patience, REPEAT_PATIENCE) : patience;
}

/* One class for each doubling of the wait over the patience, the most urgent first. */
static uint32_t class_of(const Sender* sender, Unit unit, float patience)
{
    const Publisher* publisher = sender->holdings.publisher;
    uint32_t since = MAX(holding_of(&sender->holdings, unit)->waiting_since, sender->complete_tick);
    float waited = (float)MAX(publisher->tick - since, 1U) / (float)publisher->tracks.tick_rate;
    return MIN(bit_length((uint32_t)(patience / waited * 120)), URGENCY_CLASSES - 1U);
}

static void find_far(const Holdings* holdings, SenderScratch* scratch)
{
    const Sight* sight = &holdings->sight;
    const Publisher* publisher = holdings->publisher;
    const StreamHoldings* motions = &holdings->streams[MOTION_STREAM];
    id_set_clear(&scratch->far);
    FOR_EACH_PAGE (page, &motions->pending) {
        uint32_t far = id_set_page(&motions->pending, page) & id_set_page(&motions->shown, page)
            & id_set_page(&publisher->bodies, page) & ~id_set_page(&publisher->level, page)
            & ~id_set_page(&scratch->with_speeds, page);
        if (sight->has_eye && far)
            far &= ~spots_within(publisher, page, sight->eye.position, FAR_DISTANCE);
        id_set_add_mask(&scratch->far, page, far);
    }
}

static void classify(const Sender* sender, SenderScratch* scratch)
{
    const Holdings* holdings = &sender->holdings;
    for (uint32_t i = 0; i < URGENCY_CLASSES; i++)
        scratch->classes[i].count = 0;
    for (uint32_t stream = 0; stream < holdings->publisher->tracks.schema->streams.count; stream++) {
        const StreamHoldings* held = &holdings->streams[stream];
        FOR_EACH_PAGE (page, &held->pending) {
            uint32_t unranked =
                id_set_page(&held->unseen, page) | (stream == MOTION_STREAM ? id_set_page(&scratch->far, page) : 0);
            FOR_EACH_BIT (slot, id_set_page(&held->pending, page) & ~unranked) {
                Unit unit = { stream, page * PAGE_SLOTS + (uint32_t)slot };
                IdList* class = &scratch->classes[class_of(sender, unit, patience_for(holdings, unit))];
                ARRAY_PUSH(*class) = key_of(unit);
            }
        }
    }
}

/* One round's pass over the bulk: from where the last one stopped to the end, and from the start back to there. */
typedef struct {
    const Holdings* holdings;
    bool is_loaded;
    uint32_t first_key, key; /* the second is NO_ID once it is over */
    bool has_wrapped;
} Sweep;

static uint32_t next_in_bulk(const Sweep* sweep, uint32_t key)
{
    for (Unit from = unit_of(key); from.stream < sweep->holdings->publisher->tracks.schema->streams.count;
         from = (Unit) { from.stream + 1, 0 }) {
        const StreamHoldings* held = &sweep->holdings->streams[from.stream];
        bool has_motions = sweep->is_loaded && from.stream == MOTION_STREAM;
        uint32_t id = id_set_next(has_motions ? &held->pending : &held->unseen, from.id);
        if (id != NO_ID)
            return key_of((Unit) { from.stream, id });
    }
    return NO_ID;
}

static void sweep_from(Sweep* sweep, uint32_t key)
{
    sweep->key = next_in_bulk(sweep, key);
    if (sweep->key == NO_ID && !sweep->has_wrapped) {
        sweep->has_wrapped = true;
        sweep->key = next_in_bulk(sweep, 0);
    }
    if (sweep->has_wrapped && sweep->key >= sweep->first_key)
        sweep->key = NO_ID;
}

/* ---- Writing ---- */

typedef struct {
    Sender* sender;
    Round* round;
    const IdSet* with_speeds;
    Baseline usual;
    DeltaWriter writer;
    Manifest* manifest;
    uint32_t bits_before; /* in the parts that are full */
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
    manifest->first_bit = packing->round->parts[part].at;
    manifest->units.count = 0;
    delta_begin(&packing->writer, &packing->round->parts[part], size, &sender->holdings.publisher->tracks,
        manifest->tick, packing->usual);
}

static bool turn_to_next_part(Packing* packing)
{
    Bits* bits = packing->writer.bits;
    uint32_t at = bits->at, end = bits->end;
    delta_finish(&packing->writer, (DeltaEnd) { 0 });
    if (round_part_limit(packing->round) < connection_message_limit(packing->round->outlet->connection)
        || !round_add_part(packing->round)) {
        bits->at = at;
        bits->end = end;
        return false;
    }
    packing->bits_before += at;
    open_part(packing, packing->round->count - 1, round_part_limit(packing->round));
    return true;
}

/* Returns whether the round had room for it. */
static bool add_unit(Packing* packing, Unit unit)
{
    const Holdings* holdings = &packing->sender->holdings;
    Manner manner = { .is_gone = !id_set_has(&holdings->streams[unit.stream].shown, unit.id),
        .has_speeds = unit.stream == MOTION_STREAM && id_set_has(packing->with_speeds, unit.id) };
    Versions versions = { 0 };
    if (!manner.is_gone)
        manner.baseline = holdings_baseline(holdings, unit, packing->usual, &versions);
    const uint32_t* speeds = manner.has_speeds ? holdings->publisher->spots.items[unit.id].speeds : NULL;
    while (!delta_add(&packing->writer, unit, &manner, &versions, speeds))
        if (!turn_to_next_part(packing))
            return false;
    ARRAY_PUSH(packing->manifest->units) = key_of(unit);
    return true;
}

static bool add_in_id_order(Packing* packing)
{
    const Holdings* holdings = &packing->sender->holdings;
    for (uint32_t stream = 0; stream < holdings->publisher->tracks.schema->streams.count; stream++)
        FOR_EACH_PAGE (page, &holdings->streams[stream].pending)
            FOR_EACH_BIT (slot, id_set_page(&holdings->streams[stream].pending, page))
                if (!add_unit(packing, (Unit) { stream, page * PAGE_SLOTS + (uint32_t)slot }))
                    return false;
    return true;
}

/* A motion may come up both in its turn and by its rank. */
static bool add_once(Packing* packing, uint32_t key)
{
    Holding* holding = holding_of(&packing->sender->holdings, unit_of(key));
    uint32_t tick = packing->round->header.tick;
    if (holding->sent_at != tick && !add_unit(packing, unit_of(key)))
        return false;
    holding->waiting_since = holding->sent_at = tick;
    return true;
}

/* Until the bulk is all in, or has taken so many bits. */
static bool add_bulk(Packing* packing, Sweep* sweep, uint32_t bits)
{
    uint32_t start = packing->bits_before + packing->writer.bits->at;
    while (sweep->key != NO_ID && packing->bits_before + packing->writer.bits->at - start < bits) {
        if (!add_once(packing, sweep->key))
            return false;
        packing->sender->next_turn = sweep->key + 1;
        sweep_from(sweep, sweep->key + 1);
    }
    return true;
}

static bool add_classes(Packing* packing, const IdList* classes, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i < to; i++)
        FOR_EACH (key, classes[i])
            if (!add_once(packing, *key))
                return false;
    return true;
}

/* However long the bulk has waited, it gets no more than its share before what is due: a world can be of any size. */
static bool add_by_urgency(Packing* packing, SenderScratch* scratch)
{
    enum { LARGE_GAP_BITS = 8 * 64 };
    Sender* sender = packing->sender;
    find_far(&sender->holdings, scratch);
    classify(sender, scratch);
    bool is_loaded = holdings_are_loaded(&sender->holdings);
    Sweep sweep = { &sender->holdings, is_loaded, .first_key = sender->next_turn };
    sweep_from(&sweep, sweep.first_key);
    uint32_t bulk_class = is_loaded && sweep.key != NO_ID ? class_of(sender, unit_of(sweep.key), MOST_PATIENCE) : 0;
    bulk_class = MAX(bulk_class, (uint32_t)FIRST_CALM_CLASS);
    bool has_fitted = add_classes(packing, scratch->classes, 0, 1)
        && add_bulk(packing, &sweep, 8 * packing->round->room / BULK_SHARE)
        && add_classes(packing, scratch->classes, 1, bulk_class) && add_bulk(packing, &sweep, UINT32_MAX)
        && add_classes(packing, scratch->classes, bulk_class, URGENCY_CLASSES);
    sender->was_blocked = !has_fitted && packing->writer.bits->end - packing->writer.bits->at > LARGE_GAP_BITS;
    return has_fitted && (is_loaded || id_set_next_page(&scratch->far, 0) == NO_ID);
}

static void note_sent(Sender* sender, const Round* round, bool is_everything)
{
    sender->was_crowded = !is_everything;
    sender->complete_tick = is_everything ? round->header.tick : sender->complete_tick;
    for (uint32_t part = 0; part < round->count; part++) {
        const Manifest* manifest = manifest_for(sender, round->outlet->next_sequence + part);
        sender->delta_bits += 8 * bits_size(&round->parts[part]) - manifest->first_bit;
    }
}

void sender_fill(Sender* sender, Round* round, SenderScratch* scratch)
{
    Packing packing = { sender, round, &scratch->with_speeds, .usual = holdings_usual_baseline(&sender->holdings) };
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
        is_everything = add_by_urgency(&packing, scratch);
    }
    delta_finish(&packing.writer, (DeltaEnd) { .is_last_part = true, .is_everything = is_everything });
    note_sent(sender, round, is_everything);
}

void sender_acknowledge(Sender* sender, Recent fresh_acks)
{
    FOR_EACH_BIT (back, fresh_acks.bits) {
        Manifest* manifest = manifest_for(sender, fresh_acks.latest - (uint32_t)back);
        if (manifest->sequence != fresh_acks.latest - (uint32_t)back)
            continue;
        holdings_acknowledge(&sender->holdings, &manifest->units, manifest->tick);
        if (manifest->units.items)
            ARRAY_PUSH(sender->spare_lists) = manifest->units;
        manifest->units = (IdList) { 0 };
    }
}
