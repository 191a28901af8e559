/* A gallery of the ways in which games desync. BUG in the environment chooses one, which strikes a second after the
 * first player has joined. */
#include <math.h>
#include <retick/game.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef KICK_SPEED
#define KICK_SPEED 3.0f
#endif

typedef struct {
    uint32_t bug_tick, stamp;
} Gallery;

typedef struct {
    uint32_t serial;
} Visitor;

typedef struct {
    uint32_t colour, owner_tag;
} Gem;

static const rtk_field GALLERY_FIELDS[] = { { RTK_FIELD(Gallery, bug_tick, RTK_U32) },
    { RTK_FIELD(Gallery, stamp, RTK_U32) } };
static const rtk_field VISITOR_FIELDS[] = { { RTK_FIELD(Visitor, serial, RTK_U32) } };
static const rtk_field GEM_FIELDS[] = { { RTK_FIELD(Gem, colour, RTK_U32) }, { RTK_FIELD(Gem, owner_tag, RTK_U32) } };
static const rtk_kind KINDS[] = { { "gem", RTK_LAYOUT(Gem, GEM_FIELDS), NULL } };

static bool has_bug(const char* name)
{
    const char* chosen = getenv("BUG");
    return chosen && strcmp(chosen, name) == 0;
}

static void setup(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body_desc desc = rtk_body_defaults();
    desc.name = "comet";
    desc.gravity_scale = 0;
    desc.velocity.y = 1;
    rtk_shape_desc ball = rtk_circle(1);
    rtk_shape_create(world, rtk_body_create(world, &desc), &ball);
}

static void join(rtk_match* match, rtk_player player)
{
    if (player == 0)
        ((Gallery*)rtk_match_data(match))->bug_tick = rtk_world_tick(rtk_match_world(match)) + 60;
}

/* Like a stack or a heap, it hands out whatever its last user left there, which here is an address. */
static void* allocate_without_clearing(const rtk_match* match)
{
    static uint64_t pool;
    pool = (uint64_t)(uintptr_t)match << 32;
    return &pool;
}

static void spawn_half_made_gem(rtk_match* match)
{
    uint32_t colour = 7;
    void* gem = memcpy(allocate_without_clearing(match), &colour, sizeof colour);
    memcpy(rtk_entity_data(match, rtk_entity_spawn(match, 0, (rtk_body) { 0 })), gem, sizeof(Gem));
}

static void after_step(rtk_match* match)
{
    static uint32_t serials;
    rtk_world* world = rtk_match_world(match);
    Gallery* gallery = rtk_match_data(match);
    if (rtk_world_tick(world) != gallery->bug_tick)
        return;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    gallery->stamp = has_bug("clock") ? (uint32_t)now.tv_nsec : 0;
    if (has_bug("static"))
        ((Visitor*)rtk_player_data(match, 0))->serial = ++serials;
    if (has_bug("uninitialised"))
        spawn_half_made_gem(match);
    // NOLINTNEXTLINE(cert-msc30-c,cert-msc50-cpp): that is the bug
    float speed = has_bug("rand") ? (float)(rand() % 100000) / 10000 : KICK_SPEED;
    rtk_body_set_velocity(
        world, rtk_body_find(world, "comet"), (rtk_vec2) { has_bug("ulp") ? nextafterf(speed, 9) : speed, 1 });
}

static const rtk_game BUGGY = { .name = "buggy",
    .allows_exact = true,
    .match_data = RTK_LAYOUT(Gallery, GALLERY_FIELDS),
    .player_data = RTK_LAYOUT(Visitor, VISITOR_FIELDS),
    RTK_KINDS(KINDS),
    .setup = setup,
    .join = join,
    .after_step = after_step };

RTK_EXPORT_GAME(BUGGY);
