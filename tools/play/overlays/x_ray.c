#include "tools/play/overlays/x_ray.h"

#include "tools/play/overlays/panel.h"

#include <math.h>

enum { PREDICTED, INTERPOLATED, ASLEEP, STATIC, SENSOR, JOINT, CONTACT, VELOCITY };

static const Swatch INKS[] = { [PREDICTED] = { MINT, "Predicted" },
    [INTERPOLATED] = { SKY, "Interpolated" },
    [ASLEEP] = { 0x7C859CFF, "Asleep" },
    [STATIC] = { 0xD5DBE8FF, "Static" },
    [SENSOR] = { VIOLET, "Sensor" },
    [JOINT] = { AMBER, "Joint" },
    [CONTACT] = { CORAL, "Contact" },
    [VELOCITY] = { 0xFF9EE5FF, "Velocity" } };

static void draw_outline(Canvas* canvas, Figure figure, Colour edge, Colour inside)
{
    float width = canvas_points(canvas, 1.5f);
    if (figure.count == 2 && figure.radius == 0) {
        canvas_fill(canvas, figure_line(figure.points[0], figure.points[1], width), edge);
        return;
    }
    canvas_fill(canvas, figure, inside);
    canvas_stroke(canvas, figure, width, edge);
}

/* In metres, counting a turn as well. Negative if the server's state lacks the body. */
static float gap_to_ghost(const Stage* stage, const rtk_pose* pose, rtk_body_pose* ghost)
{
    return rtk_client_server_pose(stage->client, pose->body, ghost)
        ? vec_length(vec_sub(ghost->position, pose->position)) + fabsf(angle_wrap(ghost->angle - pose->angle)) / 2
        : -1;
}

/* ---- Physics ---- */

/* In a thin client's world, whatever is far away sleeps, even while the server moves it. */
static bool is_seen_asleep(const Stage* stage, const rtk_pose* pose)
{
    rtk_body_pose ghost;
    return rtk_body_exists(stage->world, pose->body) && rtk_body_is_asleep(stage->world, pose->body)
        && gap_to_ghost(stage, pose, &ghost) < 1e-4f;
}

static void draw_body(Stage* stage, const rtk_pose* pose)
{
    bool is_asleep = is_seen_asleep(stage, pose);
    Colour role = INKS[pose->type == RTK_STATIC ? STATIC : pose->predicted ? PREDICTED : INTERPOLATED].colour;
    Colour ink = is_asleep && !pose->predicted ? INKS[ASLEEP].colour : role;
    const Shapes* shapes = shapes_of(stage, pose->body);
    FOR_EACH (shape, *shapes) {
        Figure figure = figure_of(shape, placement(pose));
        Colour edge = shape->sensor ? INKS[SENSOR].colour : ink;
        draw_outline(stage->canvas, figure, edge,
            faded(is_asleep && !shape->sensor ? INKS[ASLEEP].colour : edge, pose->type == RTK_STATIC ? 0.06f : 0.22f));
        if (figure.count == 1)
            draw_outline(stage->canvas,
                figure_line(
                    figure.points[0], vec_add(figure.points[0], rtk_rotate(vec(figure.radius, 0), pose->angle)), 0),
                edge, edge);
    }
}

static void draw_pointer(Canvas* canvas, rtk_vec2 from, rtk_vec2 to, int ink)
{
    canvas_fill(canvas, figure_line(from, to, canvas_points(canvas, 1.5f)), INKS[ink].colour);
    canvas_fill(canvas, figure_disc(from, canvas_points(canvas, 2.5f)), INKS[ink].colour);
}

/* They are the latest tick's, so they are moved with their body to where that is drawn. */
static void draw_motion(Stage* stage, const rtk_pose* pose)
{
    rtk_contact contacts[32];
    uint32_t count = rtk_body_contacts(stage->world, pose->body, contacts, COUNT_OF(contacts));
    for (const rtk_contact* contact = contacts; contact < contacts + MIN(count, COUNT_OF(contacts)); contact++)
        for (uint32_t i = 0; i < contact->point_count; i++) {
            rtk_vec2 at = drawn_point(stage, pose->body, contact->points[i]);
            draw_pointer(stage->canvas, at, vec_add_scaled(at, contact->normal, -0.25f), CONTACT);
        }
    rtk_vec2 velocity = rtk_body_velocity(stage->world, pose->body);
    if (vec_length(velocity) > 0.2f)
        draw_pointer(stage->canvas, pose->position, vec_add_scaled(pose->position, velocity, 0.15f), VELOCITY);
}

static void draw_joint(Stage* stage, rtk_joint joint)
{
    rtk_joint_desc desc = rtk_joint_describe(stage->world, joint);
    rtk_vec2 a = desc.type == RTK_MOUSE ? desc.point : drawn_point(stage, desc.a, desc.anchor);
    rtk_vec2 b = drawn_point(stage, desc.b, desc.anchor_b);
    draw_pointer(stage->canvas, a, desc.type == RTK_PULLEY ? desc.ground_a : b, JOINT);
    draw_pointer(stage->canvas, b, desc.type == RTK_PULLEY ? desc.ground_b : a, JOINT);
}

void draw_physics(Stage* stage)
{
    canvas_fill(stage->canvas, figure_around(stage->view), faded(NIGHT, 0.78f));
    FOR_EACH (pose, stage->poses)
        if (is_in_play(stage, pose))
            draw_body(stage, pose);
    FOR_EACH (pose, stage->poses)
        if (pose->type != RTK_STATIC && rtk_body_exists(stage->world, pose->body))
            draw_motion(stage, pose);
    for (rtk_joint joint = { 0 }; joint = rtk_joint_next(stage->world, joint), !RTK_IS_NULL(joint);)
        draw_joint(stage, joint);
}

void draw_physics_legend(Stage* stage, float* top)
{
    draw_legend(stage, top, "Physics", INKS, COUNT_OF(INKS));
}

/* ---- Ghosts ---- */

static const Swatch GHOSTS[] = { { WHITE, "Of the predicted" }, { AMBER, "Of the interpolated" } };

void draw_ghosts(Stage* stage)
{
    FOR_EACH (pose, stage->poses) {
        rtk_body_pose ghost;
        float gap = gap_to_ghost(stage, pose, &ghost);
        if (gap < 0.01f || !is_in_play(stage, pose))
            continue;
        /* One that hides behind its body fades away, so that a level at rest is not all outlines. */
        Colour ink = faded(GHOSTS[!pose->predicted].colour, 10 * gap);
        const Shapes* shapes = shapes_of(stage, pose->body);
        FOR_EACH (shape, *shapes)
            draw_outline(stage->canvas, figure_of(shape, pose_at(ghost.position, ghost.angle)), faded(ink, 0.85f),
                faded(ink, 0.12f));
    }
}

void draw_ghosts_legend(Stage* stage, float* top)
{
    draw_legend(stage, top, "Ghosts: the server's latest state", GHOSTS, COUNT_OF(GHOSTS));
}
