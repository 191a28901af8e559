#include "tools/play/looks/look.h"

#include "box2d/state/layout.h"

static const Look PLAIN_LOOK = { .framing.ground = 1.5f,
    .palette = { 0x121A2EFF, 0x24345AFF, 0x4A5878FF, 0x93A5CEFF, 0xC9B48FFF } };

const Look* look_for(const rtk_game* game)
{
    static const Look* const looks[] = { &ARENA_LOOK, &PLATFORMER_LOOK, &FOOTBALL_LOOK };
    for (size_t i = 0; i < COUNT_OF(looks); i++)
        if (strcmp(looks[i]->game, game->name) == 0)
            return looks[i];
    return &PLAIN_LOOK;
}

static Colour colour_of(const Stage* stage, const Event* event)
{
    return event->news->player == RTK_NOBODY ? PAPER : player_colour(stage, event->news->player);
}

/* An event that comes on every tick would bury what it is about. */
static bool was_just_shown(const Effects* effects, rtk_vec2 at, const char* name)
{
    FOR_EACH (effect, *effects)
        if (effect->age < 0.3f && vec_length(vec_sub(effect->at, at)) < 1.5f && strcmp(effect->text, name) == 0)
            return true;
    return false;
}

static void show_plainly(Stage* stage, Effects* effects, const Event* event, const char* name)
{
    Colour colour = colour_of(stage, event);
    bool has_place = field_named(event->fields.layout, "at") != NULL;
    if (!has_place && !find_pose(stage, event->news->about)) {
        effects_write(effects, (Effect) { EFFECT_REPORT, .colour = colour }, "%s", name);
        return;
    }
    rtk_vec2 at = has_place ? vector_in(event->fields, "at") : event->at;
    if (was_just_shown(effects, at, name))
        return;
    effects_add(effects, (Effect) { EFFECT_RING, at, colour, .radius = 1.2f });
    effects_write(effects, (Effect) { EFFECT_CAPTION, at, .colour = PAPER }, "%s", name);
}

static void show_event(const Look* look, Stage* stage, Effects* effects, const rtk_news* news)
{
    const rtk_event_type* type = &stage->game->events[news->type];
    const rtk_pose* about = find_pose(stage, news->about);
    const Event event = { news, { &type->data, news->data },
        about ? about->position : vec_lerp(stage->view.lower, stage->view.upper, 0.5f) };
    for (uint32_t i = 0; i < look->reaction_count; i++)
        if (strcmp(look->reactions[i].event, type->name) == 0) {
            look->reactions[i].show(stage, effects, &event);
            return;
        }
    show_plainly(stage, effects, &event, type->name);
}

void look_show_news(const Look* look, Stage* stage, Effects* effects, const rtk_news* news)
{
    effects->event = news->id;
    if (news->kind == RTK_NEWS_CANCELLED)
        effects_withdraw(effects, news->id);
    else if (news->kind == RTK_NEWS_LEVEL)
        effects->count = 0;
    else if (news->kind == RTK_NEWS_SEAT && news->text[0])
        effects_write(effects, (Effect) { EFFECT_REPORT, .colour = CORAL }, "%s", news->text);
    else if (news->kind == RTK_NEWS_MESSAGE && stage->match)
        effects_write(effects, (Effect) { EFFECT_REPORT, .colour = PAPER }, "%s: %s",
            news->player == RTK_NOBODY ? "A spectator" : player_name(stage, news->player).text, news->text);
    else if ((news->kind == RTK_NEWS_PREDICTED || news->kind == RTK_NEWS_HAPPENED) && stage->match)
        show_event(look, stage, effects, news);
}

void show_puff(Stage* stage, Effects* effects, const Event* event)
{
    (void)stage;
    effects_add(
        effects, (Effect) { EFFECT_SPARKS, vec(event->at.x, event->at.y - 0.5f), faded(PAPER, 0.5f), .radius = 0.6f });
}

void show_ring(Stage* stage, Effects* effects, const Event* event)
{
    effects_add(effects, (Effect) { EFFECT_RING, event->at, colour_of(stage, event), .radius = 1.6f });
}

void show_winner(Stage* stage, Effects* effects, const Event* event)
{
    rtk_player winner = whole_in(event->fields, "winner");
    if (winner == RTK_NOBODY)
        effects_write(effects, (Effect) { EFFECT_BANNER, .colour = PAPER }, "A draw");
    else
        effects_write(effects, (Effect) { EFFECT_BANNER, .colour = player_colour(stage, winner) }, "%s %s",
            player_name(stage, winner).text, winner == stage->own ? "win" : "wins");
}
