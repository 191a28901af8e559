#include "tests/support/workshop.h"

#include <stdio.h>

typedef struct {
    uint8_t ticks_left;
    float luck;
} Fuse;

static const rtk_field INPUT_FIELDS[] = {
    { RTK_FIELD(WorkshopInput, move, RTK_FLOAT), .min = -1, .max = 1, .precision = 0.125f },
    { RTK_FIELD(WorkshopInput, aim, RTK_FLOAT), .min = -4, .max = 4, .guess = RTK_GUESS_HOLD },
    { RTK_FIELD(WorkshopInput, fire, RTK_BOOL), .guess = RTK_GUESS_CLEAR },
    { RTK_FIELD(WorkshopInput, hook, RTK_BOOL) },
    { RTK_FIELD(WorkshopInput, zap, RTK_BOOL), .guess = RTK_GUESS_CLEAR, .rewinds = true },
    { RTK_FIELD(WorkshopInput, zap_x, RTK_FLOAT), .guess = RTK_GUESS_CLEAR, .min = -2000, .max = 2000 },
};

static const rtk_field COMMAND_FIELDS[] = { { RTK_FIELD(WorkshopCommand, deed, RTK_U8), .max = DEED_TELEPORT },
    { RTK_FIELD(WorkshopCommand, number, RTK_U32), .max = 1000 } };

static const rtk_field NUMBER_FIELDS[] = { { "number", RTK_U32, .size = sizeof(uint32_t) } };

static const rtk_field MATCH_FIELDS[] = {
    { RTK_FIELD(WorkshopMatch, seconds, RTK_U64) },
    { RTK_FIELD(WorkshopMatch, tallies, RTK_I16) },
    { RTK_FIELD(WorkshopMatch, motto, RTK_TEXT) },
    { RTK_FIELD(WorkshopMatch, secret, RTK_U32), .server_only = true },
};

static const rtk_field PLAYER_FIELDS[] = {
    { RTK_FIELD(WorkshopPlayer, shots, RTK_U32) },
    { RTK_FIELD(WorkshopPlayer, travel, RTK_FLOAT) },
    { RTK_FIELD(WorkshopPlayer, aim, RTK_FLOAT), .precision = 0.01f },
    { RTK_FIELD(WorkshopPlayer, rope, RTK_HANDLE) },
    { RTK_FIELD(WorkshopPlayer, zaps, RTK_U32) },
    { RTK_FIELD(WorkshopPlayer, viewed_zaps, RTK_U32) },
    { RTK_FIELD(WorkshopPlayer, hits, RTK_U32) },
    { RTK_FIELD(WorkshopPlayer, notes, RTK_U32) },
    { RTK_FIELD(WorkshopPlayer, last_note, RTK_U32) },
    { RTK_FIELD(WorkshopPlayer, note_tick, RTK_U32) },
    { RTK_FIELD(WorkshopPlayer, pocket, RTK_U32), .owner_only = true },
};

static const rtk_field FUSE_FIELDS[] = { { RTK_FIELD(Fuse, ticks_left, RTK_U8) },
    { RTK_FIELD(Fuse, luck, RTK_FLOAT) } };

static rtk_body add(rtk_match* match, rtk_body_desc desc, rtk_shape_desc shape)
{
    rtk_body body = rtk_body_create(rtk_match_world(match), &desc);
    rtk_shape_create(rtk_match_world(match), body, &shape);
    return body;
}

static rtk_body_desc loose_at(float x, float y)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.position = (rtk_vec2) { x, y };
    return desc;
}

static void setup(rtk_match* match)
{
    add(match, (rtk_body_desc) { .type = RTK_STATIC, .name = "floor", .position = { 0, -0.5f } }, rtk_box(4000, 1));
    ((WorkshopMatch*)rtk_match_data(match))->secret = 42;
    rtk_shape_desc trigger = rtk_box(2, 2);
    trigger.sensor = true;
    add(match, (rtk_body_desc) { .type = RTK_STATIC, .position = { TRIGGER_X, 1.1f } }, trigger);
}

static void join(rtk_match* match, rtk_player player)
{
    rtk_body_desc hero = loose_at(3 * (float)player, 0.5f);
    hero.rewinds = true;
    rtk_player_set_body(match, player, add(match, hero, rtk_box(1, 1)));
    ((WorkshopPlayer*)rtk_player_data(match, player))->pocket = 1000 + player;
}

static void zap(rtk_match* match, rtk_player who, float x)
{
    WorkshopPlayer* player = rtk_player_data(match, who);
    rtk_past past;
    rtk_hit hit;
    rtk_ray down = { { x, 1.5f }, { x, 0.1f }, rtk_player_body(match, who),
        .filter.past = rtk_player_view(match, who, &past) ? &past : NULL };
    player->zaps++;
    player->viewed_zaps += down.filter.past != NULL;
    rtk_player victim =
        rtk_world_cast_ray(rtk_match_world(match), &down, &hit) ? rtk_body_player(match, hit.body) : RTK_NOBODY;
    if (victim == RTK_NOBODY)
        return;
    player->hits++;
    rtk_match_emit(match, ZAPPED, hit.body, &victim);
}

static void control(rtk_match* match, rtk_player who, const void* raw)
{
    const WorkshopInput* input = raw;
    rtk_world* world = rtk_match_world(match);
    rtk_body hero = rtk_player_body(match, who);
    WorkshopPlayer* player = rtk_player_data(match, who);
    rtk_vec2 at = rtk_body_position(world, hero);
    player->travel += input->move;
    player->aim = input->aim;
    rtk_body_apply_force(world, hero, (rtk_vec2) { 9 * input->move, 0 });
    if (input->fire) {
        rtk_body_desc stone = loose_at(at.x, at.y + 1);
        stone.velocity = (rtk_vec2) { input->aim, rtk_match_random(match, 5, 6) };
        Fuse* fuse = rtk_entity_data(match, rtk_entity_spawn(match, STONE, add(match, stone, rtk_circle(0.1f))));
        *fuse = (Fuse) { .ticks_left = 40 };
        player->shots++;
        rtk_match_emit(match, THROWN, hero, &player->shots);
    }
    if (input->zap)
        zap(match, who, input->zap_x);
    rtk_joint_desc rope = rtk_revolute(rtk_body_find(world, "floor"), hero, (rtk_vec2) { at.x + 1, at.y + 3 });
    rope.collide = true;
    if (input->hook && !rtk_joint_exists(world, player->rope))
        player->rope = rtk_joint_create(world, &rope);
    else if (!input->hook && rtk_joint_exists(world, player->rope))
        rtk_joint_destroy(world, player->rope);
}

static void obey(rtk_match* match, rtk_player who, const void* raw)
{
    const WorkshopCommand* command = raw;
    WorkshopPlayer* player = rtk_player_data(match, who);
    rtk_world* world = rtk_match_world(match);
    char text[32];
    (void)snprintf(text, sizeof text, "number %u", command->number);
    if (command->deed == DEED_CHANGE_LEVEL) {
        rtk_match_change_level(match, text);
    } else if (command->deed == DEED_END) {
        rtk_match_end(match, text);
    } else if (command->deed == DEED_KICK_SELF) {
        rtk_player_kick(match, who, text);
    } else if (command->deed == DEED_TELEPORT) {
        rtk_body_teleport(world, rtk_player_body(match, who), (rtk_vec2) { (float)command->number, 0.5f }, 0);
    } else {
        player->notes += command->number == player->last_note + 1;
        player->last_note = command->number;
        player->note_tick = rtk_world_tick(world) + 1;
    }
}

/* What starts with a "t" is for the team, which is every other slot. */
static bool route(rtk_match* match, rtk_player from, rtk_player to, const void* message, uint32_t size)
{
    (void)match, (void)size;
    return *(const char*)message != 't' || (to != RTK_NOBODY && from % 2 == to % 2);
}

static void tell_who_entered(rtk_match* match)
{
    uint32_t count = 0;
    const rtk_event* events = rtk_world_events(rtk_match_world(match), &count);
    for (uint32_t i = 0; i < count; i++) {
        rtk_player player = rtk_body_player(match, events[i].body_b);
        if (events[i].kind == RTK_SENSOR_ENTER && player != RTK_NOBODY)
            rtk_match_emit(match, ENTERED, events[i].body_b, &player);
    }
}

static void burn(rtk_match* match, rtk_entity entity, void* data)
{
    Fuse* fuse = data;
    if (--fuse->ticks_left == 0)
        rtk_entity_destroy(match, entity);
    fuse->luck = rtk_match_random(match, 0, 1);
}

static void after_step(rtk_match* match)
{
    uint32_t tick = rtk_world_tick(rtk_match_world(match));
    tell_who_entered(match);
    if (tick % 60 != 0)
        return;
    WorkshopMatch* data = rtk_match_data(match);
    data->seconds += 0x100000001;
    data->tallies[tick / 60 * 67 % 200]--;
    (void)snprintf(data->motto, sizeof data->motto, tick % 120 ? "%u" : "a longer motto %u", tick % 1000);
    rtk_body crate = add(match, loose_at(rtk_match_random(match, -14, -8), 2), rtk_box(0.8f, 0.8f));
    ((Fuse*)rtk_entity_data(match, rtk_entity_spawn(match, CRATE, crate)))->ticks_left = 200;
}

static void bot(rtk_match* match, rtk_player player, uint32_t whim, void* raw)
{
    uint32_t tick = rtk_world_tick(rtk_match_world(match));
    *(WorkshopInput*)raw =
        (WorkshopInput) { (float)(whim % 3) - 1, (float)(whim >> 8 & 7) - 4, (tick + player) % 23 == 0, whim >> 16 & 1,
            (tick + player) % 31 == 0, (tick + player) % 31 ? 0 : (float)(whim >> 20 & 15) };
}

static const rtk_kind KINDS[] = {
    [STONE] = { "stone", RTK_LAYOUT(Fuse, FUSE_FIELDS), burn },
    [CRATE] = { "crate", RTK_LAYOUT(Fuse, FUSE_FIELDS), burn },
};

static const rtk_event_type EVENTS[] = {
    [THROWN] = { "thrown", RTK_LAYOUT(uint32_t, NUMBER_FIELDS) },
    [ZAPPED] = { "zapped", RTK_LAYOUT(uint32_t, NUMBER_FIELDS) },
    [ENTERED] = { "entered", RTK_LAYOUT(uint32_t, NUMBER_FIELDS) },
};

const rtk_game WORKSHOP = { .name = "workshop",
    .version = 3,
    .max_players = 8,
    .max_spectators = 2,
    .allows_exact = true,
    .command = RTK_LAYOUT(WorkshopCommand, COMMAND_FIELDS),
    .input = RTK_LAYOUT(WorkshopInput, INPUT_FIELDS),
    .match_data = RTK_LAYOUT(WorkshopMatch, MATCH_FIELDS),
    .player_data = RTK_LAYOUT(WorkshopPlayer, PLAYER_FIELDS),
    RTK_KINDS(KINDS),
    RTK_EVENTS(EVENTS),
    .setup = setup,
    .join = join,
    .control = control,
    .after_step = after_step,
    .obey = obey,
    .route = route,
    .bot = bot };
