/* Noting what was done to the world around a step, by comparing the edited pages with the last save. */
#include "box2d/step/stepper.h"

/* Past this, to compare would cost about as much as to solve. */
enum { MAX_TOUCHED = 4096 };

/* The tables that a step itself writes, apart from contacts, which nothing else does. */
static const uint32_t STEPPED_TABLES[] = { MOTIONS, JOINTS, JOINT_OPTIONS };

static void precedent_free(Precedent* precedent)
{
    ARRAY_FREE(precedent->nudges);
    ARRAY_FREE(precedent->touched);
    ARRAY_FREE(precedent->contact_pages);
    ARRAY_FREE(precedent->events);
    ARRAY_FREE(precedent->travels);
}

void precedents_free(rtk_world* world)
{
    Reuse* reuse = &world->stepper->reuse;
    for (uint32_t i = 0; i < world->ring.capacity; i++)
        precedent_free(&reuse->precedents[i]);
    precedent_free(&reuse->earlier);
    memory_free(reuse->precedents);
    id_set_free(&reuse->bodies);
    id_set_free(&reuse->shapes);
    ARRAY_FREE(reuse->waiting);
    ARRAY_FREE(reuse->spliced);
}

static Precedent* precedent_for(const rtk_world* world, uint32_t tick)
{
    return &world->stepper->reuse.precedents[tick % world->ring.capacity];
}

static void spoil(rtk_world* world)
{
    world->stepper->reuse.present->tick = 0;
    reuse_stop(world);
}

/* ---- What an edit bears on ---- */

static const void* saved_record(const Table* table, uint32_t id)
{
    const void* record = table_find_at(table, id, UINT32_MAX);
    return record ? record : ZERO_RECORD;
}

static bool was_changed(const Table* table, uint32_t id)
{
    return memcmp(table_read(table, id), saved_record(table, id), table->desc.layout.size) != 0;
}

static bool is_static_record(const Body* body)
{
    return generation_is_live(body->generation) && body->type == RTK_STATIC;
}

static bool is_or_was_static(const rtk_world* world, uint32_t id)
{
    return is_static_record(table_read(&world->tables[BODIES], id))
        || is_static_record(saved_record(&world->tables[BODIES], id));
}

/* A static body is in no island, so a change to one that is in anything's way could bear on any. */
static void touch(rtk_world* world, uint32_t id, bool is_in_the_way)
{
    IdList* touched = &world->stepper->reuse.present->touched;
    if (touched->count == MAX_TOUCHED || (is_in_the_way && is_or_was_static(world, id)))
        spoil(world);
    else
        ARRAY_PUSH(*touched) = id;
    reuse_drop(world, id);
}

static void touch_body(rtk_world* world, uint32_t id)
{
    const BodyCache* body = body_cache(world, id);
    bool is_in_the_way = body->joints.count > 0;
    for (uint32_t i = 0; i < body->shapes.count && !is_in_the_way; i++)
        is_in_the_way = !shape_cache(world, body->shapes.items[i])->built.sensor;
    touch(world, id, is_in_the_way);
}

static void touch_shape(rtk_world* world, uint32_t id)
{
    const Shape* records[] = { table_read(&world->tables[SHAPES], id), saved_record(&world->tables[SHAPES], id) };
    id_set_remove(&world->stepper->reuse.shapes, id);
    for (size_t i = 0; i < COUNT_OF(records); i++)
        if (!RTK_IS_NULL(records[i]->body))
            touch(world, records[i]->body.id, !records[i]->sensor);
}

static void touch_joint(rtk_world* world, uint32_t id)
{
    const Joint* records[] = { table_read(&world->tables[JOINTS], id), saved_record(&world->tables[JOINTS], id) };
    for (size_t i = 0; i < COUNT_OF(records); i++)
        if (generation_is_live(records[i]->generation)) {
            touch(world, records[i]->a.id, false);
            touch(world, records[i]->b.id, false);
        }
}

/* Forces and speeds are set on every tick, and mostly alike in both timelines, so these are kept to be compared. */
static void note_nudge(rtk_world* world, uint32_t id)
{
    const BodyCache* body = body_cache(world, id);
    if (body->is_awake && ((const Motion*)saved_record(&world->tables[MOTIONS], id))->next_asleep == 0)
        ARRAY_PUSH(world->stepper->reuse.present->nudges) = (Nudge) { id, *body->motion };
    else
        touch_body(world, id);
}

/* ---- Finding edits ---- */

typedef void Note(rtk_world* world, uint32_t id);

static inline void note_changed(rtk_world* world, uint32_t table_number, Note* note)
{
    const Table* table = &world->tables[table_number];
    FOR_EACH_ID (number, &table->edited) {
        const Page* page = table_page(table, number);
        uint32_t count = page->is_as_stepped ? 0 : MAX(page->count, page_at(page, UINT32_MAX)->count);
        for (uint32_t id = number * PAGE_SLOTS; id < number * PAGE_SLOTS + count; id++)
            if (was_changed(table, id))
                note(world, id);
    }
}

/* Where a shape's count of points has changed, so has its record. */
static void note_changed_points(rtk_world* world)
{
    const Table* points = &world->tables[POINTS];
    FOR_EACH_ID (page, &points->edited) {
        const rtk_vec2 *now = (const rtk_vec2*)table_page(points, page)->records,
                       *saved = (const rtk_vec2*)page_at(table_page(points, page), UINT32_MAX)->records;
        for (uint32_t id = page * PAGE_SLOTS; id < (page + 1) * PAGE_SLOTS; id++) {
            const Shape *shape = table_read(&world->tables[SHAPES], id),
                        *was = saved_record(&world->tables[SHAPES], id);
            if (shape->point_count > 0 && shape->point_count == was->point_count
                && memcmp(now, saved, shape->point_count * sizeof *now) != 0)
                touch_shape(world, id);
            now = shape->point_count > 0 ? now + shape->point_count : now;
            saved += was->point_count;
        }
    }
}

static void note_edits(rtk_world* world, Note* note_motion)
{
    note_changed(world, BODIES, touch_body);
    note_changed(world, MOTIONS, note_motion);
    note_changed(world, SHAPES, touch_shape);
    note_changed(world, SHAPE_OPTIONS, touch_shape);
    note_changed(world, JOINTS, touch_joint);
    note_changed(world, JOINT_OPTIONS, touch_joint);
    note_changed_points(world);
}

/* On a page that was edited after the step, even a record that equals the last save may not be what the step gave. */
static void note_pages_edited_after_step(rtk_world* world)
{
    for (size_t i = 0; i < COUNT_OF(STEPPED_TABLES); i++) {
        const Table* table = &world->tables[STEPPED_TABLES[i]];
        FOR_EACH_ID (page, &table->edited)
            for (uint32_t slot = 0; !table_page(table, page)->is_as_stepped && slot < table_page(table, page)->count;
                 slot++) {
                if (STEPPED_TABLES[i] == MOTIONS)
                    touch(world, page * PAGE_SLOTS + slot, false);
                else
                    touch_joint(world, page * PAGE_SLOTS + slot);
            }
    }
}

/* What an effector does follows from its own body too, which is in no island with its visitors, and may fall asleep
 * first. */
static void note_effectors(rtk_world* world)
{
    for (const Overlap* overlap = NULL; (overlap = next_affected(world, overlap)) != NULL;) {
        if (!rtk_shape_exists(world, overlap->sensor) || !rtk_shape_exists(world, overlap->visitor))
            continue;
        const BodyCache* region = shape_cache(world, overlap->sensor.id)->body;
        touch(world, shape_cache(world, overlap->visitor.id)->body->id, false);
        if (region->is_awake)
            touch(world, region->id, false);
    }
}

/* A gear moves the four bodies of its two joints, and they need not be in one island. */
static void note_gears(rtk_world* world)
{
    FOR_EACH_ID (id, &world->gears) {
        const rtk_joint sides[] = { joint_options(world, id)->joint_a, joint_options(world, id)->joint_b };
        for (size_t i = 0; i < COUNT_OF(sides); i++)
            if (rtk_joint_exists(world, sides[i]))
                touch_joint(world, sides[i].id);
    }
}

/* ---- A step's life ---- */

static bool was_just_saved(const rtk_world* world)
{
    return world->ring.count > 0 && ring_newest_tick(&world->ring) == world->settings->tick;
}

void precedent_begin(rtk_world* world)
{
    Reuse* reuse = &world->stepper->reuse;
    const uint32_t tick = world->settings->tick + 1;
    Precedent* present = reuse->present = precedent_for(world, tick);
    if (reuse->is_on) {
        Precedent spare = reuse->earlier;
        reuse->earlier = *present;
        *present = spare;
    }
    present->tick = tick;
    present->settings = *world->settings;
    present->settings.births = 0;
    present->nudges.count = present->touched.count = present->travels.count = 0;
    present->has_travels = false;
    reuse->has_unsaved_step = true;
    if (!was_just_saved(world)) {
        spoil(world);
        return;
    }
    note_edits(world, note_nudge);
    note_effectors(world);
    note_gears(world);
    if (reuse->is_on)
        reuse_compare_edits(world);
}

void precedent_add_contacts(rtk_world* world)
{
    Reuse* reuse = &world->stepper->reuse;
    reuse->present->has_woken = world->has_woken;
    world->has_woken = false;
    reuse->present->contact_pages.count = 0;
    FOR_EACH_PAGE (page, &world->awake_shapes)
        ARRAY_PUSH(reuse->present->contact_pages) = page;
}

void precedent_add_travels(rtk_world* world)
{
    const Stepper* stepper = world->stepper;
    Precedent* present = stepper->reuse.present;
    for (uint32_t i = 1; present->tick && i < stepper->bodies.count; i++) {
        const BodyCache* body = stepper->bodies.items[i];
        if (body && is_bullet(body))
            touch(world, body->id, false);
        else if (body)
            ARRAY_PUSH(present->travels) = (BodyTravel) { body->id, stepper->travels.items[i] };
    }
    present->has_travels = true;
}

void precedent_finish(rtk_world* world)
{
    const Stepper* stepper = world->stepper;
    Precedent* present = stepper->reuse.present;
    present->events.count = 0;
    FOR_EACH (event, stepper->events)
        ARRAY_PUSH(present->events) = *event;
    for (size_t i = 0; i < COUNT_OF(STEPPED_TABLES); i++)
        FOR_EACH_ID (page, &world->tables[STEPPED_TABLES[i]].edited)
            world->tables[STEPPED_TABLES[i]].pages.items[page].is_as_stepped = true;
}

void precedent_add_later_edits(rtk_world* world)
{
    Reuse* reuse = &world->stepper->reuse;
    bool follows_step = reuse->has_unsaved_step;
    reuse->present = precedent_for(world, world->settings->tick);
    reuse->has_unsaved_step = false;
    if (follows_step ? reuse->present->tick != world->settings->tick : !was_just_saved(world)) {
        spoil(world);
        return;
    }
    note_edits(world, touch_body);
    if (follows_step)
        note_pages_edited_after_step(world);
}
