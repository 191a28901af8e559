/* What a thin client is not to know, it is never sent. */
#include "tests/support/agreement.h"
#include "tests/support/news_log.h"
#include "tests/support/worlds.h"

static const View* view_of(const SimClient* client)
{
    return &client->client->play->predictor->view;
}

/* A unit that no message has ever named has no track. */
static bool has_heard_of(const SimClient* client, uint32_t table, uint32_t id)
{
    const View* view = view_of(client);
    for (uint32_t stream = view->schema->first_streams[table]; stream < view->schema->first_streams[table + 1];
         stream++)
        if (tracks_find(&view->tracks, stream, id))
            return true;
    return false;
}

static uint32_t pocket_as_known(const SimClient* client, rtk_player player)
{
    return ((const WorkshopPlayer*)rtk_player_data(rtk_client_match(client->client), player))->pocket;
}

TEST(an_owner_only_field_reaches_its_owner_alone)
{
    Sim* sim = start_sim(BAD_LINK, 1);
    SimClient *first = add_player(sim), *second = add_player(sim), *watcher = add_spectator(sim);
    sim_run(sim, SECOND);
    assert_true(pocket_as_known(first, 0) == 1000 && pocket_as_known(second, 1) == 1001);
    assert_true(pocket_as_known(first, 1) == 0 && pocket_as_known(second, 0) == 0 && pocket_as_known(watcher, 0) == 0);
    assert_null(tracks_find(&view_of(first)->tracks, view_of(first)->schema->first_streams[PLAYERS] + 1, 1));

    assert_true(rtk_client_spectate(first->client, 1, NULL));
    sim_run(sim, SECOND);
    assert_true(rtk_client_play(watcher->client, NULL));
    heal_and_expect_convergence(sim);
    assert_true(
        pocket_as_known(watcher, 0) == 1000 && pocket_as_known(first, 0) == 0 && pocket_as_known(first, 1) == 0);
    stop_sim(sim);
}

typedef struct {
    uint32_t face;
} Card;

static void deal(rtk_match* match, rtk_player player, const void* command)
{
    rtk_entity card = rtk_entity_next(match, 0, (rtk_entity) { 0 });
    if (RTK_IS_NULL(card))
        card = rtk_entity_spawn(match, 0, (rtk_body) { 0 });
    rtk_entity_set_owner(match, card, player);
    ((Card*)rtk_entity_data(match, card))->face = ((const WorkshopCommand*)command)->number;
}

static uint32_t face_as_known(const SimClient* client)
{
    rtk_match* match = rtk_client_match(client->client);
    return ((const Card*)rtk_entity_data(match, rtk_entity_next(match, 0, (rtk_entity) { 0 })))->face;
}

TEST(an_entitys_secrets_follow_its_owner_and_do_not_pass_to_the_next_in_the_slot)
{
    static const rtk_field fields[] = { { RTK_FIELD(Card, face, RTK_U32), .owner_only = true } };
    rtk_game game = WORKSHOP;
    game.kinds = &(rtk_kind) { "card", RTK_LAYOUT(Card, fields), NULL };
    game.kind_count = 1;
    game.obey = deal;
    game.after_step = NULL;
    Sim* sim = start_sim_of(&game, BAD_LINK, 1);
    SimClient *first = add_player(sim), *second = add_player(sim);
    command(first, DEED_NOTE, 11);
    sim_run(sim, SECOND);
    assert_true(face_as_known(first) == 11 && face_as_known(second) == 0);
    command(second, DEED_NOTE, 12);
    sim_run(sim, SECOND);
    assert_true(face_as_known(first) == 0 && face_as_known(second) == 12);
    sim_remove_client(second);
    sim_run(sim, SECOND / 5);
    SimClient* heir = add_player(sim);
    sim_run(sim, SECOND);
    assert_int_equal(rtk_client_player(heir->client), 1);
    assert_null(tracks_find(&view_of(heir)->tracks, view_of(heir)->schema->first_streams[FIRST_KIND] + 1,
        rtk_entity_next(room_of(sim)->match, 0, (rtk_entity) { 0 }).id));
    stop_sim(sim);
}

static void join_far_apart(rtk_match* match, rtk_player player)
{
    WORKSHOP.join(match, player);
    rtk_body_teleport(match->world, rtk_player_body(match, player), vec(100 + 100 * (float)player, 0.5f), 0);
}

TEST(what_is_beyond_the_radius_is_never_sent_and_comes_and_goes_with_it)
{
    rtk_game game = WORKSHOP;
    game.join = join_far_apart;
    game.sight_radius = 20;
    Sim* sim = start_sim_of(&game, BAD_LINK, 1);
    SimClient *watcher = add_player(sim), *hidden = add_player(sim), *spectator = add_spectator(sim);
    NewsLog* log = keep_news(watcher);
    hidden->held_input = NULL;
    sim_run(sim, 4 * SECOND);
    rtk_body body = body_of(sim, hidden);
    for (uint32_t table = BODIES; table < room_of(sim)->match->rules->table_count; table++)
        for (uint32_t id = body.id; id < body.id + PAGE_SLOTS; id++)
            assert_false(has_heard_of(watcher, table, id));
    assert_true(data_of(sim, hidden)->shots > 5 && count_told(log, THROWN) == 0 && find_drawn(spectator, body));
    assert_false(RTK_IS_NULL(rtk_body_find(rtk_client_match(watcher->client)->world, "floor")));

    for (int visit = 0; visit < 3; visit++) {
        hidden->held_input = &NO_INPUT;
        sim_run(sim, SECOND);
        command(hidden, DEED_TELEPORT, 110);
        sim_run(sim, 3 * SECOND);
        hold(sim, hidden, (WorkshopInput) { .fire = true }, 1);
        sim_run(sim, SECOND);
        assert_near(drawn(watcher, body).position.x, rtk_body_position(server_world(sim), body).x, 0.01);
        assert_int_equal(count_told(log, THROWN), visit + 1);
        assert_int_equal(rtk_world_profile(rtk_client_match(watcher->client)->world).shapes, 4);
        command(hidden, DEED_TELEPORT, 300);
        sim_run(sim, SECOND);
        assert_null(find_drawn(watcher, body));
    }
    assert_true(rtk_client_spectate(spectator->client, 0, NULL));
    heal_and_expect_convergence(sim);
    assert_true(find_drawn(spectator, body_of(sim, watcher)) && !find_drawn(spectator, body));
    stop_sim(sim);
    free_news(log);
}

static bool sees_own_team(rtk_match* match, rtk_player player, rtk_body body, rtk_entity entity)
{
    rtk_player owner = RTK_IS_NULL(entity) ? rtk_body_player(match, body) : rtk_entity_owner(match, entity);
    /* Nothing that it writes may last. */
    ((WorkshopMatch*)rtk_match_data(match))->secret++;
    return owner == RTK_NOBODY || (player != RTK_NOBODY && owner % 2 == player % 2);
}

TEST(the_game_decides_who_sees_a_body_and_cannot_change_the_match_by_it)
{
    rtk_game game = WORKSHOP;
    game.sees = sees_own_team;
    Sim* sim = start_sim_of(&game, BAD_LINK, 1);
    SimClient *first = add_player(sim), *enemy = add_player(sim), *mate = add_player(sim),
              *watcher = add_spectator(sim);
    FOR_EACH (client, sim->clients)
        (*client)->held_input = NULL;
    sim_run(sim, 6 * SECOND);
    heal_and_expect_convergence(sim);
    rtk_body body = body_of(sim, first);
    assert_true(find_drawn(first, body) && find_drawn(mate, body));
    for (uint32_t id = body.id; id < body.id + PAGE_SLOTS; id++)
        assert_false(has_heard_of(enemy, MOTIONS, id) || has_heard_of(watcher, BODIES, id)
            || has_heard_of(enemy, JOINTS, id) || has_heard_of(enemy, FIRST_KIND + STONE, id));
    assert_int_equal(((const WorkshopMatch*)rtk_match_data(room_of(sim)->match))->secret, 42);
    stop_sim(sim);
}

static void hang_a_long_rope(rtk_match* match)
{
    WORKSHOP.setup(match);
    rtk_body last = rtk_body_find(match->world, "floor");
    for (int i = 0; i < 30; i++) {
        rtk_body link = add_body(match->world, RTK_DYNAMIC, 2, 32.5f - (float)i, rtk_box(0.2f, 1));
        rtk_joint_desc hinge = rtk_revolute(last, link, vec(2, 33 - (float)i));
        rtk_joint_create(match->world, &hinge);
        last = link;
    }
}

TEST(a_rope_whose_end_is_in_sight_is_sent_whole)
{
    rtk_game game = WORKSHOP;
    game.setup = hang_a_long_rope;
    game.sight_radius = 6;
    Sim* sim = start_sim_of(&game, CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, SECOND);
    assert_int_equal(rtk_world_profile(rtk_client_match(client->client)->world).joints, 30);
    command(client, DEED_TELEPORT, 50);
    sim_run(sim, SECOND);
    assert_int_equal(rtk_world_profile(rtk_client_match(client->client)->world).joints, 0);
    stop_sim(sim);
}

static void burst_and_replace_a_balloon(rtk_match* match)
{
    uint32_t tick = rtk_world_tick(match->world);
    rtk_body balloon = rtk_body_find(match->world, "balloon");
    if (tick < 100 || tick > 200 || tick % 10 != 0)
        return;
    if (!RTK_IS_NULL(balloon)) {
        rtk_match_emit(match, THROWN, balloon, NULL);
        rtk_body_destroy(match->world, balloon);
    }
    /* Every third is out of sight. */
    rtk_body_desc desc = { .type = RTK_KINEMATIC, .name = "balloon", .position = { tick % 30 ? 2 : 90, 3 } };
    rtk_shape_desc shape = rtk_circle(0.2f);
    rtk_shape_create(match->world, rtk_body_create(match->world, &desc), &shape);
}

TEST(an_event_about_a_body_in_sight_arrives_though_its_id_is_used_again)
{
    rtk_game game = WORKSHOP;
    game.after_step = burst_and_replace_a_balloon;
    game.sight_radius = 20;
    Sim* sim = start_sim_of(&game, CLEAN_LINK, 1);
    NewsLog* log = keep_news(add_player(sim));
    sim_run(sim, 4 * SECOND);
    assert_int_equal(count_told(log, THROWN), 7);
    stop_sim(sim);
    free_news(log);
}

static void lay_a_nest(rtk_match* match, rtk_player player, const void* command)
{
    (void)player, (void)command;
    rtk_entity_spawn(match, 0, add_body(match->world, RTK_KINEMATIC, 50, 5, rtk_circle(1)));
}

static void lay_an_egg(rtk_match* match, rtk_entity nest, void* data)
{
    (void)data;
    if (rtk_world_tick(match->world) % 30 != 0 || RTK_IS_NULL(rtk_entity_body(match, nest)))
        return;
    rtk_entity_spawn(match, 0, (rtk_body) { 0 });
    rtk_match_emit(match, THROWN, rtk_entity_body(match, nest), NULL);
}

static bool sees_no_entity(rtk_match* match, rtk_player player, rtk_body body, rtk_entity entity)
{
    (void)match, (void)player, (void)body;
    return RTK_IS_NULL(entity);
}

TEST(what_a_player_left_behind_stays_hidden_from_the_next_in_the_slot)
{
    rtk_game game = WORKSHOP;
    game.kinds = &(rtk_kind) { "nest or egg", .update = lay_an_egg };
    game.kind_count = 1;
    game.obey = lay_a_nest;
    game.after_step = NULL;
    game.sees = sees_no_entity;
    Sim* sim = start_sim_of(&game, CLEAN_LINK, 1);
    SimClient* leaver = add_player(sim);
    command(leaver, DEED_NOTE, 0);
    sim_run(sim, SECOND);
    rtk_match* match = room_of(sim)->match;
    rtk_entity nest = rtk_entity_next(match, 0, (rtk_entity) { 0 });
    assert_non_null(find_drawn(leaver, rtk_entity_body(match, nest)));
    sim_remove_client(leaver);
    sim_run(sim, SECOND / 5);
    SimClient* heir = add_player(sim);
    NewsLog* log = keep_news(heir);
    sim_run(sim, 2 * SECOND);
    assert_true(rtk_client_player(heir->client) == 0 && count_told(log, THROWN) == 0);
    assert_false(has_heard_of(heir, MOTIONS, rtk_entity_body(match, nest).id));
    for (rtk_entity entity = nest; !RTK_IS_NULL(entity); entity = rtk_entity_next(match, 0, entity))
        assert_true(rtk_entity_owner(match, entity) == RTK_NOBODY && !has_heard_of(heir, FIRST_KIND, entity.id));

    command(heir, DEED_NOTE, 0);
    sim_run(sim, SECOND);
    assert_true(count_told(log, THROWN) > 0);
    stop_sim(sim);
    free_news(log);
}

static void plant_flags(rtk_match* match)
{
    WORKSHOP.setup(match);
    rtk_body_create(match->world, &(rtk_body_desc) { .type = RTK_KINEMATIC, .name = "near", .position = { 1, 1 } });
    rtk_body_create(match->world, &(rtk_body_desc) { .type = RTK_KINEMATIC, .name = "far", .position = { 90, 1 } });
}

TEST(a_body_within_the_radius_is_sent_though_it_is_disabled_or_has_no_shape)
{
    rtk_game game = WORKSHOP;
    game.setup = plant_flags;
    game.sight_radius = 20;
    Sim* sim = start_sim_of(&game, CLEAN_LINK, 1);
    SimClient *client = add_player(sim), *other = add_player(sim);
    sim_run(sim, SECOND);
    rtk_body_set_enabled(server_world(sim), body_of(sim, other), false);
    sim_run(sim, SECOND);
    rtk_world* world = rtk_client_match(client->client)->world;
    assert_true(!RTK_IS_NULL(rtk_body_find(world, "near")) && RTK_IS_NULL(rtk_body_find(world, "far")));
    assert_true(rtk_body_exists(world, body_of(sim, other)));
    stop_sim(sim);
}

RUN_TESTS(CASE(an_owner_only_field_reaches_its_owner_alone),
    CASE(an_entitys_secrets_follow_its_owner_and_do_not_pass_to_the_next_in_the_slot),
    CASE(what_is_beyond_the_radius_is_never_sent_and_comes_and_goes_with_it),
    CASE(the_game_decides_who_sees_a_body_and_cannot_change_the_match_by_it),
    CASE(a_rope_whose_end_is_in_sight_is_sent_whole),
    CASE(an_event_about_a_body_in_sight_arrives_though_its_id_is_used_again),
    CASE(what_a_player_left_behind_stays_hidden_from_the_next_in_the_slot),
    CASE(a_body_within_the_radius_is_sent_though_it_is_disabled_or_has_no_shape))
