#include "tools/play/looks/scenery.h"

#include <math.h>

#define TURF_DEPTH 0.1f
#define LINE_WIDTH 0.16f /* of a segment or a link, which has none */
#define GRID 0xFFFFFF0AU
#define WATER 0x38A8F0FFU

/* ---- For looks ---- */

void draw_solid(Canvas* canvas, Figure figure, Colour colour)
{
    canvas_shade(canvas, figure, mixed(colour, WHITE, 0.18f), mixed(colour, NIGHT, 0.16f));
    canvas_stroke(canvas, figure, min_float(0.05f, canvas_points(canvas, 2)), mixed(colour, NIGHT, 0.62f));
}

/* A link is widened on its hidden side, so that things still rest on its surface. */
static Figure visible_figure(const rtk_shape_desc* shape, Pose pose)
{
    Figure figure = figure_of(shape, pose);
    if (figure.count != 2 || figure.radius > 0)
        return figure;
    figure.radius = LINE_WIDTH / 2;
    rtk_vec2 behind = vec_left(vec_unit(vec_sub(figure.points[1], figure.points[0])));
    return shape->kind == RTK_CHAIN_LINK ? figure_placed(figure, pose_at(vec_scale(behind, figure.radius), 0)) : figure;
}

void draw_shapes(Stage* stage, const rtk_pose* pose, Colour colour)
{
    const Shapes* shapes = shapes_of(stage, pose->body);
    FOR_EACH (shape, *shapes)
        if (!shape->sensor)
            draw_solid(stage->canvas, visible_figure(shape, placement(pose)), colour);
}

void draw_water(Stage* stage, Figure figure)
{
    const float step = 0.25f;
    Bounds bounds = figure_bounds(&figure);
    canvas_shade(stage->canvas, figure, faded(WATER, 0.45f), faded(mixed(WATER, NIGHT, 0.4f), 0.7f));
    float start = max_float(bounds.lower.x, floorf(stage->view.lower.x));
    float end = min_float(bounds.upper.x, stage->view.upper.x);
    rtk_vec2 last = { 0, 0 };
    for (int i = 0; (float)(i - 1) * step < end - start && i < 2000; i++) {
        float x = min_float(start + (float)i * step, end);
        rtk_vec2 crest = vec(x, bounds.upper.y + 0.04f * sinf(2.2f * x + 2.5f * stage->seconds));
        if (i > 0)
            canvas_fill(stage->canvas, figure_line(last, crest, 0.09f), mixed(WATER, WHITE, 0.7f));
        last = crest;
    }
}

void draw_eyes(Canvas* canvas, rtk_vec2 head, float radius, rtk_vec2 gaze)
{
    for (int side = -1; side <= 1; side += 2) {
        rtk_vec2 eye = vec_add_scaled(head, vec_add_scaled(vec(0.3f * (float)side, 0.14f), gaze, 0.28f), radius);
        canvas_fill(canvas, figure_disc(eye, 0.26f * radius), WHITE);
        canvas_fill(canvas, figure_disc(vec_add_scaled(eye, gaze, 0.1f * radius), 0.14f * radius), NIGHT);
    }
}

rtk_vec2 in_distance(const Stage* stage, rtk_vec2 point, float depth)
{
    return vec_add_scaled(point, vec_lerp(stage->view.lower, stage->view.upper, 0.5f), 1 - 1 / depth);
}

/* ---- The plain look ---- */

void draw_sky(Canvas* canvas, const Palette* palette)
{
    canvas_shade(canvas, figure_box(vec(0, 0), canvas->size, 0), palette->sky, palette->horizon);
}

/* It shows that the camera moves, and how large things are. */
static void draw_grid(Stage* stage)
{
    enum { MAX_LINES = 60 };
    Bounds view = stage->view;
    rtk_vec2 size = vec_sub(view.upper, view.lower);
    float spacing = 1, width = canvas_points(stage->canvas, 1);
    while (max_float(size.x, size.y) > MAX_LINES * spacing)
        spacing *= 5;
    rtk_vec2 first = vec_scale(vec(floorf(view.lower.x / spacing), floorf(view.lower.y / spacing)), spacing);
    for (int line = 0; line <= MAX_LINES + 1; line++) {
        rtk_vec2 at = vec_add_scaled(first, vec(spacing, spacing), (float)line);
        canvas_fill(stage->canvas, figure_line(vec(at.x, view.lower.y), vec(at.x, view.upper.y), width), GRID);
        canvas_fill(stage->canvas, figure_line(vec(view.lower.x, at.y), vec(view.upper.x, at.y), width), GRID);
    }
}

static bool is_terrain(const rtk_pose* pose)
{
    return pose->type == RTK_STATIC && RTK_IS_NULL(pose->entity);
}

/* All of it is drawn as turf, and then again a little lower as ground. That leaves turf only where nothing lies on
 * top, however the level is cut into shapes. */
static void draw_terrain(Stage* stage, const Palette* palette, bool is_turf)
{
    FOR_EACH (body, stage->terrain) {
        Pose place = placement(*body);
        place.position.y -= is_turf ? 0 : TURF_DEPTH;
        const Shapes* shapes = shapes_of(stage, (*body)->body);
        FOR_EACH (shape, *shapes)
            if (!shape->sensor && vec_is_zero(shape->one_way))
                canvas_fill(stage->canvas, visible_figure(shape, place), is_turf ? palette->turf : palette->ground);
    }
}

static void draw_sensor(Stage* stage, const rtk_pose* pose, const rtk_shape_desc* shape)
{
    Figure figure = figure_of(shape, placement(pose));
    Colour colour = !RTK_IS_NULL(pose->entity) ? AMBER : shape->effector.kind == RTK_NO_EFFECTOR ? MINT : VIOLET;
    if (shape->effector.kind == RTK_BUOYANCY_EFFECTOR) {
        draw_water(stage, figure);
        return;
    }
    canvas_fill(stage->canvas, figure, faded(colour, 0.16f));
    canvas_stroke(stage->canvas, figure, canvas_points(stage->canvas, 1.5f), faded(colour, 0.7f));
}

/* So that it can be seen to turn. */
static void draw_markings(Stage* stage, const rtk_pose* pose, Colour colour)
{
    const Shapes* shapes = shapes_of(stage, pose->body);
    if (shapes->count != 1 || shapes->items->sensor)
        return;
    Figure figure = figure_of(shapes->items, placement(pose));
    const rtk_vec2* corners = figure.points;
    Colour ink = mixed(colour, NIGHT, 0.35f);
    if (figure.count == 1)
        canvas_fill(stage->canvas,
            figure_disc(
                vec_add(corners[0], rtk_rotate(vec(0.55f * figure.radius, 0), pose->angle)), 0.18f * figure.radius),
            ink);
    if (figure.count != 4)
        return;
    float side = vec_length(vec_sub(corners[0], corners[1])), other = vec_length(vec_sub(corners[1], corners[2]));
    if (fabsf(side - other) > 0.3f * side)
        return;
    rtk_vec2 centre = vec_lerp(corners[0], corners[2], 0.5f);
    for (int i = 0; i < 4; i++)
        figure.points[i] = vec_lerp(centre, corners[i], 0.72f);
    canvas_stroke(stage->canvas, figure, 0.04f * side, ink);
    canvas_fill(stage->canvas, figure_line(corners[0], corners[2], 0.04f * side), ink);
    canvas_fill(stage->canvas, figure_line(corners[1], corners[3], 0.04f * side), ink);
}

static void draw_plain_body(Stage* stage, const Palette* palette, const rtk_pose* pose)
{
    rtk_player player = rtk_body_player(stage->match, pose->body);
    rtk_player owner =
        rtk_entity_exists(stage->match, pose->entity) ? rtk_entity_owner(stage->match, pose->entity) : RTK_NOBODY;
    Colour colour = player != RTK_NOBODY ? player_colour(stage, player)
        : owner != RTK_NOBODY            ? mixed(player_colour(stage, owner), WHITE, 0.4f)
        : !RTK_IS_NULL(pose->entity)     ? AMBER
        : pose->type == RTK_DYNAMIC      ? palette->prop
                                         : palette->turf;
    if (is_terrain(pose))
        ARRAY_PUSH(stage->terrain) = pose;
    else
        draw_shapes(stage, pose, colour);
    if (pose->type == RTK_DYNAMIC)
        draw_markings(stage, pose, colour);
    const Shapes* shapes = shapes_of(stage, pose->body);
    FOR_EACH (shape, *shapes)
        if (shape->sensor && player == RTK_NOBODY)
            draw_sensor(stage, pose, shape);
        else if (is_terrain(pose) && !vec_is_zero(shape->one_way))
            canvas_shade(
                stage->canvas, visible_figure(shape, placement(pose)), palette->turf, faded(palette->ground, 0.3f));
}

static void draw_cord(Canvas* canvas, rtk_vec2 from, rtk_vec2 to, Colour colour)
{
    canvas_fill(canvas, figure_line(from, to, 0.07f), colour);
    canvas_fill(canvas, figure_disc(to, 0.14f), colour);
    canvas_fill(canvas, figure_disc(to, 0.06f), NIGHT);
}

static void draw_joints(Stage* stage, bool are_cords)
{
    for (rtk_joint joint = { 0 }; joint = rtk_joint_next(stage->world, joint), !RTK_IS_NULL(joint);) {
        rtk_joint_desc desc = rtk_joint_describe(stage->world, joint);
        if (!find_pose(stage, desc.a) || !find_pose(stage, desc.b))
            continue;
        rtk_vec2 a = drawn_point(stage, desc.a, desc.anchor), b = drawn_point(stage, desc.b, desc.anchor_b);
        rtk_player player = rtk_body_player(stage->match, desc.a);
        Colour colour = player == RTK_NOBODY ? SLATE : mixed(player_colour(stage, player), WHITE, 0.5f);
        if (are_cords && (desc.type == RTK_DISTANCE || desc.type == RTK_MOUSE)) {
            draw_cord(stage->canvas, desc.type == RTK_MOUSE ? desc.point : a, b, colour);
        } else if (are_cords && desc.type == RTK_PULLEY) {
            draw_cord(stage->canvas, desc.ground_a, desc.ground_b, colour);
            draw_cord(stage->canvas, a, desc.ground_a, colour);
            draw_cord(stage->canvas, b, desc.ground_b, colour);
        } else if (!are_cords && (desc.type == RTK_REVOLUTE || desc.type == RTK_WHEEL)) {
            draw_cord(stage->canvas, b, b, colour);
        }
    }
}

/* In a crowd, only those that have room are named. */
static void draw_names(Stage* stage)
{
    rtk_vec2 taken[RTK_MAX_PLAYERS], room = vec(canvas_points(stage->canvas, 44), canvas_points(stage->canvas, 14));
    rtk_player first = stage->subject == RTK_NOBODY ? 0 : stage->subject;
    for (uint32_t count = 0, i = 0; i < RTK_MAX_PLAYERS; i++) {
        rtk_player player = (first + i) % RTK_MAX_PLAYERS;
        const rtk_pose* pose = player_pose(stage, player);
        if (!pose || !bounds_contain(bounds_pad(stage->view, 2), pose->position))
            continue;
        rtk_vec2 at = vec(pose->position.x, body_bounds(stage, pose).upper.y + 0.35f + canvas_points(stage->canvas, 9));
        bool has_room = true, is_own = player == stage->own;
        for (uint32_t other = 0; other < count; other++)
            has_room &= !bounds_contain((Bounds) { vec_sub(at, room), vec_add(at, room) }, taken[other]);
        if (!has_room)
            continue;
        taken[count++] = at;
        letter(stage->lettering, at,
            (Type) { is_own ? 14 : 11, is_own ? WHITE : mixed(player_colour(stage, player), WHITE, 0.55f), ALIGN_CENTRE,
                .has_shadow = true },
            "%s%s", player_name(stage, player).text, rtk_player_is_away(stage->match, player) ? " (away)" : "");
    }
}

/* ---- The order of it all ---- */

/* The level comes last, for its water to cover what swims. */
typedef enum { LAYER_PROPS, LAYER_OTHERS, LAYER_SUBJECT, LAYER_LEVEL } Layer;

static Layer layer_of(const Stage* stage, const rtk_pose* pose)
{
    rtk_player player = rtk_body_player(stage->match, pose->body);
    if (player != RTK_NOBODY)
        return player == stage->subject ? LAYER_SUBJECT : LAYER_OTHERS;
    return is_terrain(pose) ? LAYER_LEVEL : LAYER_PROPS;
}

void draw_world(Stage* stage, const Look* look)
{
    stage->terrain.count = 0;
    if (look->draw_backdrop)
        look->draw_backdrop(stage);
    else
        draw_grid(stage);
    if (!look->hides_joints)
        draw_joints(stage, true);
    for (Layer layer = LAYER_PROPS; layer <= LAYER_LEVEL; layer++)
        FOR_EACH (pose, stage->poses)
            if (layer_of(stage, pose) == layer && is_in_play(stage, pose)
                && !(look->draw_body && look->draw_body(stage, pose)))
                draw_plain_body(stage, &look->palette, pose);
    draw_terrain(stage, &look->palette, true);
    if (rtk_world_describe(stage->world).gravity.y < 0)
        draw_terrain(stage, &look->palette, false);
    if (!look->hides_joints)
        draw_joints(stage, false);
    draw_names(stage);
}
