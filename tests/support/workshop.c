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
};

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
}

static void join(rtk_match* match, rtk_player player)
{
    rtk_player_set_body(match, player, add(match, loose_at(3 * (float)player, 0.5f), rtk_box(1, 1)));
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
    }
    rtk_joint_desc rope = rtk_revolute(rtk_body_find(world, "floor"), hero, (rtk_vec2) { at.x + 1, at.y + 3 });
    rope.collide = true;
    if (input->hook && !rtk_joint_exists(world, player->rope))
        player->rope = rtk_joint_create(world, &rope);
    else if (!input->hook && rtk_joint_exists(world, player->rope))
        rtk_joint_destroy(world, player->rope);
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
    *(WorkshopInput*)raw = (WorkshopInput) { (float)(whim % 3) - 1, (float)(whim >> 8 & 7) - 4,
        (tick + player) % 23 == 0, whim >> 16 & 1 };
}

static const rtk_kind KINDS[] = {
    [STONE] = { "stone", RTK_LAYOUT(Fuse, FUSE_FIELDS), burn },
    [CRATE] = { "crate", RTK_LAYOUT(Fuse, FUSE_FIELDS), burn },
};

const rtk_game WORKSHOP = { .name = "workshop",
    .version = 3,
    .max_players = 8,
    .input = RTK_LAYOUT(WorkshopInput, INPUT_FIELDS),
    .match_data = RTK_LAYOUT(WorkshopMatch, MATCH_FIELDS),
    .player_data = RTK_LAYOUT(WorkshopPlayer, PLAYER_FIELDS),
    .kinds = KINDS,
    .kind_count = 2,
    .setup = setup,
    .join = join,
    .control = control,
    .after_step = after_step,
    .bot = bot };
