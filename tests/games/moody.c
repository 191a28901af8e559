#include "tests/games/moody.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef STEP
#define STEP 1
#endif
#ifndef VERSION
#define VERSION 1
#endif
#ifndef LAST_SOUND_TICK
#define LAST_SOUND_TICK INT32_MAX
#endif

typedef struct {
    float move;
} MoodyInput;

typedef struct {
    uint32_t crash_tick, waste_us;
} Parameters;

typedef struct {
    uint32_t rank;
} Ticket;

typedef struct {
    uint8_t mood;
    int32_t number;
} Order;

typedef struct {
    float notes;
    uint32_t ticks;
} Result;

static const rtk_field INPUT_FIELDS[] = { { RTK_FIELD(MoodyInput, move, RTK_FLOAT), .min = -1, .max = 1 } };
static const rtk_field PARAMETER_FIELDS[] = { { RTK_FIELD(Parameters, crash_tick, RTK_U32) },
    { RTK_FIELD(Parameters, waste_us, RTK_U32), .max = 100000 } };
static const rtk_field TICKET_FIELDS[] = { { RTK_FIELD(Ticket, rank, RTK_U32), .max = 99 } };
static const rtk_field ORDER_FIELDS[] = { { RTK_FIELD(Order, mood, RTK_U8), .max = MOOD_END },
    { RTK_FIELD(Order, number, RTK_I32) } };
static const rtk_field RESULT_FIELDS[] = { { RTK_FIELD(Result, notes, RTK_FLOAT) },
    { RTK_FIELD(Result, ticks, RTK_U32) } };
static const rtk_field PLAYER_FIELDS[] = { { RTK_FIELD(MoodyPlayer, rank, RTK_U32) },
    { RTK_FIELD(MoodyPlayer, joined_tick, RTK_U32) }, { RTK_FIELD(MoodyPlayer, account, RTK_TEXT) } };
static const rtk_field MATCH_FIELDS[] = {
#ifdef GROWN
    { RTK_FIELD(MoodyMatch, novelty, RTK_U32) },
    { RTK_FIELD(MoodyMatch, notes, RTK_FLOAT) },
#else
    { RTK_FIELD(MoodyMatch, notes, RTK_I32) },
#endif
    { RTK_FIELD(MoodyMatch, ticks, RTK_U32) },
    { RTK_FIELD(MoodyMatch, step, RTK_U32) },
};

static void join(rtk_match* match, rtk_player player)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body_desc desc = rtk_body_defaults();
    desc.position.y = 3 * (float)player;
    desc.gravity_scale = 0;
    rtk_body body = rtk_body_create(world, &desc);
    rtk_shape_desc shape = rtk_circle(0.5f);
    rtk_shape_create(world, body, &shape);
    rtk_player_set_body(match, player, body);
    MoodyPlayer* data = rtk_player_data(match, player);
    data->rank = ((const Ticket*)rtk_player_ticket(match, player))->rank;
    data->joined_tick = rtk_world_tick(world);
    (void)snprintf(data->account, sizeof data->account, "%s", rtk_player_account(match, player));
}

static void control(rtk_match* match, rtk_player player, const void* input)
{
    rtk_body_set_velocity(
        rtk_match_world(match), rtk_player_body(match, player), (rtk_vec2) { ((const MoodyInput*)input)->move, 0 });
}

static int recurse(const volatile char* outer) // NOLINT(misc-no-recursion)
{
    volatile char room[256] = { *outer };
    return room[1] ? 0 : recurse(room) + room[2];
}

static void obey_backend(rtk_match* match, const void* command)
{
    const volatile Order* order = command;
    MoodyMatch* data = rtk_match_data(match);
    data->notes += (__typeof__(data->notes))order->number;
    while (order->mood == MOOD_HANG)
        continue;
    if (order->mood == MOOD_CRASH)
        (void)raise(SIGSEGV);
    if (order->mood == MOOD_RECURSE)
        recurse("");
    if (order->mood == MOOD_EXIT)
        _Exit(3);
    if (order->mood == MOOD_END)
        rtk_match_end(match, "it was told to end");
}

static void waste(uint32_t microseconds)
{
    for (clock_t start = clock(); clock() - start < (clock_t)microseconds;)
        continue;
}

static void after_step(rtk_match* match)
{
    const Parameters* parameters = rtk_match_parameters(match);
    MoodyMatch* data = rtk_match_data(match);
    data->step = STEP;
    if (++data->ticks > LAST_SOUND_TICK || data->ticks == parameters->crash_tick)
        abort();
    if (parameters->waste_us > 0)
        waste(parameters->waste_us);
    *(Result*)rtk_match_result(match) = (Result) { (float)data->notes, data->ticks };
}

static const rtk_game MOODY = { .name = "moody",
    .version = VERSION,
    .max_players = 8,
    .max_spectators = 2,
    .allows_exact = true,
    .input = RTK_LAYOUT(MoodyInput, INPUT_FIELDS),
    .match_data = RTK_LAYOUT(MoodyMatch, MATCH_FIELDS),
    .player_data = RTK_LAYOUT(MoodyPlayer, PLAYER_FIELDS),
    .parameters = RTK_LAYOUT(Parameters, PARAMETER_FIELDS),
    .ticket = RTK_LAYOUT(Ticket, TICKET_FIELDS),
    .backend_command = RTK_LAYOUT(Order, ORDER_FIELDS),
    .result = RTK_LAYOUT(Result, RESULT_FIELDS),
    .join = join,
    .control = control,
    .obey_backend = obey_backend,
    .after_step = after_step };

RTK_EXPORT_GAME(MOODY);
