/* Every query, aimed at the heap. What each finds is pushed, so that its answer becomes state. */
#include "tests/platforms/golden/stage.h"

static void build(rtk_world* world)
{
    rtk_marker_create(world, &(rtk_marker_desc) { "lookout", .position = { -10.1f, 8.3f }, .angle = 7.3f });
}

static void push_hits(Stage* stage, const char* query, const rtk_hit* hits, uint32_t count)
{
    expect(stage, query, "hit something", count > 0);
    observe_bytes(stage, hits, count * sizeof *hits);
    for (const rtk_hit* hit = hits; hit < hits + count; hit++) {
        rtk_body_apply_force_at(stage->world, hit->body, hit->normal, hit->point);
        rtk_body_apply_torque(stage->world, hit->body, hit->fraction);
    }
}

static void cast_through_the_heap(Stage* stage, rtk_ray ray, float angle)
{
    rtk_world* world = stage->world;
    rtk_shape_desc probe = rtk_world_tick(world) % 2 ? rtk_rounded_box(0.7f, 0.4f, 0.1f) : rtk_circle(0.3f);
    rtk_hit hits[4];
    const uint32_t room = COUNT_OF(hits);
    push_hits(stage, "the nearest ray", hits, rtk_world_cast_ray(world, &ray, hits));
    push_hits(stage, "the nearest shape cast", hits, rtk_world_cast_shape(world, &probe, angle, &ray, hits));
    uint32_t count = rtk_world_cast_ray_all(world, &ray, hits, room);
    push_hits(stage, "the ray through all", hits, MIN(count, room));
    count = rtk_world_cast_shape_all(world, &probe, angle, &ray, hits, room);
    push_hits(stage, "the shape cast through all", hits, MIN(count, room));
}

static void read_body(Stage* stage, rtk_body body, rtk_vec2 point)
{
    rtk_world* world = stage->world;
    rtk_mass mass = rtk_body_mass_data(world, body);
    observe_bytes(stage, &mass, sizeof mass);
    observe(stage, rtk_body_angle(world, body));
    observe(stage, rtk_body_describe(world, body).angle);
    observe_vector(stage, rtk_body_local_point(world, body, point));
    observe_vector(stage, rtk_body_world_point(world, body, point));
    observe_vector(stage, rtk_body_velocity_at(world, body, point));
    rtk_contact contact;
    bool touches = rtk_body_contacts(world, body, &contact, 1) > 0, is_grounded = rtk_body_is_grounded(world, body);
    expect(stage, "a body", "listed a contact", touches);
    expect(stage, "a body", "was grounded", is_grounded);
    if (touches)
        observe_bytes(stage, &contact, sizeof contact);
    if (is_grounded)
        rtk_body_apply_impulse_at(world, body, vec(0, 0.03f), point);
}

static void stir(Stage* stage, const char* query, const rtk_overlap* found, uint32_t count, rtk_vec2 point)
{
    expect(stage, query, "found something", count > 0);
    if (count > 0) {
        rtk_body_apply_torque(stage->world, found->body, (float)count);
        read_body(stage, found->body, point);
    }
}

static void observe_outline(
    void* stage, const rtk_vec2* points, uint32_t count, float radius, rtk_ink ink, rtk_shape shape)
{
    (void)ink, (void)shape;
    observe_bytes(stage, points, count * sizeof *points);
    observe(stage, radius);
}

static void observe_line(void* stage, rtk_vec2 from, rtk_vec2 to, rtk_ink ink)
{
    (void)ink;
    observe_vector(stage, from);
    observe_vector(stage, to);
}

static void look_at_everything(Stage* stage)
{
    rtk_body_pose poses[32];
    uint32_t count = rtk_world_read_poses(stage->world, true, poses, COUNT_OF(poses));
    observe_bytes(stage, poses, MIN(count, COUNT_OF(poses)) * sizeof *poses);
    rtk_world_draw(stage->world, &(rtk_pen) { stage, observe_outline, observe_line });
}

static void play(Stage* stage)
{
    rtk_world* world = stage->world;
    rtk_random random = { rtk_world_tick(world) };
    rtk_marker_desc lookout = rtk_marker_describe(world, rtk_marker_find(world, "lookout"));
    rtk_vec2 spot = vec(rtk_random_between(&random, -14, -6), 1.7f);
    cast_through_the_heap(stage, (rtk_ray) { .from = lookout.position, .to = spot }, lookout.angle);

    if (rtk_world_tick(world) % 16 == 0)
        look_at_everything(stage);

    rtk_overlap found;
    rtk_shape_desc probe = rtk_capsule(vec(-0.5f, 0), vec(0.5f, 0), 0.2f);
    stir(stage, "the point overlap", &found, rtk_world_overlap_point(world, spot, NULL, &found, 1), spot);
    stir(stage, "the box overlap", &found, rtk_world_overlap_box(world, spot, vec(-5.5f, 3), NULL, &found, 1), spot);
    stir(stage, "the shape overlap", &found, rtk_world_overlap_shape(world, &probe, spot, spot.x, NULL, &found, 1),
        spot);
}

const Exhibit QUERIES = { build, play };
