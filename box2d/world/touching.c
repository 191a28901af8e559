/* What a body touches, and who is in a sensor. */
#include "box2d/step/contacts.h"
#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"

#define COSINE_OF_STEEPEST_GROUND 0.6427f

typedef void ContactVisitor(void* context, const rtk_contact* contact);

typedef struct {
    const rtk_world* world;
    uint32_t shape;
    ContactVisitor* visit;
    void* context;
} ContactSearch;

static void visit_if_touching(void* context, uint32_t neighbour)
{
    const ContactSearch* search = context;
    const Contact* contact = contact_between(search->world, search->shape, neighbour);
    if (contact && !contact->is_vetoed) {
        rtk_contact described = contact_describe(search->world, contact, contact->owner == neighbour);
        search->visit(search->context, &described);
    }
}

static void visit_contacts(rtk_world* world, const BodyCache* body, ContactVisitor* visit, void* context)
{
    proxies_refit(world);
    FOR_EACH (id, body->shapes) {
        Bounds near =
            bounds_pad(outline_bounds(outline_of(shape_cache(world, *id)), body->motion->pose), CONTACT_REACH);
        for (Tree tree = STATIC_TREE; tree <= MOVING_TREE; tree++)
            visit_shapes_within(world, tree, near, visit_if_touching, &(ContactSearch) { world, *id, visit, context });
    }
}

static bool contact_is_before(const void* a, const void* b, const void* unused)
{
    (void)unused;
    const rtk_contact *first = a, *second = b;
    return first->shape_a.id != second->shape_a.id ? first->shape_a.id < second->shape_a.id
                                                   : first->shape_b.id < second->shape_b.id;
}

static void rank_contact(void* ranking, const rtk_contact* contact)
{
    ranking_add(ranking, contact);
}

uint32_t rtk_body_contacts(rtk_world* world, rtk_body body, rtk_contact* contacts, uint32_t capacity)
{
    STANDARD_FLOAT_MODE;
    const BodyCache* cache = body_from_handle(world, body);
    Ranking ranking = { contacts, sizeof *contacts, capacity, 0, contact_is_before, NULL };
    if (cache)
        visit_contacts(world, cache, rank_contact, &ranking);
    return ranking.count;
}

typedef struct {
    rtk_vec2 down;
    float flatness;
    rtk_body ground;
} GroundSearch;

/* A contact dates from the start of the last step, and the body may have jumped since. */
static void look_for_ground(void* context, const rtk_contact* contact)
{
    GroundSearch* search = context;
    float flatness = vec_dot(contact->normal, search->down);
    bool is_better =
        flatness > search->flatness || (flatness == search->flatness && contact->body_b.id < search->ground.id);
    if (is_better && contact->separation <= CONTACT_MARGIN) {
        search->flatness = flatness;
        search->ground = contact->body_b;
    }
}

rtk_body rtk_body_ground(rtk_world* world, rtk_body body)
{
    STANDARD_FLOAT_MODE;
    const BodyCache* cache = body_from_handle(world, body);
    if (!cache)
        return (rtk_body) { 0 };
    const Character* character = table_read(&world->tables[CHARACTERS], body.id);
    if (character->on_floor && cache->built.type == RTK_KINEMATIC && !cache->built.disabled
        && rtk_body_exists(world, character->floor))
        return character->floor;
    rtk_vec2 down = vec_unit(vec_scale(world->settings->gravity, cache->built.gravity_scale < 0 ? -1 : 1));
    GroundSearch search = { .down = vec_is_zero(down) ? vec(0, -1) : down, .flatness = COSINE_OF_STEEPEST_GROUND };
    visit_contacts(world, cache, look_for_ground, &search);
    return search.ground;
}

bool rtk_body_is_grounded(rtk_world* world, rtk_body body)
{
    return !RTK_IS_NULL(rtk_body_ground(world, body));
}

static bool body_is_before(const void* a, const void* b, const void* world)
{
    return is_older(body_cache(world, ((const rtk_body*)a)->id), body_cache(world, ((const rtk_body*)b)->id));
}

const Overlap* overlap_from(const rtk_world* world, const Overlap* earlier, uint64_t key)
{
    const Page* list = table_page(&world->tables[OVERLAPS], 0);
    const Overlap* overlaps = (const Overlap*)list->records;
    uint32_t first = earlier ? (uint32_t)(earlier - overlaps) : 0, end = list->count;
    if (first + 1 < end && overlap_key(&overlaps[first + 1]) >= key)
        end = first + 1;
    while (first < end) {
        const uint32_t middle = (first + end) / 2;
        if (overlap_key(&overlaps[middle]) < key)
            first = middle + 1;
        else
            end = middle;
    }
    return first < list->count ? &overlaps[first] : NULL;
}

uint32_t rtk_sensor_visitors(rtk_world* world, rtk_shape sensor, rtk_body* bodies, uint32_t capacity)
{
    if (!world_holds(world, SHAPES, sensor.id, sensor.generation))
        return 0;
    Ranking ranking = { bodies, sizeof *bodies, capacity, 0, body_is_before, world };
    id_set_clear(&world->seen);
    for (const Overlap* overlap = overlap_from(world, NULL, (uint64_t)sensor.id << 32);
         overlap && RTK_SAME(overlap->sensor, sensor);
         overlap = overlap_from(world, overlap, overlap_key(overlap) + 1)) {
        rtk_body visitor = overlap->visitor_body;
        if (rtk_body_exists(world, visitor) && !id_set_has(&world->seen, visitor.id)) {
            id_set_add(&world->seen, visitor.id);
            ranking_add(&ranking, &visitor);
        }
    }
    return ranking.count;
}
