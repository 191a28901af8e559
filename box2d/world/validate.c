#include "box2d/world/validate.h"

#include "box2d/step/contacts.h"
#include "box2d/world/geometry.h"
#include "box2d/world/level.h"
#include "box2d/world/past.h"

static bool check_body_handle(const Store* store, rtk_body body, rtk_error* error)
{
    return table_holds(&store->tables[BODIES], body.id, body.generation)
        || FAIL(error, RTK_ERROR_HANDLE, "its body, %u, does not exist", body.id);
}

bool check_body(const Body* body, rtk_error* error)
{
    bool is_consistent =
        body->type == RTK_DYNAMIC ? body->mass.inverse_mass > 0 : memory_is_zero(&body->mass, sizeof body->mass);
    return is_consistent || FAIL(error, RTK_ERROR_FORMAT, "its mass does not suit its type");
}

bool check_shape(const Store* store, const Shape* shape, const rtk_vec2* points, rtk_error* error)
{
    return geometry_check(shape, points, error) && check_body_handle(store, shape->body, error);
}

bool check_joint(const Store* store, const Joint* joint, rtk_error* error)
{
    if (joint->type < RTK_REVOLUTE || joint->type > RTK_GEAR)
        return FAIL(error, RTK_ERROR_ARGUMENT, "its type is not an rtk_joint_type");
    if (joint->a.id == joint->b.id)
        return FAIL(error, RTK_ERROR_ARGUMENT, "a joint needs two different bodies");
    if (joint->lower > joint->upper)
        return FAIL(error, RTK_ERROR_ARGUMENT, "the lower limit, %g, is above the upper, %g", (double)joint->lower,
            (double)joint->upper);
    return check_body_handle(store, joint->a, error) && check_body_handle(store, joint->b, error);
}

static bool check_bodies(const Store* store, rtk_error* error)
{
    const Table* bodies = &store->tables[BODIES];
    FOR_EACH_LIVE (id, bodies) {
        const Motion* motion = table_find(&store->tables[MOTIONS], id);
        if (!motion || memory_is_zero(motion, sizeof *motion))
            return FAIL(error, RTK_ERROR_FORMAT, "body %u has no pose", id);
        if (motion->next_asleep && !generation_is_live(table_generation(bodies, motion->next_asleep - 1)))
            return FAIL(error, RTK_ERROR_FORMAT, "body %u sleeps beside a body that does not exist", id);
        if (!check_body(table_find(bodies, id), error))
            return FAIL_AT(error, "body %u", id);
    }
    return true;
}

static bool check_point_lists(const Store* store, rtk_error* error)
{
    for (uint32_t page = 0; page < MAX(store->tables[SHAPES].pages.count, store->tables[POINTS].pages.count); page++) {
        const Page* shapes = table_page(&store->tables[SHAPES], page);
        uint32_t count = 0;
        for (uint32_t i = 0; i < shapes->count; i++)
            count += ((const Shape*)shapes->records)[i].point_count;
        if (count != table_page(&store->tables[POINTS], page)->count)
            return FAIL(error, RTK_ERROR_FORMAT, "the points of page %u do not match its shapes", page);
    }
    return true;
}

static bool check_shapes(const Store* store, rtk_error* error)
{
    uint32_t* shape_counts =
        memory_zeroed((size_t)store->tables[BODIES].pages.count * PAGE_SLOTS * sizeof *shape_counts);
    bool is_valid = true;
    for (uint32_t id = table_next_live(&store->tables[SHAPES], 0); is_valid && id != NO_ID;
         id = table_next_live(&store->tables[SHAPES], id + 1)) {
        const Shape* shape = table_find(&store->tables[SHAPES], id);
        is_valid = check_shape(store, shape, shape_points(store, id), error) || FAIL_AT(error, "shape %u", id);
        const Body* body = table_find(&store->tables[BODIES], shape->body.id);
        if (is_valid && body->type != RTK_STATIC && ++shape_counts[shape->body.id] > RTK_MAX_MOVING_SHAPES)
            is_valid =
                FAIL(error, RTK_ERROR_LIMIT, "body %u has more than %d shapes", shape->body.id, RTK_MAX_MOVING_SHAPES);
    }
    memory_free(shape_counts);
    return is_valid;
}

static bool can_be_in_contact(const Store* store, uint32_t id)
{
    const Shape* shape = table_find(&store->tables[SHAPES], id);
    return shape && (generation_is_live(shape->generation) || shape->resets_contacts);
}

static bool check_contacts(const Store* store, rtk_error* error)
{
    for (uint32_t page = 0; page < store->tables[CONTACTS].pages.count; page++) {
        const Page* list = table_page(&store->tables[CONTACTS], page);
        const Contact* contacts = (const Contact*)list->records;
        for (uint32_t i = 0; i < list->count; i++) {
            const Contact* contact = &contacts[i];
            if (contact->owner / PAGE_SLOTS != page || (i > 0 && contact_key(contact) <= contact_key(contact - 1)))
                return FAIL(error, RTK_ERROR_FORMAT, "contact %u of page %u is out of order", i, page);
            if (!can_be_in_contact(store, contact->owner) || !can_be_in_contact(store, contact->other))
                return FAIL(error, RTK_ERROR_FORMAT, "contact %u of page %u is not between two shapes", i, page);
        }
    }
    return true;
}

static bool check_overlaps(const Store* store, rtk_error* error)
{
    const Page* list = table_page(&store->tables[OVERLAPS], 0);
    const Overlap* overlaps = (const Overlap*)list->records;
    for (uint32_t i = 1; i < list->count; i++)
        if (overlap_key(&overlaps[i]) <= overlap_key(&overlaps[i - 1]))
            return FAIL(error, RTK_ERROR_FORMAT, "overlap %u is out of order", i);
    return true;
}

bool world_check_references(const Store* store, rtk_error* error)
{
    const Settings* settings = table_find(&store->tables[SETTINGS], 0);
    if (!settings || settings->tick_rate == 0)
        return FAIL(error, RTK_ERROR_FORMAT, "the snapshot has no world settings");
    if (!check_bodies(store, error) || !check_point_lists(store, error) || !check_shapes(store, error))
        return false;
    FOR_EACH_LIVE (id, &store->tables[JOINTS])
        if (!check_joint(store, table_find(&store->tables[JOINTS], id), error))
            return FAIL_AT(error, "joint %u", id);
    return check_contacts(store, error) && check_overlaps(store, error) && check_properties(store, error)
        && check_past(store, settings, error);
}
