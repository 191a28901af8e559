/* Football: a floodlit hall, two nets, and cars in their teams' colours. */
#include "tools/games/football/football.h"
#include "box2d/base/random.h"
#include "tools/play/looks/scenery.h"
#include "tools/play/overlays/panel.h"

#include <math.h>

#define GRASS 0x3FBF6FFFU
#define WALL 0x0D1322FFU

static const char* const TEAM_NAMES[FOOTBALL_TEAMS] = { "Blue", "Orange" };

static void draw_crowd(Stage* stage)
{
    Random random = { 0 };
    Bounds pitch = stage->level;
    for (int row = 5; row >= 0; row--) {
        float y = pitch.lower.y + 2.2f + 0.85f * (float)row;
        for (int seat = -26; seat <= 26; seat++) {
            float x = 0.8f * (float)seat + 0.4f * (float)(row % 2), phase = random_between(&random, 0, 7);
            Colour shirt = nth_colour(random_between(&random, -14, 14) < x);
            canvas_fill(stage->canvas, figure_disc(vec(x, y + 0.06f * sinf(4 * stage->seconds + phase)), 0.27f),
                mixed(0x1B2748FF, shirt, random_between(&random, 0.05f, 0.15f)));
        }
    }
    canvas_shade(
        stage->canvas, figure_box(pitch.lower, vec(pitch.upper.x - pitch.lower.x, 1.7f), 0), 0x1F4A48FF, 0x1E6247FF);
    canvas_fill(
        stage->canvas, figure_line(vec(0, pitch.lower.y), vec(0, pitch.lower.y + 1.65f), 0.1f), faded(WHITE, 0.35f));
}

/* The right-hand goal's, which is the foot of the highest upright wall. */
static rtk_vec2 find_crossbar(Stage* stage, const rtk_pose* pitch)
{
    rtk_vec2 bar = stage->level.lower;
    const Shapes* shapes = shapes_of(stage, pitch->body);
    FOR_EACH (shape, *shapes) {
        Figure link = figure_of(shape, placement(pitch));
        if (link.points[0].x == link.points[1].x && link.points[1].x > 0 && link.points[1].y > bar.y)
            bar = link.points[1];
    }
    return bar;
}

static void draw_goal(Stage* stage, rtk_vec2 bar, uint32_t team)
{
    const float mesh = 0.5f;
    Canvas* canvas = stage->canvas;
    float side = team == 0 ? -1 : 1, mouth = side * bar.x, back = side * stage->level.upper.x,
          foot = stage->level.lower.y;
    Colour colour = nth_colour(team), cord = faded(colour, 0.45f);
    canvas_fill(canvas, figure_around((Bounds) { { min_float(back, mouth), foot }, { max_float(back, mouth), bar.y } }),
        mixed(WALL, colour, 0.28f));
    for (int i = 1; mesh * (float)i < bar.y - foot; i++) {
        float x = side * min_float(bar.x + mesh * (float)i, stage->level.upper.x), y = bar.y - mesh * (float)i;
        canvas_fill(canvas, figure_line(vec(x, foot), vec(x, bar.y), 0.03f), cord);
        canvas_fill(canvas, figure_line(vec(back, y), vec(mouth, y), 0.03f), cord);
    }
    canvas_glow(canvas, figure_line(vec(mouth, foot), vec(mouth, bar.y), 0.08f), 1.2f, cord);
    canvas_fill(canvas, figure_line(vec(mouth, foot), vec(mouth, bar.y), 0.1f), mixed(colour, WHITE, 0.5f));
}

static void draw_backdrop(Stage* stage)
{
    draw_crowd(stage);
    for (int lamp = -1; lamp <= 1; lamp++)
        canvas_glow(
            stage->canvas, figure_disc(vec(10 * (float)lamp, stage->level.upper.y), 0.3f), 8, faded(0xCFE0FFFF, 0.2f));
    const rtk_pose* pitch = find_pose(stage, rtk_body_find(stage->world, "pitch"));
    for (uint32_t team = 0; pitch && team < FOOTBALL_TEAMS; team++)
        draw_goal(stage, find_crossbar(stage, pitch), team);
}

/* The pitch is a loop of links. Whatever lies outside it is covered up, out to the window's edge. */
static void draw_walls(Stage* stage, const rtk_pose* pose)
{
    Canvas* canvas = stage->canvas;
    const Shapes* shapes = shapes_of(stage, pose->body);
    Bounds view = stage->view, pitch = stage->level;
    canvas_fill(
        canvas, figure_around((Bounds) { vec_min(view.lower, pitch.lower), vec(pitch.lower.x, view.upper.y) }), WALL);
    canvas_fill(
        canvas, figure_around((Bounds) { vec(pitch.upper.x, view.lower.y), vec_max(view.upper, pitch.upper) }), WALL);
    for (int pass = 0; pass < 2; pass++)
        FOR_EACH (shape, *shapes) {
            Figure link = figure_of(shape, placement(pose));
            rtk_vec2 from = link.points[0], to = link.points[1];
            bool is_floor = to.x < from.x && from.y < pitch.lower.y + 3;
            float edge =
                to.x < from.x ? min_float(view.lower.y, pitch.lower.y) - 1 : max_float(view.upper.y, pitch.upper.y) + 1;
            if (pass == 1)
                canvas_fill(canvas, figure_line(from, to, 0.14f), is_floor ? GRASS : 0x6F83B8FF);
            else if (from.x != to.x)
                canvas_fill(canvas, (Figure) { { from, to, vec(to.x, edge), vec(from.x, edge) }, 4, 0 }, WALL);
        }
}

static void draw_ball(Stage* stage, const rtk_pose* pose)
{
    Bounds bounds = body_bounds(stage, pose);
    float radius = (bounds.upper.x - bounds.lower.x) / 2;
    canvas_glow(stage->canvas, figure_disc(pose->position, radius), 0.8f, faded(WHITE, 0.22f));
    draw_shapes(stage, pose, 0xF4F6FBFF);
    for (int patch = 0; patch < 6; patch++) {
        float turn = pose->angle + 0.4f * RTK_PI * (float)patch;
        rtk_shape_desc pentagon = rtk_regular_polygon(5, (patch == 5 ? 0.3f : 0.21f) * radius);
        rtk_vec2 at = vec_add(pose->position, rtk_rotate(vec(0, patch == 5 ? 0 : 0.72f * radius), turn));
        canvas_fill(stage->canvas, figure_of(&pentagon, pose_at(at, patch == 5 ? turn : turn + RTK_PI)), 0x28314AFF);
    }
}

static void draw_wheel(Stage* stage, const rtk_pose* pose)
{
    draw_shapes(stage, pose, 0x39415AFF);
    canvas_fill(stage->canvas, figure_disc(pose->position, 0.18f), 0xC5CEE0FF);
    canvas_fill(
        stage->canvas, figure_placed(figure_line(vec(-0.14f, 0), vec(0.14f, 0), 0.07f), placement(pose)), 0x39415AFF);
}

static void draw_car(Stage* stage, const rtk_pose* pose, rtk_player who)
{
    Canvas* canvas = stage->canvas;
    Fields player = player_fields(stage, who);
    Pose place = placement(pose);
    float ahead = number_in(player, "facing") < 0 ? -1 : 1;
    if (whole_in(player, "is_boosting")) {
        float length = 2.5f + 0.35f * sinf(45 * stage->seconds);
        Figure flame = { { { -1.1f * ahead, 0.05f }, { -length * ahead, -0.12f }, { -1.1f * ahead, -0.28f } }, 3,
            0.02f };
        canvas_glow(canvas, figure_placed(flame, place), 0.6f, faded(0xFF7A2EFF, 0.7f));
        canvas_fill(canvas, figure_placed(flame, place), 0xFFE9A8FF);
    }
    if (who == stage->own)
        canvas_glow(
            canvas, figure_placed(figure_line(vec(-0.6f, 0), vec(0.6f, 0), 0.4f), place), 1, faded(WHITE, 0.3f));
    draw_shapes(stage, pose, player_colour(stage, who));
    Figure window = {
        { { -0.25f * ahead, 0.34f }, { 0.26f * ahead, 0.34f }, { 0.62f * ahead, 0.1f }, { -0.35f * ahead, 0.1f } }, 4, 0
    };
    canvas_shade(canvas, figure_placed(window, place), 0xE4F4FFFF, 0x6E93BDFF);
    canvas_glow(canvas, figure_disc(to_world(place, vec(1.08f * ahead, -0.15f)), 0.06f), 0.3f, 0xFFF3C0FF);
}

static bool draw_body(Stage* stage, const rtk_pose* pose)
{
    rtk_player who = rtk_body_player(stage->match, pose->body);
    if (who != RTK_NOBODY)
        draw_car(stage, pose, who);
    else if (strcmp(kind_name(stage, pose), "ball") == 0)
        draw_ball(stage, pose);
    else if (strcmp(kind_name(stage, pose), "wheel") == 0)
        draw_wheel(stage, pose);
    else if (strcmp(body_name(stage, pose), "pitch") == 0)
        draw_walls(stage, pose);
    else
        return false;
    return true;
}

static void draw_gauges(Stage* stage)
{
    Fields match = match_fields(stage), player = player_fields(stage, stage->own);
    rtk_vec2 size = stage->canvas->size;
    draw_round_clock(stage, whole_in(match, "phase") == FOOTBALL_BREAK);
    for (uint32_t team = 0; team < FOOTBALL_TEAMS; team++) {
        rtk_vec2 centre = vec(size.x / 2 + (team == 0 ? -77.0f : 77.0f), MARGIN + 25);
        canvas_fill(stage->canvas, figure_box(vec_sub(centre, vec(25, 25)), vec(50, 50), 7), nth_colour(team));
        letter(stage->lettering, centre, (Type) { 28, NIGHT, .alignment = ALIGN_CENTRE }, "%.0f",
            element_in(match, "team_score", team));
    }
    if (player.bytes)
        draw_gauge(stage, "Boost", number_in(player, "fuel"), AMBER, 0);
    if (whole_in(match, "phase") == FOOTBALL_KICK_OFF)
        letter(stage->lettering, vec(size.x / 2, 0.4f * size.y), (Type) { 54, PAPER, ALIGN_CENTRE, .has_shadow = true },
            "%.0f", (double)max_float(ceilf(seconds_until(stage, match, "pause_tick")), 1));
}

/* ---- Events ---- */

static void show_kick(Stage* stage, Effects* effects, const Event* event)
{
    (void)stage;
    effects_add(effects,
        (Effect) { EFFECT_SPARKS, vector_in(event->fields, "at"), WHITE,
            .radius = min_float(number_in(event->fields, "speed") / 8, 2.5f) });
}

static void show_goal(Stage* stage, Effects* effects, const Event* event)
{
    Colour colour = nth_colour(whole_in(event->fields, "team"));
    rtk_player scorer = whole_in(event->fields, "scorer");
    effects_add(effects, (Effect) { EFFECT_BLAST, vector_in(event->fields, "at"), colour, .radius = 8 });
    effects_write(effects, (Effect) { EFFECT_BANNER, .colour = colour }, "Goal!");
    if (scorer != RTK_NOBODY)
        effects_write(
            effects, (Effect) { EFFECT_REPORT, .colour = colour }, "%s scored", player_name(stage, scorer).text);
}

static void show_winning_team(Stage* stage, Effects* effects, const Event* event)
{
    uint32_t team = whole_in(event->fields, "team") % FOOTBALL_TEAMS;
    (void)stage;
    effects_write(effects, (Effect) { EFFECT_BANNER, .colour = nth_colour(team) }, "%s wins", TEAM_NAMES[team]);
}

static const Reaction REACTIONS[] = { { "jump", show_puff }, { "flip", show_ring }, { "kick", show_kick },
    { "goal", show_goal }, { "round over", show_winning_team } };

const Look FOOTBALL_LOOK = { .game = "football",
    .prefers_exact = true,
    .framing = { .height = 19, .ground = 0.8f, .interest = "ball" },
    .palette = { 0x141D3AFF, 0x1B2748FF, 0x2A3554FF, 0x6F83B8FF, 0xC9B48FFF },
    .draw_backdrop = draw_backdrop,
    .draw_body = draw_body,
    .hides_joints = true,
    .draw_gauges = draw_gauges,
    .reactions = REACTIONS,
    .reaction_count = COUNT_OF(REACTIONS) };
