/* Where a hero starts: at one of the level's spawn markers if it has any, or else on any ground. */
#include "rules.h"

static bool has_room(rtk_world* world, rtk_vec2 at)
{
    rtk_ray across = { .from = { at.x - ARENA_HERO_RADIUS, at.y }, .to = { at.x + ARENA_HERO_RADIUS, at.y } };
    rtk_ray upward = { .from = { at.x, at.y - ARENA_HERO_RADIUS }, .to = { at.x, at.y + ARENA_HERO_RADIUS } };
    return !rtk_world_cast_ray(world, &across, NULL) && !rtk_world_cast_ray(world, &upward, NULL);
}

/* Whether it starts with the word, in either case. tolower would depend on the locale. */
static bool starts_with(const char* text, const char* word)
{
    for (; *word; text++, word++)
        if (*text != *word && *text != *word - 'a' + 'A')
            return false;
    return true;
}

static bool means_spawn(const char* text)
{
    return starts_with(text, "spawn") || starts_with(text, "hero") || starts_with(text, "player");
}

/* Any of the level's spawn markers, each as likely as the others. */
static bool choose_marker(rtk_match* match, rtk_marker_desc* chosen)
{
    rtk_world* world = rtk_match_world(match);
    uint32_t count = 0;
    for (rtk_marker marker = { 0 }; marker = rtk_marker_next(world, marker), !RTK_IS_NULL(marker);) {
        rtk_marker_desc desc = rtk_marker_describe(world, marker);
        if ((means_spawn(desc.name) || means_spawn(desc.class_name))
            && rtk_match_random(match, 0, 1) * (float)++count <= 1)
            *chosen = desc;
    }
    return count > 0;
}

/* Somewhere in a marker, or nearby if players or walls are in the way. */
static bool find_room_at_marker(rtk_match* match, rtk_vec2* at)
{
    rtk_marker_desc marker = { 0 };
    for (int attempt = 0; attempt < 32 && choose_marker(match, &marker); attempt++) {
        float spread = (float)attempt * ARENA_HERO_RADIUS / 4,
              reach = rtk_max(marker.size.x / 2 - ARENA_HERO_RADIUS, 0) + spread;
        *at = (rtk_vec2) { marker.position.x + rtk_match_random(match, -reach, reach), marker.position.y + spread };
        if (has_room(rtk_match_world(match), *at))
            return true;
    }
    return false;
}

/* Just above something to stand on. Looking down from inside the yard finds the floor of a scene with a roof. */
static rtk_vec2 find_room_on_ground(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    const ArenaMatch* arena = rtk_match_data(match);
    for (int attempt = 0; attempt < 64; attempt++) {
        rtk_ray down = { .from.x = arena->lower.x
                + (arena->upper.x - arena->lower.x) * rtk_match_random(match, 0.05f, 0.95f) };
        down.from.y = attempt < 48 ? rtk_match_random(match, arena->lower.y, arena->upper.y) : arena->upper.y + 1;
        down.to = (rtk_vec2) { down.from.x, arena->lower.y };
        rtk_hit ground;
        if (rtk_world_cast_ray(world, &down, &ground) && ground.normal.y > 0.5f
            && has_room(world, (rtk_vec2) { ground.point.x, ground.point.y + 2 * ARENA_HERO_RADIUS }))
            return (rtk_vec2) { ground.point.x, ground.point.y + 2 * ARENA_HERO_RADIUS };
    }
    return (rtk_vec2) { (arena->lower.x + arena->upper.x) / 2, arena->upper.y + 2 * ARENA_HERO_RADIUS };
}

rtk_vec2 find_spawn_point(rtk_match* match)
{
    rtk_vec2 at;
    return find_room_at_marker(match, &at) ? at : find_room_on_ground(match);
}
