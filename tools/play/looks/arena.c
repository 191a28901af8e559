/* Arena: a dim warehouse, armed balls, tracers and blasts. */
#include "tools/games/arena/arena.h"
#include "tools/play/looks/scenery.h"
#include "tools/play/overlays/panel.h"

#include <math.h>

#define FIRE 0xFF9A3DFFU

/* Pillars and lit windows. */
static void draw_backdrop(Stage* stage)
{
    const float bay = 9, depth = 1.6f;
    float shift = in_distance(stage, vec(0, 0), depth).x, height = stage->level.upper.y - stage->level.lower.y;
    int first = (int)floorf((stage->view.lower.x - shift) / bay),
        last = (int)ceilf((stage->view.upper.x - shift) / bay);
    for (int i = first; i <= last; i++) {
        float x = shift + bay * (float)i;
        canvas_fill(stage->canvas,
            figure_box(vec(x - 0.45f, stage->view.lower.y), vec(0.9f, stage->view.upper.y - stage->view.lower.y), 0),
            faded(NIGHT, 0.22f));
        for (int column = 0; column < 3; column++)
            for (int row = 0; row < 2; row++)
                canvas_shade(stage->canvas,
                    figure_box(vec(x + 2.1f + 1.65f * (float)column,
                                   stage->level.lower.y + 0.56f * height + 1.75f * (float)row),
                        vec(1.5f, 1.6f), 0.08f),
                    faded(0x9DBBFFFF, 0.07f + 0.03f * (float)row), faded(0x9DBBFFFF, 0.04f + 0.03f * (float)row));
    }
}

static void draw_hero(Stage* stage, const rtk_pose* pose, rtk_player who)
{
    Canvas* canvas = stage->canvas;
    Fields player = player_fields(stage, who);
    Colour colour = player_colour(stage, who);
    rtk_vec2 at = pose->position, aim = rtk_rotate(vec(1, 0), number_in(player, "aim"));
    float health = number_in(player, "health") / ARENA_FULL_HEALTH;
    canvas_glow(canvas, figure_disc(at, ARENA_HERO_RADIUS), 0.7f, faded(colour, who == stage->own ? 0.4f : 0.18f));
    draw_solid(canvas, figure_line(at, vec_add_scaled(at, aim, 0.82f), 0.26f), 0xC5CEE0FF);
    draw_shapes(stage, pose, colour);
    draw_eyes(canvas, at, ARENA_HERO_RADIUS, aim);
    if (seconds_until(stage, player, "spawn_tick") > -1)
        canvas_stroke(canvas, figure_disc(at, ARENA_HERO_RADIUS + 0.22f), 0.06f, faded(WHITE, 0.6f));
    draw_bar(canvas, vec(at.x - 0.5f, at.y + 0.68f), vec(1, 0.13f), health, health > 0.4f ? MINT : CORAL);
}

static void draw_grenade(Stage* stage, const rtk_pose* pose)
{
    float fuse = seconds_until(stage, entity_fields(stage, pose->entity), "burst_tick");
    float flash = 0.6f + 0.4f * sinf(16 / (max_float(fuse, 0) + 0.35f));
    canvas_glow(stage->canvas, figure_disc(pose->position, 0.15f), 0.8f, faded(CORAL, 0.7f * flash));
    draw_shapes(stage, pose, 0x4B5468FF);
    canvas_fill(stage->canvas, figure_disc(pose->position, 0.09f), mixed(CORAL, WHITE, flash - 0.4f));
}

static bool draw_body(Stage* stage, const rtk_pose* pose)
{
    rtk_player who = rtk_body_player(stage->match, pose->body);
    if (who != RTK_NOBODY)
        draw_hero(stage, pose, who);
    else if (strcmp(kind_name(stage, pose), "grenade") == 0)
        draw_grenade(stage, pose);
    else
        return false;
    return true;
}

static void draw_gauges(Stage* stage)
{
    Fields player = player_fields(stage, stage->own);
    draw_round_clock(stage, whole_in(match_fields(stage), "is_break"));
    if (!player.bytes)
        return;
    float health = number_in(player, "health") / ARENA_FULL_HEALTH;
    uint32_t grenades = whole_in(player, "grenades"), places = CLAMP(grenades, (uint32_t)ARENA_MAX_GRENADES, 12U);
    rtk_vec2 end = draw_gauge(stage, "Health", health, health > 0.4f ? MINT : CORAL, 14 * (float)places + 6);
    for (uint32_t i = 0; i < places; i++)
        canvas_fill(stage->canvas, figure_disc(vec(end.x + 5 + 14 * (float)i, end.y), 4.5f),
            i < grenades ? CORAL : faded(SLATE, 0.3f));
    if (health == 0)
        letter(stage->lettering, vec_scale(stage->canvas->size, 0.5f),
            (Type) { 26, PAPER, ALIGN_CENTRE, .has_shadow = true }, "Back in %.0f",
            (double)max_float(ceilf(seconds_until(stage, player, "spawn_tick")), 1));
}

/* ---- Events ---- */

/* It leaves the gun where that is drawn, which for others is a little behind where they fired it. */
static void show_shot(Stage* stage, Effects* effects, const Event* event)
{
    rtk_vec2 to = vector_in(event->fields, "to");
    rtk_vec2 from = find_pose(stage, event->news->about) ? event->at : vector_in(event->fields, "from");
    rtk_vec2 muzzle = vec_add_scaled(from, vec_unit(vec_sub(to, from)), min_float(0.9f, vec_length(vec_sub(to, from))));
    Colour colour = player_colour(stage, event->news->player);
    effects_add(effects, (Effect) { EFFECT_TRACER, to, colour, .from = muzzle });
    effects_add(effects, (Effect) { EFFECT_SPARKS, to, AMBER, .radius = 0.8f });
}

static void show_explosion(Stage* stage, Effects* effects, const Event* event)
{
    (void)stage;
    effects_add(effects, (Effect) { EFFECT_BLAST, vector_in(event->fields, "at"), FIRE, .radius = ARENA_BLAST_RADIUS });
}

static void show_hit(Stage* stage, Effects* effects, const Event* event)
{
    bool is_given = whole_in(event->fields, "attacker") == stage->subject;
    if (is_given || whole_in(event->fields, "victim") == stage->subject)
        effects_write(effects,
            (Effect) { EFFECT_CAPTION, vec_add(event->at, vec(0.9f, 0.2f)), .colour = is_given ? AMBER : CORAL }, "−%u",
            whole_in(event->fields, "damage"));
}

static void show_kill(Stage* stage, Effects* effects, const Event* event)
{
    rtk_player killer = whole_in(event->fields, "killer"), victim = whole_in(event->fields, "victim");
    effects_add(effects, (Effect) { EFFECT_BLAST, event->at, player_colour(stage, victim), .radius = 2 });
    Effect report = { EFFECT_REPORT, .colour = mixed(player_colour(stage, killer), WHITE, 0.4f) };
    if (killer == victim)
        effects_write(effects, report, "%s had an accident", player_name(stage, victim).text);
    else
        effects_write(effects, report, "%s  →  %s", player_name(stage, killer).text, player_name(stage, victim).text);
}

static const Reaction REACTIONS[] = { { "shot", show_shot }, { "explosion", show_explosion }, { "hit", show_hit },
    { "kill", show_kill }, { "round over", show_winner } };

const Look ARENA_LOOK = { .game = "arena",
    .framing = { .height = 18.5f },
    .palette = { 0x131A30FF, 0x2B3560FF, 0x414E72FF, 0x8FA3D6FF, 0xD39A5BFF },
    .draw_backdrop = draw_backdrop,
    .draw_body = draw_body,
    .draw_gauges = draw_gauges,
    .reactions = REACTIONS,
    .reaction_count = COUNT_OF(REACTIONS) };
