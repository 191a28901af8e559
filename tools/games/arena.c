/* Arena: each player is a ball that rolls, jumps, and shoves whatever is in front of it. It plays on any scene, and
 * builds a yard of crates if it is given none. Players start at a level's spawn markers if it has any. */
#include <retick/game.h>

#define RADIUS 0.5f
#define TOP_SPEED 9.0f
#define ACCELERATION 22.0f
#define JUMP_SPEED 7.5f
#define SHOVE_RANGE 1.6f
#define SHOVE_SPEED 8.0f
#define SHOVE_SECONDS 0.6f
#define FALL_DEPTH 25.0f

typedef struct {
    float move;
    bool jump, shove;
} Input;

/* Of the scene as it began. */
typedef struct {
    rtk_vec2 lower, upper;
} Yard;

typedef struct {
    uint32_t shoves, falls;
    uint32_t next_shove_tick;
    bool faces_left;
} Player;

static const rtk_field INPUT_FIELDS[] = {
    { RTK_FIELD(Input, move, RTK_FLOAT), .min = -1, .max = 1, .precision = 1.0f / 64 },
    { RTK_FIELD(Input, jump, RTK_BOOL), .guess = RTK_GUESS_CLEAR },
    { RTK_FIELD(Input, shove, RTK_BOOL), .guess = RTK_GUESS_CLEAR },
};

static const rtk_field YARD_FIELDS[] = { { RTK_FIELD(Yard, lower, RTK_VEC2) }, { RTK_FIELD(Yard, upper, RTK_VEC2) } };

static const rtk_field PLAYER_FIELDS[] = {
    { RTK_FIELD(Player, shoves, RTK_U32) },
    { RTK_FIELD(Player, falls, RTK_U32) },
    { RTK_FIELD(Player, next_shove_tick, RTK_U32) },
    { RTK_FIELD(Player, faces_left, RTK_BOOL) },
};

/* fminf and fmaxf differ between platforms in the sign of a zero. */
static float smaller(float a, float b)
{
    return a < b ? a : b;
}

static float larger(float a, float b)
{
    return a > b ? a : b;
}

static void add_box(rtk_world* world, rtk_body_type type, rtk_vec2 position, float width, float height)
{
    rtk_body_desc body = rtk_body_defaults();
    body.type = type;
    body.position = position;
    rtk_shape_desc box = rtk_box(width, height);
    rtk_shape_create(world, rtk_body_create(world, &body), &box);
}

static void build_yard(rtk_world* world)
{
    add_box(world, RTK_STATIC, (rtk_vec2) { 0, -0.5f }, 82, 1);
    for (int side = -1; side <= 1; side += 2) {
        add_box(world, RTK_STATIC, (rtk_vec2) { 40.5f * (float)side, 10 }, 1, 20);
        add_box(world, RTK_STATIC, (rtk_vec2) { 17.5f * (float)side, 2.25f }, 3, 0.3f);
    }
    for (int stack = -7; stack <= 7; stack++)
        for (int level = 0; level < 3; level++)
            add_box(world, RTK_DYNAMIC, (rtk_vec2) { 5 * (float)stack, 0.5f + (float)level }, 1, 1);
}

static void cover_shape(Yard* yard, const rtk_shape_desc* shape, rtk_vec2 origin, float angle)
{
    for (const rtk_vec2* point = shape->points; point < shape->points + shape->point_count; point++) {
        float x = origin.x + point->x * rtk_cos(angle) - point->y * rtk_sin(angle);
        float y = origin.y + point->x * rtk_sin(angle) + point->y * rtk_cos(angle);
        yard->lower =
            (rtk_vec2) { smaller(yard->lower.x, x - shape->radius), smaller(yard->lower.y, y - shape->radius) };
        yard->upper = (rtk_vec2) { larger(yard->upper.x, x + shape->radius), larger(yard->upper.y, y + shape->radius) };
    }
}

static void setup(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    if (RTK_IS_NULL(rtk_body_next(world, (rtk_body) { 0 })))
        build_yard(world);
    Yard* yard = rtk_match_data(match);
    yard->lower = yard->upper = rtk_body_position(world, rtk_body_next(world, (rtk_body) { 0 }));
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
        for (rtk_shape shape = { 0 }; shape = rtk_shape_next(world, body, shape), !RTK_IS_NULL(shape);) {
            rtk_shape_desc desc = rtk_shape_describe(world, shape);
            cover_shape(yard, &desc, rtk_body_position(world, body), rtk_body_angle(world, body));
        }
}

static bool has_room(rtk_world* world, rtk_vec2 at)
{
    rtk_ray across = { .from = { at.x - RADIUS, at.y }, .to = { at.x + RADIUS, at.y } };
    rtk_ray upward = { .from = { at.x, at.y - RADIUS }, .to = { at.x, at.y + RADIUS } };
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
        float spread = (float)attempt * RADIUS / 4, reach = larger(marker.size.x / 2 - RADIUS, 0) + spread;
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
    const Yard* yard = rtk_match_data(match);
    for (int attempt = 0; attempt < 64; attempt++) {
        rtk_ray down = { .from.x =
                             yard->lower.x + (yard->upper.x - yard->lower.x) * rtk_match_random(match, 0.05f, 0.95f) };
        down.from.y = attempt < 48 ? rtk_match_random(match, yard->lower.y, yard->upper.y) : yard->upper.y + 1;
        down.to = (rtk_vec2) { down.from.x, yard->lower.y };
        rtk_hit ground;
        if (rtk_world_cast_ray(world, &down, &ground) && ground.normal.y > 0.5f
            && has_room(world, (rtk_vec2) { ground.point.x, ground.point.y + 2 * RADIUS }))
            return (rtk_vec2) { ground.point.x, ground.point.y + 2 * RADIUS };
    }
    return (rtk_vec2) { (yard->lower.x + yard->upper.x) / 2, yard->upper.y + 2 * RADIUS };
}

static rtk_vec2 find_spawn_point(rtk_match* match)
{
    rtk_vec2 at;
    return find_room_at_marker(match, &at) ? at : find_room_on_ground(match);
}

static void join(rtk_match* match, rtk_player player)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body_desc desc = rtk_body_defaults();
    desc.position = find_spawn_point(match);
    desc.angular_damping = 1.5f;
    rtk_shape_desc ball = rtk_circle(RADIUS);
    ball.density = 4;
    rtk_body body = rtk_body_create(world, &desc);
    rtk_shape_create(world, body, &ball);
    rtk_player_set_body(match, player, body);
}

static bool find_target(rtk_world* world, rtk_body hero, float direction, rtk_hit* hit)
{
    rtk_vec2 at = rtk_body_position(world, hero);
    return rtk_world_cast_ray(world, &(rtk_ray) { at, { at.x + direction * SHOVE_RANGE, at.y }, .ignore = hero }, hit);
}

static void shove(rtk_world* world, rtk_body hero, Player* player)
{
    float direction = player->faces_left ? -1 : 1;
    rtk_hit target;
    player->next_shove_tick =
        rtk_world_tick(world) + (uint32_t)(SHOVE_SECONDS * (float)rtk_world_describe(world).tick_rate);
    if (!find_target(world, hero, direction, &target))
        return;
    float impulse = SHOVE_SPEED * smaller(rtk_body_mass(world, target.body), rtk_body_mass(world, hero));
    rtk_body_apply_impulse(world, target.body, (rtk_vec2) { direction * impulse, 0.4f * impulse });
    player->shoves++;
}

static void control(rtk_match* match, rtk_player who, const void* raw)
{
    const Input* input = raw;
    rtk_world* world = rtk_match_world(match);
    rtk_body hero = rtk_player_body(match, who);
    Player* player = rtk_player_data(match, who);
    rtk_vec2 velocity = rtk_body_velocity(world, hero);
    float mass = rtk_body_mass(world, hero);

    if (input->move != 0) {
        player->faces_left = input->move < 0;
        float headroom = 1 - velocity.x * (player->faces_left ? -1.0f : 1.0f) / TOP_SPEED;
        rtk_body_apply_force(
            world, hero, (rtk_vec2) { mass * ACCELERATION * input->move * smaller(larger(headroom, 0), 1), 0 });
    }
    if (input->jump && velocity.y < JUMP_SPEED && rtk_body_is_grounded(world, hero))
        rtk_body_set_velocity(world, hero, (rtk_vec2) { velocity.x, JUMP_SPEED });
    if (input->shove && rtk_world_tick(world) >= player->next_shove_tick)
        shove(world, hero, player);
}

static void bring_back_the_fallen(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    const Yard* yard = rtk_match_data(match);
    for (rtk_player who = RTK_NOBODY; who = rtk_player_next(match, who), who != RTK_NOBODY;) {
        rtk_body hero = rtk_player_body(match, who);
        rtk_vec2 at = rtk_body_position(world, hero);
        if (at.y > yard->lower.y - FALL_DEPTH && at.y < yard->upper.y + 4 * FALL_DEPTH
            && at.x > yard->lower.x - FALL_DEPTH && at.x < yard->upper.x + FALL_DEPTH)
            continue;
        rtk_body_teleport(world, hero, find_spawn_point(match), 0);
        rtk_body_set_velocity(world, hero, (rtk_vec2) { 0, 0 });
        ((Player*)rtk_player_data(match, who))->falls++;
    }
}

/* Wanders, turning back near the edges, and shoves or jumps what is in the way. */
static void bot(rtk_match* match, rtk_player who, uint32_t whim, void* raw)
{
    Input* input = raw;
    rtk_world* world = rtk_match_world(match);
    rtk_body hero = rtk_player_body(match, who);
    if (RTK_IS_NULL(hero))
        return;
    const Yard* yard = rtk_match_data(match);
    float across = (rtk_body_position(world, hero).x - yard->lower.x) / larger(yard->upper.x - yard->lower.x, 1);
    bool goes_left = whim % 3 == 0 ? whim & 4 : ((const Player*)rtk_player_data(match, who))->faces_left;
    input->move = across > 0.9f || (goes_left && across > 0.1f) ? -1 : 1;
    bool is_blocked = find_target(world, hero, input->move, NULL);
    input->shove = is_blocked && whim & 8;
    input->jump = is_blocked ? !input->shove : (whim >> 4) % 8 == 0;
}

static const rtk_game ARENA = {
    .name = "arena",
    .version = 1,
    .max_spectators = 64,
    .allows_exact = true,
    .input = RTK_LAYOUT(Input, INPUT_FIELDS),
    .match_data = RTK_LAYOUT(Yard, YARD_FIELDS),
    .player_data = RTK_LAYOUT(Player, PLAYER_FIELDS),
    .setup = setup,
    .join = join,
    .control = control,
    .after_step = bring_back_the_fallen,
    .bot = bot,
};

RTK_EXPORT_GAME(ARENA);
