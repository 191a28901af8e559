/* Platformer: hills at dusk, coins, a gem, and heroes that stretch as they jump. */
#include "box2d/base/random.h"
#include "tools/play/looks/scenery.h"
#include "tools/play/overlays/panel.h"

#include <math.h>

#define GOLD 0xFFD23FFFU
#define GEM 0xFF5CD0FFU
#define WOOD 0xD9A066FFU

static void draw_hills(Stage* stage, float depth, float height, Colour colour)
{
    const float step = 0.75f;
    Bounds view = stage->view;
    rtk_vec2 shift = in_distance(stage, vec(0, 0), depth), last = { 0, 0 };
    int first = (int)floorf((view.lower.x - shift.x) / step), count = (int)((view.upper.x - view.lower.x) / step) + 3;
    for (int i = first; i < first + count; i++) {
        float x = step * (float)i, rise = 1.6f * sinf(0.19f * x + depth) + 0.7f * sinf(0.47f * x + 3 * depth);
        rtk_vec2 crest = vec_add(shift, vec(x, (stage->level.lower.y + 10) / depth + height + rise));
        float foot = min_float(view.lower.y, crest.y) - 5;
        if (i > first)
            canvas_fill(
                stage->canvas, (Figure) { { last, crest, vec(crest.x, foot), vec(last.x, foot) }, 4, 0 }, colour);
        last = crest;
    }
}

static void draw_backdrop(Stage* stage)
{
    rtk_vec2 sun = in_distance(stage, vec(7, 3), 50);
    Random random = { 0 };
    for (int star = 0; star < 70; star++) {
        rtk_vec2 at = vec(random_between(&random, -24, 24), random_between(&random, 2, 12));
        float light = at.y / 12 * (0.6f + 0.3f * sinf(2 * stage->seconds + (float)star));
        canvas_fill(stage->canvas, figure_disc(in_distance(stage, at, 50), 0.04f), faded(WHITE, light));
    }
    canvas_glow(stage->canvas, figure_disc(sun, 1.4f), 7, faded(0xFFC9A0FF, 0.35f));
    canvas_fill(stage->canvas, figure_disc(sun, 1.4f), 0xFFE3C2FF);
    draw_hills(stage, 5, 0.5f, 0x6A5A9CFF);
    draw_hills(stage, 2.5f, -2.5f, 0x4A4884FF);
}

/* The gem is worth crossing the level for, so an arrow beside the player says where it is. */
static void point_at_gem(Stage* stage, rtk_vec2 from)
{
    const Figure arrow = { { { 1.85f, 0 }, { 1.5f, 0.18f }, { 1.5f, -0.18f } }, 3, 0.03f };
    const rtk_pose* gem = find_kind(stage, "gem");
    if (!gem || bounds_contain(stage->view, gem->position))
        return;
    rtk_vec2 way = vec_sub(gem->position, from);
    canvas_fill(stage->canvas, figure_placed(arrow, pose_at(from, rtk_atan2(way.y, way.x))), GEM);
}

static void draw_hero(Stage* stage, const rtk_pose* pose, rtk_player who)
{
    Bounds bounds = body_bounds(stage, pose);
    rtk_vec2 size = vec_sub(bounds.upper, bounds.lower), velocity = rtk_body_velocity(stage->world, pose->body);
    float stretch = 1 + min_float(fabsf(velocity.y) / 80, 0.2f);
    size = vec(size.x / stretch, size.y * stretch);
    rtk_vec2 corner = vec(pose->position.x - size.x / 2, bounds.lower.y);
    Figure body = figure_box(corner, size, 0.38f * size.x);
    if (who == stage->own) {
        canvas_glow(stage->canvas, body, 0.6f, faded(WHITE, 0.35f));
        point_at_gem(stage, pose->position);
    }
    draw_solid(stage->canvas, body, player_colour(stage, who));
    draw_eyes(stage->canvas, vec(pose->position.x, corner.y + size.y - 0.55f * size.x), 0.6f * size.x,
        vec_clamp(vec_scale(velocity, 0.1f), 0.8f));
}

static void draw_coin(Stage* stage, rtk_vec2 at)
{
    const float radius = 0.32f;
    float width = radius * max_float(fabsf(cosf(2.5f * stage->seconds + 0.4f * at.x)), 0.25f);
    rtk_vec2 half = vec(0, radius - width);
    canvas_glow(stage->canvas, figure_disc(at, 0.1f), 0.7f, faded(GOLD, 0.35f));
    draw_solid(stage->canvas, figure_line(vec_sub(at, half), vec_add(at, half), 2 * width), GOLD);
    canvas_fill(stage->canvas, figure_line(vec(at.x, at.y - 0.1f), vec(at.x, at.y + 0.1f), 0.25f * width), 0xC98A1BFF);
}

static void draw_gem(Stage* stage, rtk_vec2 at)
{
    const Figure stone = { { { 0, -0.5f }, { 0.5f, 0.14f }, { 0.27f, 0.42f }, { -0.27f, 0.42f }, { -0.5f, 0.14f } }, 5,
        0 };
    const Figure facet = { { { 0, -0.4f }, { 0.2f, 0.14f }, { 0, 0.36f }, { -0.2f, 0.14f } }, 4, 0 };
    Pose place = pose_at(vec(at.x, at.y + 0.1f * sinf(3 * stage->seconds)), 0);
    canvas_glow(stage->canvas, figure_disc(place.position, 0.2f), 1.6f, faded(GEM, 0.6f));
    draw_solid(stage->canvas, figure_placed(stone, place), GEM);
    canvas_fill(stage->canvas, figure_placed(facet, place), faded(WHITE, 0.45f));
}

static bool draw_body(Stage* stage, const rtk_pose* pose)
{
    rtk_player who = rtk_body_player(stage->match, pose->body);
    const char *kind = kind_name(stage, pose), *name = body_name(stage, pose);
    if (who != RTK_NOBODY)
        draw_hero(stage, pose, who);
    else if (strcmp(kind, "coin") == 0)
        draw_coin(stage, pose->position);
    else if (strcmp(kind, "gem") == 0)
        draw_gem(stage, pose->position);
    else if (strcmp(kind, "lift") == 0)
        draw_shapes(stage, pose, 0x9FD8FFFF);
    else if (strcmp(name, "water") == 0)
        draw_water(stage, figure_around(body_bounds(stage, pose)));
    else if (strcmp(name, "ledge") == 0 || strcmp(name, "spring") == 0)
        draw_shapes(stage, pose, strcmp(name, "ledge") == 0 ? WOOD : CORAL);
    else
        return false;
    return true;
}

static void draw_gauges(Stage* stage)
{
    draw_round_clock(stage, whole_in(match_fields(stage), "is_break"));
}

/* ---- Events ---- */

static void show_splash(Stage* stage, Effects* effects, const Event* event)
{
    (void)stage;
    effects_add(effects, (Effect) { EFFECT_SPARKS, event->at, SKY, .radius = 1.6f });
}

static void show_pickup(Stage* stage, Effects* effects, const Event* event)
{
    rtk_vec2 at = vector_in(event->fields, "at");
    rtk_player who = whole_in(event->fields, "player");
    uint32_t points = whole_in(event->fields, "points");
    Colour colour = mixed(player_colour(stage, who), WHITE, 0.4f);
    effects_add(effects, (Effect) { EFFECT_SPARKS, at, points > 1 ? GEM : GOLD, .radius = points > 1 ? 3 : 1 });
    effects_write(effects, (Effect) { EFFECT_CAPTION, at, .colour = colour }, "+%u", points);
    if (points > 1)
        effects_write(
            effects, (Effect) { EFFECT_REPORT, .colour = colour }, "%s took the gem", player_name(stage, who).text);
}

static const Reaction REACTIONS[] = { { "jump", show_puff }, { "bounce", show_ring }, { "splash", show_splash },
    { "pickup", show_pickup }, { "round over", show_winner } };

const Look PLATFORMER_LOOK = { .game = "platformer",
    .framing = { .height = 20 },
    .palette = { 0x2B3573FF, 0xE59A8CFF, 0x2C2A48FF, 0x6FD98AFF, WOOD },
    .draw_backdrop = draw_backdrop,
    .draw_body = draw_body,
    .draw_gauges = draw_gauges,
    .reactions = REACTIONS,
    .reaction_count = COUNT_OF(REACTIONS) };
