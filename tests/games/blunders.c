/* A game that is sound until BLUNDER, in the environment, names a mistake for it to make. Each player's ball scores on
 * tick 70 if the match still knows its cup. */
#include <retick/game.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t number;
} Number;

typedef struct {
    rtk_body cup;
    uint32_t total;
} Course;

static const rtk_field NUMBER_FIELDS[] = { { RTK_FIELD(Number, number, RTK_U32), .max = 1000 } };
static const rtk_field COURSE_FIELDS[] = { { RTK_FIELD(Course, cup, RTK_HANDLE) },
    { RTK_FIELD(Course, total, RTK_U32) } };

static rtk_body kept_cup;

static bool makes(const char* blunder)
{
    const char* chosen = getenv("BLUNDER");
    return chosen && strcmp(chosen, blunder) == 0;
}

static uint32_t number_in(const void* record)
{
    return ((const Number*)record)->number;
}

static void setup(rtk_match* match)
{
    rtk_body cup = rtk_body_create(rtk_match_world(match), &(rtk_body_desc) { .type = RTK_STATIC });
    ((Course*)rtk_match_data(match))->cup = cup;
    if (makes("static"))
        kept_cup = cup;
}

static void join(rtk_match* match, rtk_player player)
{
    ((Course*)rtk_match_data(match))->total += number_in(rtk_player_ticket(match, player));
}

static void obey(rtk_match* match, rtk_player player, const void* command)
{
    (void)command;
    if (makes("obey"))
        rtk_player_body(match, player + 40);
}

static void after_step(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    Course* course = rtk_match_data(match);
    uint32_t tick = rtk_world_tick(world);
    if (tick == 70 && RTK_SAME(course->cup, makes("static") ? kept_cup : course->cup))
        course->total += 100;
    if (tick >= 20 && makes("calls"))
        rtk_body_set_velocity(world, (rtk_body) { tick, 7 }, (rtk_vec2) { 0 });
    if (tick == 30 && makes("calls"))
        rtk_match_emit(match, 3, course->cup, NULL);
    /* As a write through NULL would, if a sanitizer did not step in. */
    if (tick == 40 && makes("crash") && !rtk_entity_data(match, (rtk_entity) { 5, 1 }) && !rtk_player_data(match, 3))
        (void)raise(SIGSEGV);
    if (tick == 50 && (makes("level") || makes("nothing")))
        rtk_match_change_level(match, makes("level") ? "hole_2" : "hole2");
    char outcome[32];
    (void)snprintf(outcome, sizeof outcome, "total %u at tick %u", course->total, tick);
    if (tick == number_in(rtk_match_parameters(match)))
        rtk_match_end(match, outcome);
}

static void bot(rtk_match* match, rtk_player player, uint32_t whim, void* input)
{
    (void)whim, (void)input;
    if (makes("bot"))
        rtk_body_position(rtk_match_world(match), rtk_player_body(match, player));
}

static const rtk_game BLUNDERS = { .name = "blunders",
    .max_players = 4,
    .allows_exact = true,
    .input = RTK_LAYOUT(Number, NUMBER_FIELDS),
    .command = RTK_LAYOUT(Number, NUMBER_FIELDS),
    .parameters = RTK_LAYOUT(Number, NUMBER_FIELDS),
    .ticket = RTK_LAYOUT(Number, NUMBER_FIELDS),
    .match_data = RTK_LAYOUT(Course, COURSE_FIELDS),
    .setup = setup,
    .join = join,
    .obey = obey,
    .after_step = after_step,
    .bot = bot };

RTK_EXPORT_GAME(BLUNDERS);
