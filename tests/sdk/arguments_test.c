/* NULL and bad arguments, across the public API. */
#include "tests/support/hosts.h"
#include "tests/support/scratch.h"

#include <stdio.h>

typedef struct {
    rtk_world* world;
    rtk_match* match;
    rtk_client* client;
    rtk_host* host;
    rtk_body body;
    rtk_shape shape;
    rtk_joint joint;
    rtk_entity entity;
    rtk_marker marker;
} Things;

static bool would_spoil(const Things* things, const char* name)
{
    /* With NULL for the defaults, that one makes a world. */
    return strcmp(name, "rtk_world_create") == 0
        || (things->world && (strstr(name, "_close") || strstr(name, "_destroy") || strstr(name, "_join")));
}

static void expect_readable(const rtk_error* error, const char* name)
{
    if (error->code == RTK_OK || !strchr(error->message, ' ') || strstr(error->message, "(null)"))
        fail_msg("%s failed with code %d and \"%s\"", name, error->code, error->message);
}

#define CALL(name, ...)                                                                                                \
    if (!would_spoil(things, #name))                                                                                   \
    (void)name(__VA_ARGS__), count++
#define CALL_THAT_EXPLAINS(name, ...)                                                                                  \
    reason.code = RTK_OK, count++;                                                                                     \
    if (!would_spoil(things, #name) && !name(__VA_ARGS__) && error)                                                    \
    expect_readable(error, #name)

/* Every function that the headers declare, with zeros for all that is not among the things. Returns how many. */
// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity)
static uint32_t call_everything(const Things* things, bool wants_errors)
{
    rtk_error reason, *error = wants_errors ? &reason : NULL;
    rtk_world* world = things->world;
    rtk_match* match = things->match;
    rtk_client* client = things->client;
    rtk_host* host = things->host;
    rtk_body body = things->body;
    rtk_shape shape = things->shape;
    rtk_joint joint = things->joint;
    rtk_entity entity = things->entity;
    rtk_marker marker = things->marker;
    uint32_t count = 0;
#include "zero_calls.inc"
    return count;
}

TEST(every_function_takes_nulls_and_zeros)
{
    assert_between(call_everything(&(Things) { 0 }, true), 190, 400);
    call_everything(&(Things) { 0 }, false);
}

static void add_things(Things* things)
{
    rtk_body_desc loose = rtk_body_defaults();
    rtk_shape_desc box = rtk_box(1, 1);
    things->body = rtk_body_create(things->world, &loose);
    things->shape = rtk_shape_create(things->world, things->body, &box);
    rtk_joint_desc weld = rtk_weld(rtk_body_create(things->world, &loose), things->body, loose.position);
    things->joint = rtk_joint_create(things->world, &weld);
    things->marker = rtk_marker_create(things->world, &(rtk_marker_desc) { 0 });
    assert_false(RTK_IS_NULL(things->joint) || RTK_IS_NULL(things->marker));
}

static void call_from_a_tick(rtk_match* match)
{
    Things things = { rtk_match_world(match), .match = match };
    call_everything(&things, true);
    add_things(&things);
    things.entity = rtk_entity_spawn(match, CRATE, things.body);
    call_everything(&things, true);
}

TEST(every_function_takes_zeros_beside_what_is_real)
{
    rtk_world_desc desc = rtk_world_defaults();
    Things alone = { .world = rtk_world_create(&desc, NULL) };
    add_things(&alone);
    call_everything(&alone, true);
    rtk_world_destroy(alone.world);

    rtk_game game = *quarry();
    game.before_step = call_from_a_tick;
    party_close((Party[]) { party_open((rtk_host_desc) { &game, .bots = 1 }) });

    for (int way = 0; way < 4; way++) {
        Party party = party_open((rtk_host_desc) { 0 });
        rtk_client* client = party_add(&party, (rtk_client_desc) { .mode = way % 2 ? RTK_EXACT : RTK_THIN });
        party_await(&party, RTK_PLAYING);
        rtk_match* match = way < 2 ? rtk_client_match(client) : rtk_host_match(party.host);
        call_everything(&(Things) { rtk_match_world(match), match, .body = rtk_player_body(match, 0) }, true);
        party_run(&party, 30);
        assert_int_equal(party.states[0], RTK_PLAYING);
        party_close(&party);
    }
}

TEST(a_client_and_a_host_take_zeros)
{
    rtk_world_desc desc = rtk_world_defaults();
    Party party = party_open((rtk_host_desc) { 0 });
    Things things = { rtk_world_create(&desc, NULL), .client = party_add(&party, (rtk_client_desc) { 0 }) };
    call_everything(&things, true);
    party_await(&party, RTK_PLAYING);
    call_everything(&things, true);
    things.host = party.host;
    call_everything(&things, true);
    assert_true(rtk_host_update(party.host, party.now_us));
    assert_true(rtk_host_end(party.host, "over", NULL));
    call_everything(&things, true);
    party_close(&party);
    rtk_world_destroy(things.world);
}

TEST(a_bad_host_description_is_refused_by_name)
{
    Party taken = party_open((rtk_host_desc) { .listen = "127.0.0.1:0" });
    char address[32];
    (void)snprintf(address, sizeof address, "127.0.0.1:%u", rtk_host_port(taken.host));
    RelayService* narrow = relay_service_create(RTK_MIN_DATAGRAM_BYTES - 1);
    const rtk_level_text twins[] = { { "a", "{}" }, { "a", "{}" } }, unnamed = { "", "{}" }, broken = { "b", "{" };
    const struct {
        rtk_host_desc desc;
        const char* words;
    } cases[] = {
        { { .tick_rate = 14 }, "tick_rate is 14, and must be from 15 to 240" },
        { { .send_rate = 9 }, "send_rate is 9" },
        { { .late_window_ms = 1001 }, "late_window_ms is 1001" },
        { { .client_kbits = 31 }, "client_kbits is 31" },
        { { .reconnect_seconds = UINT32_MAX }, "reconnect_seconds is 4294967295" },
        { { .threads = 17 }, "threads is 17" },
        { { .bots = 65 }, "bots is 65" },
        { { .scene = scratch_path("missing.json") }, "missing.json: No such file" },
        { { .scene_text = "" }, "scene_text: line 1" },
        { { .scene = "cave.json", .scene_text = "{ \"bodys\": [] }" }, "cave.json: " },
        { { .levels = scratch_path("nowhere") }, "cannot read the folder" },
        { { .level_text_count = 1 }, "level_texts[0] needs a name and a text" },
        { { .level_texts = twins, .level_text_count = 2 }, "level_texts[1]: there are two levels named \"a\"" },
        { { .level_texts = &unnamed, .level_text_count = 1 }, "a level's name has 1 to 63 bytes" },
        { { .level_texts = &broken, .level_text_count = 1 }, "level_texts[0]: b: line 1" },
        { { .listen = "" }, "is not an address" },
        { { .listen = address }, "cannot listen on 127.0.0.1:" },
        { { .transport = &(rtk_transport) { 0 } }, "both send and receive" },
        { { .transport = &narrow->users[0].transport }, "mtu is 575, and the least is 576" },
        { { .match = "" }, "a match's name" },
        { { .keys = "" }, "keys: it has no key" },
        { { .keys = "secret" }, "keys: line 1" },
        { { .recordings = "" }, "recordings is an empty path" },
        { { .recordings = write_scratch("a file", "", 0) }, "cannot write in" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rtk_error error;
        rtk_host_desc desc = cases[i].desc;
        desc.game = quarry();
        assert_null(rtk_host_open(&desc, &error));
        assert_contains(error.message, cases[i].words);
        assert_null(rtk_host_open(&desc, NULL));
    }
    free(narrow);
    party_close(&taken);
}

#define assert_explained(call, words)                                                                                  \
    do {                                                                                                               \
        assert_false(call);                                                                                            \
        assert_contains(error.message, words);                                                                         \
    } while (0)

TEST(other_mistakes_are_refused_by_name)
{
    rtk_error error;
    Party party = party_open((rtk_host_desc) { &WORKSHOP, .bots = 1 }), other = party_open((rtk_host_desc) { 0 });
    rtk_client* client = party_add(&party, (rtk_client_desc) { 0 });
    RelayService* relay = relay_service_create(100);
    rtk_client_desc relayed = { quarry(), .transport = &relay->users[0].transport };
    assert_explained(rtk_client_open(&relayed, &error), "mtu is 100, and the least is 576");
    relay->users[0].transport.mtu = 0;
    relayed.transport_address.size = 32;
    assert_explained(rtk_client_open(&relayed, &error), "transport_address has a size of 32");
    assert_explained(rtk_host_join(party.host, &relayed, &error), "use rtk_client_open");
    assert_explained(rtk_host_join(party.host, &(rtk_client_desc) { .mode = 7 }, &error), "not an rtk_mode");
    assert_explained(rtk_host_set_link(other.host, client, NULL, &error), "not from this host");
    assert_explained(rtk_host_set_link(party.host, client, &(rtk_link_conditions) { .rtt_ms = (double)NAN }, &error),
        "rtt_ms is nan");
    assert_explained(rtk_host_set_link(party.host, client, &(rtk_link_conditions) { .loss_percent = 101 }, &error),
        "loss_percent is 101, and must be from 0 to 100");
    assert_explained(rtk_host_command(party.host, &(QuarryOrder) { 0 }, &error), "no obey_backend");
    assert_explained(rtk_host_kick(party.host, 7, "a bot", &error), "no client is player 7");
    assert_explained(rtk_host_kick(party.host, RTK_NOBODY, "nobody", &error), "no client is player");
    assert_explained(rtk_synctest(&(rtk_host_desc) { .game = quarry() }, 0, NULL, &error), "ticks is 0");
    assert_explained(rtk_synctest(&(rtk_host_desc) { 0 }, 1, NULL, &error), "a game is needed");
    assert_explained(rtk_set_allocator(&(rtk_allocator) { 0 }, &error), "both allocate and release");
    free(relay);
    party_close(&party);
    party_close(&other);
}

RUN_TESTS(CASE(every_function_takes_nulls_and_zeros), CASE(every_function_takes_zeros_beside_what_is_real),
    CASE(a_client_and_a_host_take_zeros), CASE(a_bad_host_description_is_refused_by_name),
    CASE(other_mistakes_are_refused_by_name))
