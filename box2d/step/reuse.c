#include "box2d/step/contacts.h"
#include "box2d/step/islands.h"
#include "box2d/step/stepper.h"

#include <stdlib.h>

void reuse_start(rtk_world* world)
{
    Reuse* reuse = &world->stepper->reuse;
    reuse_stop(world);
    reuse->has_unsaved_step = false;
    reuse->is_on = reuse->has_lost_some = world->ring.undone_count > 0;
    if (!reuse->is_on)
        return;
    id_set_add_all(&reuse->bodies, &world->awake_bodies);
    id_set_add_all(&reuse->shapes, &world->awake_shapes);
}

void reuse_stop(rtk_world* world)
{
    Reuse* reuse = &world->stepper->reuse;
    if (!reuse->is_on)
        return;
    id_set_clear(&reuse->bodies);
    id_set_clear(&reuse->shapes);
    reuse->is_on = false;
}

static void forget(Reuse* reuse, const BodyCache* body)
{
    id_set_remove(&reuse->bodies, body->id);
    FOR_EACH (shape, body->shapes)
        id_set_remove(&reuse->shapes, *shape);
}

void reuse_drop(rtk_world* world, uint32_t body)
{
    Reuse* reuse = &world->stepper->reuse;
    reuse->has_lost_some = true;
    if (id_set_has(&reuse->bodies, body))
        forget(reuse, body_cache(world, body));
}

void reuse_compare_edits(rtk_world* world)
{
    Reuse* reuse = &world->stepper->reuse;
    const Precedent *now = reuse->present, *then = &reuse->earlier;
    if (!ring_has_undone(&world->ring, now->tick) || then->tick != now->tick
        || !same_bytes(&then->settings, &now->settings) || id_set_next_page(&reuse->bodies, 0) == NO_ID) {
        reuse_stop(world);
        return;
    }
    FOR_EACH (body, then->touched)
        reuse_drop(world, *body);
    FOR_EACH_ID (body, &world->sleep_requests)
        reuse_drop(world, body);
    for (uint32_t i = 0, j = 0; i < now->nudges.count || j < then->nudges.count;) {
        uint32_t ours = i < now->nudges.count ? now->nudges.items[i].body : NO_ID,
                 theirs = j < then->nudges.count ? then->nudges.items[j].body : NO_ID;
        bool differ = ours != theirs || !same_bytes(&now->nudges.items[i], &then->nudges.items[j]);
        if (differ && id_set_has(&reuse->bodies, MIN(ours, theirs)))
            reuse_drop(world, MIN(ours, theirs));
        i += ours <= theirs;
        j += theirs <= ours;
    }
}

/* ---- Islands ---- */

static bool is_static(const BodyCache* body)
{
    return body && body->built.type == RTK_STATIC;
}

bool pair_is_reused(const rtk_world* world, Pair pair)
{
    const IdSet* shapes = &world->stepper->reuse.shapes;
    return id_set_has(shapes, pair.owner)
        && (id_set_has(shapes, pair.other) || is_static(shape_cache(world, pair.other)->body));
}

static uint32_t index_if_reused(const rtk_world* world, const BodyCache* body)
{
    return body && id_set_has(&world->stepper->reuse.bodies, body->id) ? body->solver_index : 0;
}

/* The islands of 0 are those that must be solved. */
static void bind_bodies(rtk_world* world, const BodyCache* a, const BodyCache* b, bool must_be_solved)
{
    uint32_t *parents = world->stepper->islands.items, index_a = index_if_reused(world, a),
             index_b = index_if_reused(world, b);
    islands_join(parents, index_a, index_b);
    if (must_be_solved || (!index_a && !is_static(a)) || (!index_b && !is_static(b)))
        parents[island_of(parents, MAX(index_a, index_b))] = 0;
}

/* The hook may read any part of the world, so every part must be half way through a real step when it is called. */
static void bind_shapes(rtk_world* world, uint32_t owner_id, uint32_t other_id)
{
    const ShapeCache *owner = shape_cache(world, owner_id), *other = shape_cache(world, other_id);
    if (world->hook && (owner->built.calls_hook || other->built.calls_hook))
        reuse_stop(world);
    bind_bodies(world, owner->body, other->body, owner->built.resets_contacts || other->built.resets_contacts);
}

static void bind_page(rtk_world* world, uint32_t number)
{
    const Page* page = table_page(&world->tables[CONTACTS], number);
    for (uint32_t i = 0; i < page->count; i++)
        bind_shapes(world, ((const Contact*)page->records)[i].owner, ((const Contact*)page->records)[i].other);
}

static void bind_all(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    Reuse* reuse = &stepper->reuse;
    stepper->islands.count = 0;
    ARRAY_PUSH(stepper->islands) = 0;
    FOR_EACH_ID (id, &reuse->bodies) {
        uint32_t index = body_cache(world, id)->solver_index = stepper->islands.count;
        ARRAY_PUSH(stepper->islands) = index;
    }
    FOR_EACH_PAGE (page, &world->awake_shapes)
        bind_page(world, page);
    FOR_EACH (page, reuse->earlier.contact_pages)
        if (!id_set_page(&world->awake_shapes, *page))
            bind_page(world, *page);
    FOR_EACH_PAGE (page, &world->resetting_shapes)
        bind_page(world, page);
    FOR_EACH (contact, stepper->new_contacts)
        bind_shapes(world, contact->owner, contact->other);
    FOR_EACH (event, reuse->earlier.events)
        if (event->kind == RTK_TOUCH)
            bind_shapes(world, event->shape_a.id, event->shape_b.id);
    FOR_EACH_ID (id, &reuse->bodies)
        FOR_EACH (joint_id, body_cache(world, id)->joints) {
            const JointCache* joint = joint_cache(world, *joint_id);
            bind_bodies(world, joint->a, joint->b, false);
        }
}

/* Unless one of these holds, the reused bodies were whole islands in the last step, and still are. */
static bool may_have_met_others(const rtk_world* world)
{
    const Stepper* stepper = world->stepper;
    const Reuse* reuse = &stepper->reuse;
    bool may = reuse->has_lost_some || reuse->present->has_woken || reuse->earlier.has_woken || world->hook
        || id_set_next_page(&world->resetting_shapes, 0) != NO_ID;
    FOR_EACH (contact, stepper->new_contacts)
        may |= id_set_has(&reuse->shapes, contact->owner) || id_set_has(&reuse->shapes, contact->other);
    FOR_EACH (event, reuse->earlier.events)
        may |= event->kind == RTK_TOUCH
            && (id_set_has(&reuse->shapes, event->shape_a.id) || id_set_has(&reuse->shapes, event->shape_b.id))
            && !pair_is_reused(world, (Pair) { event->shape_a.id, event->shape_b.id });
    return may;
}

/* A bullet is swept against how everything moved. */
static bool lacks_travels(const rtk_world* world)
{
    const Reuse* reuse = &world->stepper->reuse;
    FOR_EACH_PAGE (page, &world->awake_bodies)
        FOR_EACH_BIT (slot,
            reuse->earlier.has_travels ? 0
                                       : id_set_page(&world->awake_bodies, page) & ~id_set_page(&reuse->bodies, page))
            if (body_cache(world, page * PAGE_SLOTS + (uint32_t)slot)->built.bullet)
                return true;
    return false;
}

void reuse_whole_islands_only(rtk_world* world)
{
    Reuse* reuse = &world->stepper->reuse;
    if (may_have_met_others(world)) {
        bind_all(world);
        FOR_EACH_ID (id, &reuse->bodies)
            if (island_of(world->stepper->islands.items, body_cache(world, id)->solver_index) == 0)
                forget(reuse, body_cache(world, id));
    }
    reuse->has_lost_some = false;
    if (lacks_travels(world))
        reuse_stop(world);
}

/* ---- Results ---- */

/* Where the earlier step changed nothing, the reused records are still as they were last saved. */
static const Chunk* earlier_result(const rtk_world* world, uint32_t table, uint32_t number)
{
    const Page* page = table_page(&world->tables[table], number);
    return page->undone && page->undone->tick == world->settings->tick + 1 ? page->undone : page_at(page, UINT32_MAX);
}

void reuse_contacts(rtk_world* world, uint32_t number)
{
    Reuse* reuse = &world->stepper->reuse;
    Table* table = &world->tables[CONTACTS];
    const Chunk* earlier = earlier_result(world, CONTACTS, number);
    const Page* page = table_page(table, number);
    const uint32_t reused = id_set_page(&reuse->shapes, number);
    if (earlier == page_at(page, UINT32_MAX))
        return;
    if (reused == UINT32_MAX) {
        table_write_list(table, number, earlier->records, earlier->count);
        table->pages.items[number].copied = earlier;
        return;
    }
    const Contact *ours = (const Contact*)page->records, *theirs = (const Contact*)earlier->records;
    ARRAY_RESERVE(reuse->spliced, page->count + earlier->count);
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < page->count || j < earlier->count;) {
        bool is_theirs = i == page->count || (j < earlier->count && theirs[j].owner < ours[i].owner);
        const Contact* contact = is_theirs ? &theirs[j++] : &ours[i++];
        if (is_theirs == (reused >> contact->owner % PAGE_SLOTS & 1))
            reuse->spliced.items[count++] = *contact;
    }
    table_write_list(table, number, reuse->spliced.items, count);
}

static void reuse_record(rtk_world* world, uint32_t table, uint32_t id)
{
    const Chunk* earlier = earlier_result(world, table, id / PAGE_SLOTS);
    size_t size = world->tables[table].desc.layout.size;
    table_write(
        &world->tables[table], id, id % PAGE_SLOTS < earlier->count ? earlier->records + id % PAGE_SLOTS * size : NULL);
}

static void reuse_motions(rtk_world* world, uint32_t page)
{
    Reuse* reuse = &world->stepper->reuse;
    const Motion* earlier = (const Motion*)earlier_result(world, MOTIONS, page)->records;
    BodyCache* first = body_cache(world, page * PAGE_SLOTS);
    table_edit_page(&world->tables[MOTIONS], page);
    world->profile.reused_bodies += (uint32_t)__builtin_popcount(id_set_page(&reuse->bodies, page));
    FOR_EACH_BIT (slot, id_set_page(&reuse->bodies, page)) {
        BodyCache* body = first + slot;
        *body->motion = earlier[slot];
        FOR_EACH (joint, body->joints) {
            reuse_record(world, JOINTS, *joint);
            reuse_record(world, JOINT_OPTIONS, *joint);
        }
        if (earlier[slot].next_asleep)
            forget(reuse, body);
        if (earlier[slot].next_asleep || !guard_allows(&body->guard, earlier[slot].pose))
            sync_motion(world, body);
    }
}

/* As a step gives them: touches and partings in pair order, and then hits. */
static uint64_t place_of(const rtk_event* event)
{
    return (uint64_t)(event->kind == RTK_HIT) << 63 | (uint64_t)event->shape_a.id << 32 | event->shape_b.id << 1
        | (event->kind == RTK_TOUCH);
}

static int compare_events(const void* a, const void* b)
{
    return (place_of(a) > place_of(b)) - (place_of(a) < place_of(b));
}

static void reuse_events(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    const uint32_t own_count = stepper->events.count;
    FOR_EACH (event, stepper->reuse.earlier.events) {
        if (!id_set_has(&stepper->reuse.shapes, event->shape_a.id))
            continue;
        ARRAY_PUSH(stepper->events) = *event;
        if (event->kind == RTK_PART)
            ARRAY_PUSH(world->unsettled_pairs) = (Pair) { event->shape_a.id, event->shape_b.id };
    }
    if (own_count > 0 && stepper->events.count > own_count)
        qsort(stepper->events.items, stepper->events.count, sizeof(rtk_event), compare_events);
}

static void reuse_travels(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    FOR_EACH (earlier, stepper->reuse.earlier.travels)
        if (id_set_has(&stepper->reuse.bodies, earlier->body)) {
            BodyCache* body = body_cache(world, earlier->body);
            stepper->travels.count = body->solver_index = stepper->bodies.count;
            ARRAY_PUSH(stepper->bodies) = body;
            ARRAY_PUSH(stepper->travels) = earlier->travel;
        }
}

void reuse_results(rtk_world* world)
{
    reuse_events(world);
    FOR_EACH_PAGE (page, &world->stepper->reuse.bodies)
        reuse_motions(world, page);
    if (world->stepper->has_bullet)
        reuse_travels(world);
}
