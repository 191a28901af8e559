/* A car is a hull on two wheel joints, whose springs are its suspension and whose motors drive it. It is the same at
 * both ends, so it never has to turn round. */
#include "rules.h"

#define WHEEL_RADIUS 0.32f
#define RIDE_HEIGHT 0.65f
#define TOP_SPEED 8.0f
#define DRIVE_TORQUE 40.0f
#define BRAKE_TORQUE 10.0f
#define JUMP_SPEED 8.5f
#define FLIP_SPEED 4.0f
#define FLIP_SECONDS 0.5f
#define BOOST_ACCELERATION 24.0f
#define BOOST_TOP_SPEED 13.0f
#define CLIMB_ANGLE 0.8f
#define TURN_RATE 8.0f /* the spin that it wants for each radian that it is out */
#define TURN_STIFFNESS 40.0f /* and the torque for each radian a second that it lacks */
#define TURN_TORQUE 200.0f
#define TANK_SECONDS 1.5f
#define REFILL_SECONDS 3.0f

/* Its sloping ends lift the ball, and its narrow roof is nothing to lie on. */
static const rtk_vec2 HULL[] = { { -1.15f, -0.25f }, { 1.15f, -0.25f }, { 1.15f, -0.1f }, { 0.3f, 0.45f },
    { -0.3f, 0.45f }, { -1.15f, -0.1f } };
static const rtk_vec2 HUBS[] = { { -0.7f, -0.3f }, { 0.7f, -0.3f } };

/* Team-mates drive through each other. Every part is predicted, or other cars would be shown in the past, and strike
 * the ball from where they are not. */
static rtk_body create_part(rtk_match* match, uint8_t team, rtk_vec2 position, rtk_shape_desc shape, float friction)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body_desc desc = rtk_body_defaults();
    desc.position = position;
    shape.density = 3;
    shape.friction = friction;
    shape.layer = TEAM_LAYER + (uint32_t)team;
    shape.mask = ~(1U << shape.layer);
    rtk_body body = rtk_body_create(world, &desc);
    rtk_shape_create(world, body, &shape);
    rtk_body_set_showing(match, body, RTK_SHOW_PREDICTED);
    return body;
}

void car_create(rtk_match* match, rtk_player who)
{
    FootballPlayer* player = rtk_player_data(match, who);
    rtk_body hull =
        create_part(match, player->team, (rtk_vec2) { 0, 0 }, rtk_polygon(HULL, sizeof HULL / sizeof HULL[0]), 0.1f);
    for (int i = 0; i < 2; i++) {
        rtk_body wheel = create_part(match, player->team, HUBS[i], rtk_circle(WHEEL_RADIUS), 6);
        rtk_entity_spawn(match, FOOTBALL_WHEEL, wheel);
        rtk_joint_desc axle = rtk_wheel(hull, wheel, HUBS[i], (rtk_vec2) { 0, 1 });
        axle.hertz = 7;
        axle.limit = true;
        axle.lower = -0.1f;
        axle.upper = 0.15f;
        player->axles[i] = rtk_joint_create(rtk_match_world(match), &axle);
    }
    rtk_player_set_body(match, who, hull);
    car_line_up(match, who);
}

static rtk_body wheel_of(rtk_world* world, const FootballPlayer* player, int index)
{
    return rtk_joint_describe(world, player->axles[index]).b;
}

/* retick destroys only the player's own body. */
void car_remove_wheels(rtk_match* match, rtk_player who)
{
    for (int i = 0; i < 2; i++)
        rtk_entity_destroy(
            match, rtk_body_entity(match, wheel_of(rtk_match_world(match), rtk_player_data(match, who), i)));
}

/* Somewhere in its own half, so that no two kick-offs are the same. */
void car_line_up(rtk_match* match, rtk_player who)
{
    rtk_world* world = rtk_match_world(match);
    FootballPlayer* player = rtk_player_data(match, who);
    player->facing = (int8_t)attack_direction(player->team);
    player->fuel = 1;
    rtk_vec2 position = { -attack_direction(player->team) * rtk_match_random(match, 11, 14), RIDE_HEIGHT };
    place_at_rest(world, rtk_player_body(match, who), position);
    for (int i = 0; i < 2; i++)
        place_at_rest(world, wheel_of(world, player, i), rtk_add(position, HUBS[i]));
}

/* A thin client can hear of its player before it hears of the car. */
bool car_is_whole(rtk_match* match, rtk_player who)
{
    const FootballPlayer* player = rtk_player_data(match, who);
    return rtk_joint_exists(rtk_match_world(match), player->axles[0])
        && rtk_joint_exists(rtk_match_world(match), player->axles[1]);
}

/* On its wheels or its roof, and on the pitch, the ball or another car. */
bool car_is_grounded(rtk_match* match, rtk_player who)
{
    rtk_world* world = rtk_match_world(match);
    const FootballPlayer* player = rtk_player_data(match, who);
    return rtk_body_is_grounded(world, wheel_of(world, player, 0))
        || rtk_body_is_grounded(world, wheel_of(world, player, 1))
        || rtk_body_is_grounded(world, rtk_player_body(match, who));
}

typedef struct {
    rtk_match* match;
    rtk_world* world;
    rtk_body hull;
    FootballPlayer* player;
    FootballInput input;
    bool is_grounded;
} Car;

/* To every part, so that the springs are not jolted. */
static void add_velocity(const Car* car, rtk_vec2 change)
{
    rtk_body parts[] = { car->hull, wheel_of(car->world, car->player, 0), wheel_of(car->world, car->player, 1) };
    for (int i = 0; i < 3; i++)
        rtk_body_apply_impulse(car->world, parts[i], rtk_scale(change, rtk_body_mass(car->world, parts[i])));
}

/* In the air a motor would only turn the hull the other way. */
static void drive(const Car* car)
{
    float speed = car->input.move * (car->player->is_boosting ? BOOST_TOP_SPEED : TOP_SPEED);
    for (int i = 0; i < 2; i++) {
        rtk_joint_desc axle = rtk_joint_describe(car->world, car->player->axles[i]);
        axle.motor_speed = -speed / WHEEL_RADIUS;
        axle.max_motor = !car->is_grounded ? 0 : car->input.move != 0 ? DRIVE_TORQUE : BRAKE_TORQUE;
        rtk_joint_change(car->world, car->player->axles[i], &axle);
    }
}

static void jump(const Car* car)
{
    FootballPlayer* player = car->player;
    player->can_flip |= car->is_grounded;
    if (!car->input.jump || !player->can_flip)
        return;
    float rise = rtk_body_velocity(car->world, car->hull).y;
    if (car->is_grounded) {
        add_velocity(car, (rtk_vec2) { 0, rtk_max(JUMP_SPEED - rtk_max(rise, 0), 0) });
    } else {
        add_velocity(car, (rtk_vec2) { FLIP_SPEED * car->input.move, rtk_max(FLIP_SPEED - rise, 0) });
        player->can_flip = false;
        player->flip_end_tick = rtk_world_tick_after(car->world, FLIP_SECONDS);
    }
    rtk_match_emit(car->match, car->is_grounded ? FOOTBALL_JUMP : FOOTBALL_FLIP, car->hull, NULL);
}

/* The tank fills only while the button is up. */
static void boost(const Car* car)
{
    FootballPlayer* player = car->player;
    float seconds = rtk_world_tick_seconds(car->world);
    player->is_boosting = car->input.boost && player->fuel > 0;
    player->fuel = rtk_clamp(player->fuel + seconds / (car->input.boost ? -TANK_SECONDS : REFILL_SECONDS), 0, 1);
    rtk_vec2 nose = rtk_polar(rtk_body_angle(car->world, car->hull), player->facing);
    rtk_vec2 velocity = rtk_body_velocity(car->world, car->hull);
    if (player->is_boosting && nose.x * velocity.x + nose.y * velocity.y < BOOST_TOP_SPEED)
        add_velocity(car, rtk_scale(nose, BOOST_ACCELERATION * seconds));
}

/* A car turns itself level, even from its roof. Under boost it lifts its nose to fly, and a flip is one whole turn. */
static void balance(const Car* car)
{
    const FootballPlayer* player = car->player;
    float wanted_angle = player->is_boosting && !car->is_grounded ? CLIMB_ANGLE * (float)player->facing : 0;
    float wanted_spin = rtk_world_tick(car->world) < player->flip_end_tick
        ? -2 * RTK_PI * (float)player->facing / FLIP_SECONDS
        : TURN_RATE * (wanted_angle - rtk_body_angle(car->world, car->hull));
    float shortfall = wanted_spin - rtk_body_spin(car->world, car->hull);
    rtk_body_apply_torque(car->world, car->hull, rtk_clamp(TURN_STIFFNESS * shortfall, -TURN_TORQUE, TURN_TORQUE));
}

void car_control(rtk_match* match, rtk_player who, const void* raw)
{
    Car car = { match, rtk_match_world(match), rtk_player_body(match, who), .player = rtk_player_data(match, who) };
    if (!car_is_whole(match, who))
        return;
    if (((const FootballMatch*)rtk_match_data(match))->phase != FOOTBALL_KICK_OFF)
        car.input = *(const FootballInput*)raw;
    if (car.input.move != 0)
        car.player->facing = car.input.move < 0 ? -1 : 1;
    car.is_grounded = car_is_grounded(match, who);
    jump(&car);
    boost(&car);
    drive(&car);
    balance(&car);
}
