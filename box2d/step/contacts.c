/* The walk over the contacts of awake bodies, which is in pair order and so the same everywhere. */
#include "box2d/step/contacts.h"

#include "box2d/step/stepper.h"

enum { LEAST_SHARED_PAGES = 2 };

static rtk_shape handle_even_if_destroyed(const ShapeCache* shape, uint32_t id)
{
    return (rtk_shape) { id, shape->built.generation - !generation_is_live(shape->built.generation) };
}

static void add_event(const rtk_world* world, Findings* found, rtk_event_kind kind, const Contact* contact)
{
    const ShapeCache *owner = shape_cache(world, contact->owner), *other = shape_cache(world, contact->other);
    rtk_contact met = kind == RTK_TOUCH ? contact_describe(world, contact, false) : (rtk_contact) { .point_count = 0 };
    ARRAY_PUSH(found->events) = (rtk_event) { kind, owner->built.body, other->built.body,
        handle_even_if_destroyed(owner, contact->owner), handle_even_if_destroyed(other, contact->other),
        .point = vec_lerp(met.points[0], met.points[1], 0.5f), .normal = met.normal };
}

/* An old contact that is about to be dropped stays in front of the new one between the same shapes. */
static void merge_new(Table* table, uint32_t page, const Contact* added, uint32_t added_count)
{
    uint32_t old_count = table_page(table, page)->count;
    Contact* contacts = table_resize_list(table, page, old_count + added_count);
    while (added_count > 0) {
        Contact* place = &contacts[old_count + added_count - 1];
        if (old_count > 0 && contact_key(&contacts[old_count - 1]) > contact_key(&added[added_count - 1]))
            *place = contacts[--old_count];
        else
            *place = added[--added_count];
    }
}

/* Returns whether the shapes still touch. */
static inline bool refresh(
    const rtk_world* world, Findings* found, Contact* contact, const ShapeCache* owner, const ShapeCache* other)
{
    if (contact->phase == CONTACT_NEW) {
        add_event(world, found, RTK_TOUCH, contact);
        return true;
    }
    if (owner->built.resets_contacts || other->built.resets_contacts || !owner->body || !other->body)
        return false;
    if (!owner->body->is_awake)
        return true;
    if (owner->body->joints.count && other->body->joints.count
        && bodies_are_jointed_apart(world, owner->body, other->body))
        return false;
    if (manifold_still_holds(contact, owner, other) || manifold_update(world, contact, owner, other))
        return true;
    ARRAY_PUSH(found->pairs) = (Pair) { contact->owner, contact->other };
    return false;
}

static inline Link link_for(Contact* contact, const ShapeCache* owner, const ShapeCache* other)
{
    const ShapeCache *a = contact->face_is_others ? other : owner, *b = contact->face_is_others ? owner : other;
    return (Link) { .radius_a = a->built.radius,
        .radius_b = b->built.radius,
        .friction = owner->friction_root * other->friction_root,
        .restitution = max_float(a->built.restitution, b->built.restitution),
        .contact = contact,
        .a = a->body,
        .b = b->body,
        .index_a = a->body->solver_index,
        .index_b = b->body->solver_index };
}

/* Returns the place after its last link. */
static Link* walk_page(const rtk_world* world, Findings* found, uint32_t number, Link* link)
{
    const Stepper* stepper = world->stepper;
    Page* page = &world->tables[CONTACTS].pages.items[number];
    const uint32_t reused_owners = id_set_page(&stepper->reuse.shapes, number);
    const ShapeCache* owners = shape_cache(world, number * PAGE_SLOTS);
    Contact *first = (Contact*)page->records, *kept = first;
    for (Contact *contact = first, *end = first + page->count; contact < end; contact++) {
        if (reused_owners >> contact->owner % PAGE_SLOTS & 1) {
            *kept++ = *contact;
            continue;
        }
        const ShapeCache *owner = owners + contact->owner % PAGE_SLOTS, *other = shape_cache(world, contact->other);
        if (!refresh(world, found, contact, owner, other)) {
            add_event(world, found, RTK_PART, contact);
            continue;
        }
        if (kept != contact)
            *kept = *contact;
        if (owner->body->is_awake) {
            if (kept->phase | owner->built.calls_hook | other->built.calls_hook)
                ARRAY_PUSH(found->reviews) = (Review) { (uint32_t)(link - stepper->links.items), kept };
            *link++ = link_for(kept, owner, other);
        }
        kept++;
    }
    page->count = (uint32_t)(kept - first);
    return link;
}

static void walk_pages(void* context, Share share)
{
    const rtk_world* world = context;
    const Stepper* stepper = world->stepper;
    Findings* found = &stepper->findings.items[share.part];
    found->first_kept = stepper->stretches.items[share.first].first;
    Link* link = stepper->links.items + found->first_kept;
    for (uint32_t i = share.first; i < share.end; i++)
        link = walk_page(world, found, stepper->stretches.items[i].page, link);
    found->end_kept = (uint32_t)(link - stepper->links.items);
}

/* Each part had room for all of its contacts, and what it left unused stays idle. */
static void gather_findings(rtk_world* world, Findings* found)
{
    Stepper* stepper = world->stepper;
    while (stepper->links.count < found->first_kept)
        stepper->links.items[stepper->links.count++] = stepper->idle_link;
    stepper->links.count = found->end_kept;
    ARRAY_TAKE(stepper->reviews, found->reviews);
    ARRAY_TAKE(stepper->events, found->events);
    FOR_EACH (pair, found->pairs)
        propose_pair(world, pair->owner, pair->other);
    found->pairs.count = 0;
}

static void finish_resets(rtk_world* world)
{
    FOR_EACH_ID (id, &world->resetting_shapes) {
        Shape* shape = table_edit(&world->tables[SHAPES], id);
        if (generation_is_live(shape->generation))
            shape->resets_contacts = false;
        else
            table_release(&world->tables[SHAPES], id, shape->generation);
        sync_shape(world, id);
    }
}

void update_contacts(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    Table* table = &world->tables[CONTACTS];
    stepper->links.count = stepper->reviews.count = stepper->events.count = 0;
    const Contact* added = stepper->new_contacts.items;
    for (uint32_t first = 0, end = 0; first < stepper->new_contacts.count; first = end) {
        uint32_t page = added[first].owner / PAGE_SLOTS;
        while (end < stepper->new_contacts.count && added[end].owner / PAGE_SLOTS == page)
            end++;
        merge_new(table, page, added + first, end - first);
    }
    const bool has_resets = id_set_next_page(&world->resetting_shapes, 0) != NO_ID;
    uint32_t most_links = 0;
    stepper->stretches.count = 0;
    for (uint32_t page = 0;; page++) {
        page = MIN(id_set_next_page(&world->awake_shapes, page), id_set_next_page(&world->resetting_shapes, page));
        if (page == NO_ID)
            break;
        uint32_t reused = id_set_page(&stepper->reuse.shapes, page);
        if (reused)
            reuse_contacts(world, page);
        bool is_done = !has_resets && reused == id_set_page(&world->awake_shapes, page);
        if (table_page(table, page)->count > 0 && !is_done) {
            ARRAY_PUSH(stepper->stretches) = (Stretch) { page, most_links };
            most_links += table_edit_page(table, page)->count;
        }
    }
    ARRAY_RESERVE(stepper->links, most_links);
    const uint32_t parts =
        most_links ? share_out(stepper->threads, stepper->stretches.count, LEAST_SHARED_PAGES, walk_pages, world) : 0;
    for (uint32_t part = 0; part < parts; part++)
        gather_findings(world, &stepper->findings.items[part]);
    finish_resets(world);
}
