/* Grenades: entities that control spawns, so that they leave the thrower's hand without waiting for the server. */
#include "rules.h"

#define GRENADE_RADIUS 0.2f
#define THROW_SECONDS 0.8f
#define RESTOCK_SECONDS 5.0f
#define FUSE_SECONDS 1.5f
#define BLAST_SPEED 14.0f
#define BLAST_DAMAGE 90.0f
#define HEAVIEST_FLUNG 4.0f /* what weighs more gets the same impulse, and so less speed */

enum { MAX_BLASTED_SHAPES = 256, MAX_COVER_SHAPES = 16 };

static void throw_grenade(rtk_match* match, rtk_body hero, float aim)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body_desc desc = rtk_body_defaults();
    desc.position = rtk_body_position(world, hero);
    desc.velocity = rtk_polar(aim, THROW_SPEED);
    desc.angular_damping = 8;
    rtk_shape_desc ball = rtk_circle(GRENADE_RADIUS);
    ball.restitution = 0.3f;
    ball.layer = GRENADE_LAYER;
    ball.mask = ALL_BUT_GRENADES;
    ball.calls_hook = true;
    rtk_body body = rtk_body_create(world, &desc);
    rtk_shape_create(world, body, &ball);
    /* The fuse outlasts the lag, so a client that predicts everyone's grenades foresees each blast that flings it. */
    rtk_body_set_showing(match, body, RTK_SHOW_PREDICTED);
    ArenaGrenade* grenade = rtk_entity_data(match, rtk_entity_spawn(match, ARENA_GRENADE, body));
    if (grenade)
        grenade->burst_tick = rtk_world_tick_after(world, FUSE_SECONDS);
}

void grenades_control(rtk_match* match, rtk_player who, const ArenaInput* input)
{
    rtk_world* world = rtk_match_world(match);
    ArenaPlayer* player = rtk_player_data(match, who);
    if (player->grenades < grenade_capacity(player) && rtk_world_tick(world) >= player->restock_tick) {
        player->grenades++;
        player->restock_tick = rtk_world_tick_after(world, RESTOCK_SECONDS);
    }
    if (!input->throw_grenade || player->grenades == 0 || rtk_world_tick(world) < player->next_throw_tick)
        return;
    player->grenades--;
    player->next_throw_tick = rtk_world_tick_after(world, THROW_SECONDS);
    player->restock_tick = rtk_world_tick_after(world, RESTOCK_SECONDS);
    throw_grenade(match, rtk_player_body(match, who), input->aim);
}

static bool is_grenade_on_hero(rtk_match* match, rtk_body grenade, rtk_body hero)
{
    return !RTK_IS_NULL(rtk_body_entity(match, grenade)) && rtk_body_player(match, hero) != RTK_NOBODY;
}

/* Grenades pass through heroes, so that their flight does not depend on what other players do. */
bool grenade_contact(rtk_match* match, rtk_contact* contact)
{
    return !is_grenade_on_hero(match, contact->body_a, contact->body_b)
        && !is_grenade_on_hero(match, contact->body_b, contact->body_a);
}

/* Only static bodies give cover, because every client knows just where they are. */
static bool has_cover(rtk_world* world, rtk_vec2 blast, rtk_vec2 position)
{
    rtk_hit hits[MAX_COVER_SHAPES];
    uint32_t count =
        rtk_world_cast_ray_all(world, &(rtk_ray) { .from = blast, .to = position }, hits, MAX_COVER_SHAPES);
    for (uint32_t i = 0; i < count && i < MAX_COVER_SHAPES; i++)
        if (rtk_body_describe(world, hits[i].body).type == RTK_STATIC)
            return true;
    return false;
}

/* From 1 at the blast to 0 at its edge. */
static float exposure(rtk_world* world, rtk_vec2 blast, rtk_body body)
{
    rtk_vec2 position = rtk_body_position(world, body);
    float share = 1 - rtk_length(rtk_sub(position, blast)) / ARENA_BLAST_RADIUS;
    return share > 0 && !has_cover(world, blast, position) ? share : 0;
}

static bool has_come_before(const rtk_overlap* found, uint32_t index)
{
    for (uint32_t i = 0; i < index; i++)
        if (RTK_SAME(found[i].body, found[index].body))
            return true;
    return false;
}

static void fling_bodies(rtk_world* world, rtk_vec2 blast)
{
    rtk_shape_desc reach = rtk_circle(ARENA_BLAST_RADIUS);
    rtk_filter filter = { .mask = ALL_BUT_GRENADES };
    rtk_overlap found[MAX_BLASTED_SHAPES];
    uint32_t count = rtk_world_overlap_shape(world, &reach, blast, 0, &filter, found, MAX_BLASTED_SHAPES);
    for (uint32_t i = 0; i < count && i < MAX_BLASTED_SHAPES; i++) {
        rtk_body body = found[i].body;
        float mass = rtk_min(rtk_body_mass(world, body), HEAVIEST_FLUNG);
        if (mass == 0 || has_come_before(found, i))
            continue;
        rtk_vec2 away = rtk_unit(rtk_sub(rtk_body_position(world, body), blast));
        float impulse = mass * BLAST_SPEED * exposure(world, blast, body);
        rtk_body_apply_impulse(world, body, (rtk_vec2) { away.x * impulse, away.y * impulse });
    }
}

/* If the thrower has left, each victim has only itself to blame. */
static void wound_heroes(rtk_match* match, rtk_vec2 blast, rtk_player thrower)
{
    RTK_FOR_EACH_PLAYER (who, match) {
        rtk_body hero = rtk_player_body(match, who);
        float share = RTK_IS_NULL(hero) ? 0 : exposure(rtk_match_world(match), blast, hero);
        wound(match, who, thrower == RTK_NOBODY ? who : thrower, (uint32_t)(BLAST_DAMAGE * share));
    }
}

void grenade_update(rtk_match* match, rtk_entity grenade, void* data)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body body = rtk_entity_body(match, grenade);
    if (rtk_world_tick(world) < ((const ArenaGrenade*)data)->burst_tick || RTK_IS_NULL(body))
        return;
    ArenaExplosion explosion = { rtk_body_position(world, body) };
    rtk_match_emit(match, ARENA_EXPLOSION, body, &explosion);
    fling_bodies(world, explosion.at);
    wound_heroes(match, explosion.at, rtk_entity_owner(match, grenade));
    rtk_entity_destroy(match, grenade);
}
