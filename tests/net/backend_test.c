/* What a backend gives a match and takes from it, under rollback and through changes of level. */
#include "tests/support/sims.h"

typedef struct {
    int32_t number;
} Number;

typedef struct {
    float move;
} Move;

static const rtk_field NUMBER_FIELDS[] = { { RTK_FIELD(Number, number, RTK_I32) } };
static const rtk_field MOVE_FIELDS[] = { { RTK_FIELD(Move, move, RTK_FLOAT), .min = -1, .max = 1 } };

static int32_t number_in(const void* record)
{
    return ((const Number*)record)->number;
}

static void add_up(rtk_match* match, const void* command)
{
    Number* sum = rtk_match_data(match);
    sum->number += number_in(command) * number_in(rtk_match_parameters(match)) + number_in(rtk_player_ticket(match, 0));
    *(Number*)rtk_match_result(match) = *sum;
    if (number_in(command) % 50 == 0)
        rtk_match_change_level(match, "next");
}

static const rtk_game ADDER = { .name = "adder",
    .max_players = 4,
    .allows_exact = true,
    .input = RTK_LAYOUT(Move, MOVE_FIELDS),
    .match_data = RTK_LAYOUT(Number, NUMBER_FIELDS),
    .parameters = RTK_LAYOUT(Number, NUMBER_FIELDS),
    .ticket = RTK_LAYOUT(Number, NUMBER_FIELDS),
    .backend_command = RTK_LAYOUT(Number, NUMBER_FIELDS),
    .result = RTK_LAYOUT(Number, NUMBER_FIELDS),
    .obey_backend = add_up };

TEST(each_command_counts_once_with_the_parameters_and_the_ticket)
{
    static const KeyRing keys = { { { { 1 } } }, 1 };
    ServerConfig config = server_defaults();
    config.schema = schema_create(&ADDER, NULL);
    config.keys = &keys;
    config.parameters = &(Number) { 3 };
    Sim* sim = start_sim_with(config, BAD_LINK, 1);
    char token[TOKEN_TEXT_BYTES];
    token_write(keys.keys, &(Claims) { 100, .match = "m", .account = "a", .ticket = "{\"number\": 7}" }, token);
    SimClient* client = add_client_with(sim, (rtk_client_desc) { .token = token, .mode = test_mode });
    await_state(sim, client, RTK_PLAYING);
    add_client(sim, "m")->host->conditions = &(Conditions) { .loss_percent = 60 };
    sim_run(sim, SECOND);
    int32_t expected = 0;
    for (int32_t number = 1; number <= 220; number++, sim_run(sim, SECOND / 7)) {
        Notice notice = { .kind = NOTICE_BACKEND_COMMAND };
        memcpy(notice.data, &number, sizeof number);
        timeline_post(&room_of(sim)->timeline, &notice);
        expected += 3 * number + 7;
    }
    sim_run(sim, 2 * SECOND);
    assert_int_equal(sim->server->counts.level_changes, 4);
    assert_between(sim->server->counts.timeline.rollbacks, 10, 10000);
    assert_int_equal(number_in(rtk_match_result(room_of(sim)->match)), expected);
    rtk_match* seen = rtk_client_match(client->client);
    assert_int_equal(number_in(rtk_match_data(seen)), expected);
    assert_int_equal(number_in(rtk_player_ticket(seen, 0)), test_mode == RTK_EXACT ? 7 : 0);
    assert_int_equal(number_in(rtk_match_result(seen)), test_mode == RTK_EXACT ? expected : 0);
    assert_int_equal(sim->server->counts.resyncs, 0);
    stop_sim(sim);
}

RUN_TESTS(BOTH_MODES(each_command_counts_once_with_the_parameters_and_the_ticket))
