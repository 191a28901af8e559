#include "tools/bench/bench_game.h"

#include "box2d/base/random.h"
#include "box2d/base/vec.h"
#include "proto/game/match.h"

#include <math.h>

#define DRIFTER_SPACING 2.83f
#define MAX_DRIFT_SPEED 4.0f
#define ROAMING_DAMPING 4.0f /* which holds a player to 10 m/s */

enum { ROAMING_TICKS = 120 };

typedef struct {
    rtk_vec2 push;
} Push;

typedef struct {
    rtk_body bodies[RTK_MAX_PLAYERS];
    float force;
} Roster;

static const rtk_field PUSH_FIELDS[] = {
    { RTK_FIELD(Push, push, RTK_VEC2), .min = -1, .max = 1, .precision = 1.0f / 125 },
};

static const rtk_field ROSTER_FIELDS[] = {
    { RTK_FIELD(Roster, bodies, RTK_HANDLE), .server_only = true },
    { RTK_FIELD(Roster, force, RTK_FLOAT) },
};

static const BenchGame* game_of(const rtk_match* match)
{
    return (const BenchGame*)match->rules->game;
}

static rtk_body add_body(rtk_world* world, rtk_body_desc desc, rtk_shape_desc shape)
{
    rtk_body body = rtk_body_create(world, &desc);
    rtk_shape_create(world, body, &shape);
    return body;
}

static void join(rtk_match* match, rtk_player player)
{
    const Roster* roster = rtk_match_data(match);
    if (rtk_body_exists(rtk_match_world(match), roster->bodies[player]))
        rtk_player_set_body(match, player, roster->bodies[player]);
}

static void control(rtk_match* match, rtk_player player, const void* raw)
{
    const Push* input = raw;
    const Roster* roster = rtk_match_data(match);
    rtk_body body = rtk_player_body(match, player);
    if (!RTK_IS_NULL(body))
        rtk_body_apply_force(rtk_match_world(match), body, vec_scale(input->push, roster->force));
}

/* ---- Reference scenes ---- */

static void add_missing_players(rtk_match* match, Roster* roster, uint32_t first)
{
    rtk_world* world = rtk_match_world(match);
    rtk_vec2 lower = { 0, 0 }, upper = { 0, 0 };
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
        if (rtk_body_mass(world, body) > 0) {
            lower = vec_min(lower, rtk_body_position(world, body));
            upper = vec_max(upper, rtk_body_position(world, body));
        }
    uint32_t count = match->rules->max_players;
    rtk_body_desc desc = rtk_body_defaults();
    for (uint32_t player = first; player < count; player++) {
        desc.position = vec(lower.x + (upper.x - lower.x) * ((float)player + 0.5f) / (float)count, upper.y + 2);
        roster->bodies[player] = add_body(world, desc, rtk_circle(PLAYER_RADIUS));
    }
}

static void set_up_scene(rtk_match* match)
{
    const SceneRecipe* recipe = game_of(match)->recipe;
    BenchScene scene = { .world = rtk_match_world(match), .player_force = PLAYER_FORCE };
    if (recipe) {
        rtk_world_desc desc = rtk_world_describe(scene.world);
        desc.sleeping = recipe->sleeping;
        rtk_world_change(scene.world, &desc);
        recipe->build(&scene, game_of(match)->scale);
    }
    Roster* roster = rtk_match_data(match);
    roster->force = scene.player_force;
    memcpy(roster->bodies, scene.players, sizeof scene.players);
    add_missing_players(match, roster, scene.player_count);
}

static void push_as_in_scene(rtk_match* match, rtk_player player, uint32_t whim, void* raw)
{
    (void)whim;
    Push* input = raw;
    uint32_t tick = rtk_world_tick(rtk_match_world(match));
    float phase = 0.1f * (float)tick + (float)player;
    input->push = game_of(match)->is_analog ? vec(rtk_cos(phase), rtk_sin(phase))
                                            : bench_player_force(&(BenchScene) { .player_force = 1 }, player, tick);
}

BenchGame bench_game(const SceneRecipe* recipe, uint32_t player_count)
{
    return (BenchGame) { .recipe = recipe,
        .scale = 1,
        .game = { .name = "bench",
            .max_players = player_count,
            .allows_exact = true,
            .input = RTK_LAYOUT(Push, PUSH_FIELDS),
            .match_data = RTK_LAYOUT(Roster, ROSTER_FIELDS),
            .setup = set_up_scene,
            .join = join,
            .control = control,
            .bot = push_as_in_scene } };
}

/* ---- The large world ---- */

static void add_walls(rtk_world* world, float width)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = RTK_STATIC;
    for (int side = -1; side <= 1; side += 2) {
        desc.position = vec((float)side * (width + 1) / 2, 0);
        add_body(world, desc, rtk_box(1, width + 2));
        desc.position = vec(0, desc.position.x);
        add_body(world, desc, rtk_box(width + 2, 1));
    }
}

/* Cells are dealt at random, so that neighbours in id are not neighbours in space, as after long play. */
static uint32_t* shuffled_cells(uint32_t count, Random* random)
{
    uint32_t* cells = memory_zeroed(count * sizeof *cells);
    for (uint32_t cell = 0; cell < count; cell++) {
        uint32_t other = random_below(random, cell + 1);
        cells[cell] = cells[other];
        cells[other] = cell;
    }
    return cells;
}

static rtk_body add_drifter(rtk_world* world, rtk_body_desc desc, rtk_shape_desc shape, Random* random)
{
    desc.velocity.x = random_between(random, -MAX_DRIFT_SPEED, MAX_DRIFT_SPEED);
    desc.velocity.y = random_between(random, -MAX_DRIFT_SPEED, MAX_DRIFT_SPEED);
    desc.spin = random_between(random, -MAX_DRIFT_SPEED, MAX_DRIFT_SPEED);
    shape.friction = 0;
    shape.restitution = 1;
    return add_body(world, desc, shape);
}

static void set_up_large_world(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    rtk_world_desc settings = rtk_world_describe(world);
    settings.gravity = vec(0, 0);
    rtk_world_change(world, &settings);

    uint32_t drifters = game_of(match)->drifter_count, count = drifters + match->rules->max_players;
    uint32_t side = (uint32_t)ceil(sqrt(count));
    add_walls(world, DRIFTER_SPACING * (float)side);
    Random random = random_stream(1, 0);
    uint32_t* cells = shuffled_cells(side * side, &random);
    Roster* roster = rtk_match_data(match);
    roster->force = PLAYER_FORCE;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = cells[i] % side, row = cells[i] / side;
        float middle = (float)(side - 1) / 2;
        rtk_body_desc desc = rtk_body_defaults();
        desc.position = vec_scale(vec((float)column - middle, (float)row - middle), DRIFTER_SPACING);
        desc.linear_damping = i < drifters ? 0 : ROAMING_DAMPING;
        if (i < drifters)
            add_drifter(world, desc, i % 3 == 0 ? rtk_circle(0.5f) : rtk_box(1, 1), &random);
        else
            roster->bodies[i - drifters] = add_body(world, desc, rtk_circle(PLAYER_RADIUS));
    }
    memory_free(cells);
}

static void roam(rtk_match* match, rtk_player player, uint32_t whim, void* raw)
{
    (void)whim;
    Push* input = raw;
    Random random = random_stream(player, (rtk_world_tick(rtk_match_world(match)) + 7 * player) / ROAMING_TICKS);
    float heading = random_between(&random, -RTK_PI, RTK_PI);
    input->push = vec(rtk_cos(heading), rtk_sin(heading));
}

BenchGame large_world_game(uint32_t drifter_count, uint32_t player_count)
{
    BenchGame large = bench_game(NULL, player_count);
    large.drifter_count = drifter_count;
    large.game.setup = set_up_large_world;
    large.game.bot = roam;
    return large;
}
