/* In a large world that mostly sleeps, work follows what changes, and yet no change is missed. */
#include "proto/record/replay.h"
#include "tests/support/agreement.h"
#include "tests/support/scratch.h"

enum { BOXES = 1200, BOXES_IN_A_ROW = 40, MEDDLING_TICKS = 600 };

static rtk_body add_box(rtk_match* match, uint32_t place)
{
    uint32_t column = place % BOXES_IN_A_ROW, row = place / BOXES_IN_A_ROW;
    rtk_body_desc desc = rtk_body_defaults();
    desc.position = vec(3 * (float)column - 60, 12 + 3 * (float)row);
    desc.type = place % 3 ? RTK_DYNAMIC : RTK_KINEMATIC;
    desc.gravity_scale = 0;
    desc.linear_damping = 10;
    desc.asleep = true;
    rtk_body body = rtk_body_create(rtk_match_world(match), &desc);
    rtk_shape_create(rtk_match_world(match), body, (rtk_shape_desc[]) { rtk_box(1, 1) });
    return body;
}

/* Above the workshop, where nothing else goes. Every other one is an entity. */
static void hang_boxes(rtk_match* match)
{
    WORKSHOP.setup(match);
    for (uint32_t place = 0; place < BOXES; place++) {
        rtk_body body = add_box(match, place);
        if (place % 2)
            rtk_entity_spawn(match, CRATE, body);
    }
}

static void reshape(rtk_world* world, rtk_body body, float width, bool is_disabled)
{
    rtk_shape_desc desc = rtk_box(width, 1);
    desc.density = 0;
    desc.disabled = is_disabled;
    rtk_shape_change(world, rtk_shape_next(world, body, (rtk_shape) { 0 }), &desc);
}

static void meddle(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    uint32_t id = 2 + (uint32_t)rtk_match_random(match, 0, BOXES);
    rtk_body body = { id, table_generation(&world->tables[BODIES], id) };
    if (rtk_world_tick(world) % 3 != 0 || rtk_world_tick(world) > MEDDLING_TICKS || !rtk_body_exists(world, body))
        return;
    rtk_entity entity = rtk_body_entity(match, body);
    switch ((int)rtk_match_random(match, 0, 9)) {
    case 0:
        rtk_body_apply_impulse(world, body, vec(3, 1));
        break;
    case 1:
        rtk_body_teleport(world, body, vec_add(rtk_body_position(world, body), vec(1, 1)), 1);
        break;
    case 2:
        rtk_body_destroy(world, body);
        break;
    case 3:
        add_box(match, BOXES + rtk_world_tick(world) / 3);
        break;
    case 4:
        RTK_IS_NULL(entity) ? (void)rtk_entity_spawn(match, CRATE, body) : (void)rtk_entity_destroy(match, entity);
        break;
    case 5:
        rtk_body_set_type(world, body, RTK_STATIC);
        break;
    case 6:
        rtk_shape_destroy(world, rtk_shape_next(world, body, (rtk_shape) { 0 }));
        break;
    default:
        reshape(world, body, rtk_match_random(match, 1, 2), id % 4 == 0);
    }
}

static const rtk_game* hall_of_boxes(bool is_meddled_with, float sight_radius)
{
    static rtk_game game;
    static rtk_kind kinds[2];
    game = WORKSHOP;
    memcpy(kinds, WORKSHOP.kinds, sizeof kinds);
    kinds[CRATE].update = NULL;
    game.kinds = kinds;
    game.setup = hang_boxes;
    game.before_step = is_meddled_with ? meddle : NULL;
    game.after_step = NULL;
    game.sight_radius = sight_radius;
    return &game;
}

static void check_poses(void* context, SimClient* client)
{
    (void)context;
    expect_fresh_poses(client);
}

/* As the server has it, be it drawn, in the client's own world, or both. */
static void expect_same_box(const Sim* sim, const SimClient* client, rtk_body body)
{
    rtk_world *server = server_world(sim), *local = rtk_match_world(rtk_client_match(client->client));
    rtk_vec2 position = rtk_body_position(server, body);
    assert_between(vec_length(vec_sub(drawn(client, body).position, position)), 0, 0.005);
    assert_between(vec_length(vec_sub(rtk_body_position(local, body), position)), 0, 0.005);
    assert_true(RTK_SAME(drawn(client, body).entity, rtk_body_entity(room_of(sim)->match, body)));
    rtk_shape shape = rtk_shape_next(server, body, (rtk_shape) { 0 });
    assert_true(rtk_shape_describe(local, shape).points[0].x == rtk_shape_describe(server, shape).points[0].x);
}

static void follow_meddling(float sight_radius)
{
    Sim* sim = start_sim_of(hall_of_boxes(true, sight_radius), BAD_LINK, 1);
    SimClient* client = add_client(sim, "m");
    add_client(sim, "m");
    client->after_frame = check_poses;
    sim_run(sim, MEDDLING_TICKS * SECOND / 60);
    assert_int_equal(client->state, RTK_PLAYING);
    client->after_frame = NULL;
    heal_and_expect_convergence(sim);
    rtk_world* world = server_world(sim);
    rtk_vec2 eye = rtk_body_position(world, body_of(sim, client));
    uint32_t seen = 0;
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);) {
        rtk_vec2 position = rtk_body_position(world, body);
        if (position.y > 10 && (sight_radius == 0 || vec_length(vec_sub(position, eye)) < sight_radius))
            expect_same_box(sim, client, body), seen++;
    }
    assert_true(seen > BOXES / 4);
    stop_sim(sim);
}

TEST(a_client_misses_no_change_to_a_sleeper)
{
    follow_meddling(0);
}

TEST(nor_does_one_with_a_sight_radius)
{
    follow_meddling(70);
}

/* As when a crowded link brings an entity's end before its body's. */
TEST(a_pose_loses_an_entity_that_goes_by_itself)
{
    Sim* sim = start_sim_of(hall_of_boxes(false, 0), CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    hold(sim, client, NO_INPUT, 120);
    rtk_match* match = rtk_client_match(client->client);
    rtk_entity entity = rtk_entity_next(match, CRATE, (rtk_entity) { 0 });
    rtk_body body = rtk_entity_body(match, entity);
    assert_true(RTK_SAME(drawn(client, body).entity, entity));
    for (uint32_t slot = 0; slot < PAGE_SLOTS; slot++)
        table_release(&match->world->tables[FIRST_KIND + CRATE], slot, entity.generation + 1);
    client->client->has_poses = false;
    assert_true(RTK_IS_NULL(drawn(client, body).entity));
    stop_sim(sim);
}

static uint32_t count_of(const IdSet* set)
{
    uint32_t count = 0;
    FOR_EACH_ID (id, set)
        count++;
    return count;
}

TEST(a_frame_and_a_delta_look_only_at_what_moves)
{
    Sim* sim = start_sim_of(hall_of_boxes(false, 0), CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    hold(sim, client, (WorkshopInput) { .move = 1 }, 6 * 60);
    const Predictor* predictor = client->client->play->predictor;
    uint32_t count = 0, log_began_tick = client->client->follower.evidence.log.began_tick;
    hold(sim, client, (WorkshopInput) { .move = -1 }, 6 * 60);
    rtk_client_poses(client->client, &count);
    assert_int_equal(count, BOXES + 3);
    assert_int_equal(count_of(&predictor->presenter.stirring.pages), 1);
    assert_int_equal(client->client->follower.evidence.log.began_tick, log_began_tick);
    if (test_mode == RTK_THIN) {
        assert_int_equal(count_of(lookout_changed_units(&room_of(sim)->publisher.lookout, MOTION_STREAM)), 1);
        assert_int_equal(count_of(lookout_changed_units(&predictor->reconciler.lookout, MOTION_STREAM)), 1);
    }
    stop_sim(sim);
}

/* Each keyframe must load, and have its tick's hash. */
static void expect_replay(const uint8_t* bytes, size_t size, const Rules* rules, uint32_t least_keyframes)
{
    Recording recording;
    Replay replay;
    Verdict verdict;
    rtk_error error = { 0 };
    assert_true(recording_read(&recording, bytes, size, NULL));
    replay_init(&replay, &recording, rules);
    replay_verify(&replay, 0, &verdict, NULL, &error);
    assert_string_equal(error.message, "");
    assert_true(!verdict.first_bad && verdict.ticks >= 600 && recording.keyframes.count >= least_keyframes);
    replay_free(&replay);
    recording_free(&recording);
}

static void expect_file_replays(const char* name, const Rules* rules, uint32_t least_keyframes)
{
    Text file = read_whole(scratch_path(name));
    expect_replay((const uint8_t*)file.items, file.count, rules, least_keyframes);
    ARRAY_FREE(file);
}

TEST(keyframes_of_a_sleeping_world_are_kept_small_and_written_whole)
{
    ServerConfig config = server_defaults();
    config.schema = schema_create(hall_of_boxes(true, 0), NULL);
    config.archive = archive_open(scratch_path("."), NULL);
    config.recording_name = "server.rtk";
    Sim* sim = start_sim_with(config, CLEAN_LINK, 1);
    SimClient* client =
        add_client_with(sim, (rtk_client_desc) { .mode = RTK_EXACT, .record_path = scratch_path("client.rtk") });
    Rules* rules = rules_create(config.schema->rules->game, NULL);
    /* Through a whole keyframe's being on each tape in turn, and then retired. */
    sim_run(sim, 5 * SECOND);
    for (int round = 0; round < 5; round++) {
        sim_run(sim, KEYFRAME_SECONDS * SECOND);
        assert_true(rtk_client_save_report(client->client, scratch_path("report.rtk"), NULL));
        expect_file_replays("report.rtk", rules, 2);
        Bytes drafts = { 0 }, sealed = { 0 };
        Sealer sealer = { 0 };
        recorder_copy_recent(&room_of(sim)->minutes.recorder, 0, true, &drafts);
        seal_opening(&sealed);
        seal_drafts(&sealer, &drafts, &sealed);
        expect_replay(sealed.items, sealed.count, rules, 2);
        sealer_free(&sealer);
        ARRAY_FREE(drafts);
        ARRAY_FREE(sealed);
    }
    const Recorder* recorder = &room_of(sim)->minutes.recorder;
    assert_true(recorder->older_tape.count + recorder->tape.count < recorder->whole_size / 2);
    for (uint32_t tick = 0; tick < 60; tick++) {
        archive_drain(config.archive);
        sim_run(sim, SECOND / 60);
        assert_true(tick < 30 || recorder->fresh.capacity > 0);
    }
    stop_sim(sim);
    archive_close(config.archive);
    expect_file_replays("server.rtk", rules, 7);
    expect_file_replays("client.rtk", rules, 7);
    rules_destroy(rules);
}

RUN_TESTS(BOTH_MODES(a_client_misses_no_change_to_a_sleeper), CASE(nor_does_one_with_a_sight_radius),
    CASE(a_pose_loses_an_entity_that_goes_by_itself), BOTH_MODES(a_frame_and_a_delta_look_only_at_what_moves),
    CASE(keyframes_of_a_sleeping_world_are_kept_small_and_written_whole))
