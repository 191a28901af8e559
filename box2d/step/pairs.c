/* Finding the pairs that have begun to touch. Candidates are only a shortcut: whatever they hold, the outcome is
 * every pair with an awake shape whose manifold says that it touches. */
#include "box2d/step/contacts.h"
#include "box2d/step/stepper.h"
#include "box2d/world/proxies.h"

#include <stdlib.h>

enum { LEAST_SHARED_SEARCHES = 16, LEAST_SHARED_CANDIDATES = 64 };

static const Contact* find_contact(const rtk_world* world, Pair pair)
{
    const Page* page = table_page(&world->tables[CONTACTS], pair.owner / PAGE_SLOTS);
    if (page->count == 0)
        return NULL;
    uint64_t key = (uint64_t)pair.owner << 32 | pair.other;
    const Contact* contact = (const Contact*)page->records;
    for (uint32_t span = page->count; span > 1; span -= span / 2)
        contact = contact_key(contact + span / 2) <= key ? contact + span / 2 : contact;
    bool is_lasting = contact_key(contact) == key && !shape_cache(world, pair.owner)->built.resets_contacts
        && !shape_cache(world, pair.other)->built.resets_contacts;
    return is_lasting ? contact : NULL;
}

const Contact* contact_between(const rtk_world* world, uint32_t a, uint32_t b)
{
    const Contact* contact = find_contact(world, (Pair) { a, b });
    return contact ? contact : find_contact(world, (Pair) { b, a });
}

/* Returns whether the two can collide at all. */
static bool make_pair(const rtk_world* world, uint32_t a, uint32_t b, Pair* pair)
{
    const ShapeCache *first = shape_cache(world, MIN(a, b)), *second = shape_cache(world, MAX(a, b));
    const BodyCache *low = first->body, *high = second->body;
    if (!low || !high || low == high || (low->built.type != RTK_DYNAMIC && high->built.type != RTK_DYNAMIC)
        || !is_solid(first) || !is_solid(second) || !shapes_can_meet(first, second))
        return false;
    *pair = low->built.type == RTK_DYNAMIC ? (Pair) { MIN(a, b), MAX(a, b) } : (Pair) { MAX(a, b), MIN(a, b) };
    return (low->is_awake || high->is_awake)
        && !(low->joints.count && high->joints.count && bodies_are_jointed_apart(world, low, high));
}

void propose_pair(rtk_world* world, uint32_t a, uint32_t b)
{
    Pair pair;
    if (make_pair(world, a, b, &pair))
        ARRAY_PUSH(world->candidates) = pair;
}

typedef struct {
    const rtk_world* world;
    bool skips_awake;
    uint32_t shape;
    Findings* found;
} PairSearch;

static void consider_neighbour(void* context, uint32_t neighbour)
{
    const PairSearch* search = context;
    const rtk_world* world = search->world;
    /* Two shapes that have both moved find each other, and one finding is enough. */
    if (id_set_has(&world->moved_shapes, neighbour)
            ? neighbour <= search->shape
            : search->skips_awake && id_set_has(&world->awake_shapes, neighbour))
        return;
    Pair pair;
    if (make_pair(world, search->shape, neighbour, &pair) && !find_contact(world, pair))
        ARRAY_PUSH(search->found->pairs) = pair;
}

static void search_around(void* context, Share share)
{
    PairSearch search = *(const PairSearch*)context;
    const rtk_world* world = search.world;
    search.found = &world->stepper->findings.items[share.part];
    for (uint32_t i = share.first; i < share.end; i++) {
        search.shape = world->stepper->searchers.items[i];
        const ShapeCache* shape = shape_cache(world, search.shape);
        if (!shape->has_proxy || shape->built.sensor)
            continue;
        glue_query(world->glue, MOVING_TREE, shape->fat, consider_neighbour, &search);
        if (shape->body->built.type == RTK_DYNAMIC)
            glue_query(world->glue, STATIC_TREE, shape->fat, consider_neighbour, &search);
    }
}

static void search_around_moved_shapes(rtk_world* world, bool skips_awake)
{
    Stepper* stepper = world->stepper;
    stepper->searchers.count = 0;
    FOR_EACH_ID (id, &world->moved_shapes)
        ARRAY_PUSH(stepper->searchers) = id;
    const uint32_t parts = share_out(stepper->threads, stepper->searchers.count, LEAST_SHARED_SEARCHES, search_around,
        &(PairSearch) { .world = world, .skips_awake = skips_awake });
    for (uint32_t part = 0; part < parts; part++)
        ARRAY_TAKE(world->candidates, stepper->findings.items[part].pairs);
    id_set_clear(&world->moved_shapes);
}

static void drop_outdated_candidates(rtk_world* world)
{
    FOR_EACH (pair, world->unsettled_pairs)
        propose_pair(world, pair->owner, pair->other);
    world->unsettled_pairs.count = 0;

    uint32_t kept = 0;
    FOR_EACH (pair, world->candidates) {
        int moved = id_set_has(&world->moved_shapes, pair->owner) + id_set_has(&world->moved_shapes, pair->other);
        int awake = id_set_has(&world->awake_shapes, pair->owner) + id_set_has(&world->awake_shapes, pair->other);
        world->candidates.items[kept] = *pair;
        kept += awake > 0 && moved == 0;
    }
    world->candidates.count = kept;
}

/* Returns whether the pair has stopped being a candidate. */
static bool try_candidate(const rtk_world* world, Findings* found, Pair pair)
{
    Contact contact = { .owner = pair.owner, .other = pair.other, .phase = CONTACT_NEW };
    if (!manifold_update(world, &contact, shape_cache(world, pair.owner), shape_cache(world, pair.other)))
        return false;
    /* A restore may have made it a contact behind the candidates' back. */
    if (!find_contact(world, pair))
        ARRAY_PUSH(found->contacts) = contact;
    return true;
}

static void take_new_contacts(rtk_world* world, Findings* found)
{
    FOR_EACH (contact, found->contacts) {
        const BodyCache *owner = shape_cache(world, contact->owner)->body,
                        *other = shape_cache(world, contact->other)->body, *idle = owner->is_awake ? other : owner;
        if (idle->is_awake || idle->built.type == RTK_STATIC)
            continue;
        ARRAY_PUSH(world->stepper->to_wake) = idle->id;
        /* Touched by what is told to sleep, it wakes only to fall asleep again with it. */
        if (id_set_has(&world->sleep_requests, (idle == owner ? other : owner)->id))
            id_set_add(&world->sleep_requests, idle->id);
    }
    ARRAY_TAKE(world->stepper->new_contacts, found->contacts);
}

typedef struct {
    const rtk_world* world;
    Pair* pairs;
} Trial;

static void try_candidates(void* context, Share share)
{
    const Trial* trial = context;
    const rtk_world* world = trial->world;
    Findings* found = &world->stepper->findings.items[share.part];
    const bool may_reuse = world->stepper->reuse.is_on;
    uint32_t kept = found->first_kept = share.first;
    for (uint32_t i = share.first; i < share.end; i++) {
        const Pair pair = trial->pairs[i];
        if (may_reuse && pair_is_reused(world, pair))
            ARRAY_PUSH(found->pairs) = pair;
        else if (!try_candidate(world, found, pair))
            trial->pairs[kept++] = pair;
    }
    found->end_kept = kept;
}

static void try_candidates_from(rtk_world* world, uint32_t first)
{
    Stepper* stepper = world->stepper;
    if (first == world->candidates.count)
        return;
    Trial trial = { world, world->candidates.items + first };
    const uint32_t parts =
        share_out(stepper->threads, world->candidates.count - first, LEAST_SHARED_CANDIDATES, try_candidates, &trial);
    uint32_t kept = 0;
    for (Findings* found = stepper->findings.items; found < stepper->findings.items + parts; found++) {
        if (kept < found->first_kept)
            memmove(trial.pairs + kept, trial.pairs + found->first_kept,
                (found->end_kept - found->first_kept) * sizeof(Pair));
        kept += found->end_kept - found->first_kept;
        ARRAY_TAKE(stepper->reuse.waiting, found->pairs);
        take_new_contacts(world, found);
    }
    world->candidates.count = first + kept;
}

/* None of these can wake anything, or join islands that the earlier timeline did not. */
static void try_waiting_candidates(rtk_world* world)
{
    Reuse* reuse = &world->stepper->reuse;
    const uint32_t first = world->candidates.count;
    ARRAY_TAKE(world->candidates, reuse->waiting);
    try_candidates_from(world, first);
    ARRAY_TAKE(world->candidates, reuse->waiting);
}

static int compare_contacts(const void* a, const void* b)
{
    return (contact_key(a) > contact_key(b)) - (contact_key(a) < contact_key(b));
}

static void sort_and_drop_repeats(Stepper* stepper)
{
    Contact* contacts = stepper->new_contacts.items;
    if (stepper->new_contacts.count < 2)
        return;
    qsort(contacts, stepper->new_contacts.count, sizeof *contacts, compare_contacts);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < stepper->new_contacts.count; i++)
        if (contact_key(&contacts[i]) != contact_key(&contacts[kept - 1]))
            contacts[kept++] = contacts[i];
    stepper->new_contacts.count = kept;
}

void find_new_contacts(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    stepper->new_contacts.count = 0;
    proxies_refit(world);
    regroup_trees(world);
    drop_outdated_candidates(world);
    search_around_moved_shapes(world, false);
    try_candidates_from(world, 0);
    /* Waking waits for the end of a round, so that the order of candidates cannot matter. What wakes may in turn
     * touch other sleepers; its pairs with the rest are known already. */
    while (stepper->to_wake.count > 0) {
        FOR_EACH (id, stepper->to_wake)
            body_wake(world, body_cache(world, *id));
        stepper->to_wake.count = 0;
        uint32_t tried = world->candidates.count;
        search_around_moved_shapes(world, true);
        try_candidates_from(world, tried);
    }
    precedent_add_contacts(world);
    if (stepper->reuse.is_on) {
        reuse_whole_islands_only(world);
        try_waiting_candidates(world);
    }
    sort_and_drop_repeats(stepper);
}
