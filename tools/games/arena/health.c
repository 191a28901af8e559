/* Wounds, deaths and respawns.
 *
 * A weapon only notes a wound, in a server_only field, which a thin client never compares with the server's. The wounds
 * count after the step. So no thin client shows a kill that it must take back, and two players who shoot each other in
 * one tick both hit, whichever's control ran first. */
#include "rules.h"

#include <string.h>

#define RESPAWN_SECONDS 2.0f
#define SHIELD_SECONDS 1.0f /* longer than the rewind, so that a shot at a hero's last life cannot hurt this one */

void wound(rtk_match* match, rtk_player victim, rtk_player attacker, uint32_t damage)
{
    ArenaPlayer* player = rtk_player_data(match, victim);
    uint32_t sum = player->wounds[attacker] + damage;
    player->wounds[attacker] = (uint8_t)(sum < ARENA_FULL_HEALTH ? sum : ARENA_FULL_HEALTH);
}

static bool is_break(rtk_match* match)
{
    return ((const ArenaMatch*)rtk_match_data(match))->is_break;
}

static void die(rtk_match* match, rtk_player victim, rtk_player killer)
{
    ArenaPlayer* player = rtk_player_data(match, victim);
    player->health = 0;
    player->deaths++;
    player->spawn_tick = rtk_world_tick_after(rtk_match_world(match), RESPAWN_SECONDS);
    if (killer != victim) {
        ArenaPlayer* scorer = rtk_player_data(match, killer);
        scorer->score++;
        scorer->kills++;
    }
    hero_retire(match, victim);
    rtk_match_emit(match, ARENA_KILL, rtk_player_body(match, victim), &(ArenaKill) { killer, victim });
}

static bool can_be_hurt(rtk_match* match, rtk_player who, const ArenaPlayer* player)
{
    rtk_world* world = rtk_match_world(match);
    return !is_break(match) && !rtk_player_is_away(match, who)
        && rtk_world_tick(world) >= player->spawn_tick + rtk_world_ticks_in(world, SHIELD_SECONDS);
}

static void take_wounds(rtk_match* match, rtk_player victim, ArenaPlayer* player)
{
    for (rtk_player attacker = 0; attacker < RTK_MAX_PLAYERS && player->health > 0; attacker++) {
        uint8_t damage = player->wounds[attacker];
        if (damage == 0)
            continue;
        rtk_match_emit(match, ARENA_HIT, rtk_player_body(match, victim), &(ArenaHit) { attacker, victim, damage });
        if (damage < player->health)
            player->health = (uint8_t)(player->health - damage);
        else
            die(match, victim, attacker);
    }
}

/* A scene may have bounds of its own, and the world disables what leaves them. */
static bool has_fallen(rtk_match* match, rtk_player who)
{
    rtk_body_desc hero = rtk_body_describe(rtk_match_world(match), rtk_player_body(match, who));
    return hero.disabled || yard_has_lost(rtk_match_data(match), hero.position);
}

void health_settle(rtk_match* match)
{
    RTK_FOR_EACH_PLAYER (who, match) {
        ArenaPlayer* player = rtk_player_data(match, who);
        if (can_be_hurt(match, who, player))
            take_wounds(match, who, player);
        memset(player->wounds, 0, sizeof player->wounds);
        if (player->health > 0 && has_fallen(match, who))
            die(match, who, who);
        if (player->health == 0 && rtk_world_tick(rtk_match_world(match)) >= player->spawn_tick)
            hero_respawn(match, who);
    }
}
