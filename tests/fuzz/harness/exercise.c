#include "tests/fuzz/harness/exercise.h"

#include "box2d/base/memory.h"
#include "box2d/base/vec.h"
#include "tests/support/test.h"

/* Text is measured, so that the sanitizer sees where it ends. */
static void read_text(const char* text, size_t limit)
{
    assert_true(!text || strlen(text) <= limit);
}

static void read_properties(rtk_world* world, rtk_owner owner)
{
    enum { ENOUGH = 16 };
    const char* key = NULL;
    for (int i = 0; i < ENOUGH && (key = rtk_property_next(world, owner, key)) != NULL; i++) {
        read_text(rtk_property_text(world, owner, key, NULL), RTK_MAX_VALUE_BYTES);
        rtk_property_number(world, owner, key, 0);
        rtk_property_flag(world, owner, key, false);
    }
}

static void read_body(rtk_world* world, rtk_body body)
{
    rtk_contact contacts[4];
    rtk_body visitors[4];
    read_text(rtk_body_describe(world, body).name, RTK_MAX_NAME_BYTES);
    rtk_body_mass_data(world, body);
    rtk_body_contacts(world, body, contacts, COUNT_OF(contacts));
    rtk_body_ground(world, body);
    rtk_character_read(world, body);
    read_properties(world, rtk_of_body(body));
    for (rtk_shape shape = { 0 }; shape = rtk_shape_next(world, body, shape), !RTK_IS_NULL(shape);)
        if (rtk_shape_describe(world, shape).sensor)
            rtk_sensor_visitors(world, shape, visitors, COUNT_OF(visitors));
}

static void query(rtk_world* world, const rtk_past* past)
{
    const rtk_filter filter = { .sensors = true, .past = past };
    const rtk_ray ray = { { -40, -1 }, { 40, 3 }, .filter = filter };
    const rtk_shape_desc probe = rtk_rounded_box(1, 2, 0.2f);
    rtk_overlap found[4];
    rtk_hit hits[4];
    rtk_world_overlap_point(world, vec(0, 0.5f), &filter, found, COUNT_OF(found));
    rtk_world_overlap_box(world, vec(-1e5f, -1e5f), vec(1e5f, 1e5f), &filter, found, COUNT_OF(found));
    rtk_world_cast_ray_all(world, &ray, hits, COUNT_OF(hits));
    rtk_world_cast_shape_all(world, &probe, 0.3f, &ray, hits, COUNT_OF(hits));
}

static void draw_shape(
    void* context, const rtk_vec2* points, uint32_t count, float radius, rtk_ink ink, rtk_shape shape)
{
    (void)radius, (void)ink, (void)shape;
    assert_in_range(count, 1, RTK_MAX_POLYGON_POINTS);
    *(rtk_vec2*)context = points[count - 1];
}

static void draw_line(void* context, rtk_vec2 from, rtk_vec2 to, rtk_ink ink)
{
    (void)from, (void)ink;
    *(rtk_vec2*)context = to;
}

void read_all_of(rtk_world* world)
{
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
        read_body(world, body);
    for (rtk_joint joint = { 0 }; joint = rtk_joint_next(world, joint), !RTK_IS_NULL(joint);) {
        rtk_joint_describe(world, joint);
        rtk_joint_read(world, joint);
    }
    for (rtk_marker marker = { 0 }; marker = rtk_marker_next(world, marker), !RTK_IS_NULL(marker);) {
        read_text(rtk_marker_describe(world, marker).name, RTK_MAX_NAME_BYTES);
        read_properties(world, rtk_of_marker(marker));
    }
    read_properties(world, rtk_of_map());
    rtk_world_draw(world, &(rtk_pen) { &(rtk_vec2) { 0, 0 }, draw_shape, draw_line });
    query(world, NULL);
    for (uint32_t back = 1; back <= 4; back += 3) {
        rtk_past past = { .tick = rtk_world_tick(world) - back, .fraction = 0.5f };
        if (rtk_world_remembers(world, &past))
            query(world, &past);
    }
}
