/* What the window shows. */
#include "tests/play/rig.h"
#include "tools/play/overlays/scoreboard.h"

static bool has_event(const rtk_game* game, const char* name)
{
    for (uint32_t i = 0; i < game->event_count; i++)
        if (strcmp(game->events[i].name, name) == 0)
            return true;
    return false;
}

static void expect_own_colour(Viewer* viewer)
{
    const Stage* stage = &viewer->stage;
    const rtk_pose* pose = player_pose(stage, stage->own);
    assert_true(
        count_pixels(viewer, pixels_around(viewer, pose->position, 0.5f), player_colour(stage, stage->own)) > 60);
}

TEST(each_bundled_game_has_a_look_that_knows_its_events_and_shows_its_player)
{
    static const char* const games[] = { "arena", "platformer", "football" };
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        Viewer* viewer =
            open_viewer((SessionOptions) { .files.game_name = bundled_game(games[i]), .bots = 3, .link.rtt_ms = 80 });
        const Look* look = viewer->look;
        assert_string_equal(look->game, games[i]);
        assert_int_equal(viewer->session.mode, strcmp(games[i], "football") == 0 ? RTK_EXACT : RTK_THIN);
        assert_int_equal(look->reaction_count, viewer->stage.game->event_count);
        for (uint32_t reaction = 0; reaction < look->reaction_count; reaction++)
            assert_true(has_event(viewer->stage.game, look->reactions[reaction].event));
        AWAIT(viewer, player_pose(&viewer->stage, viewer->stage.own));
        expect_own_colour(viewer);

        viewer->shows_ghosts = viewer->shows_network = viewer->shows_physics = true;
        for (int shown = 0; shown < 4; shown++) {
            viewer->effects.count = 0;
            AWAIT(viewer, viewer->effects.count > 0);
            viewer_draw(viewer);
        }
        viewer_close(viewer);
    }
}

TEST(any_other_game_has_its_teams_scores_and_events_shown)
{
    Viewer* viewer = open_viewer((SessionOptions) { .files.game_name = install_game("pucks"), .bots = 3 });
    const Stage* stage = &viewer->stage;
    expect_own_colour(viewer);
    run_frames(viewer, 300);
    Standing standings[RTK_MAX_PLAYERS];
    assert_int_equal(list_standings(stage, standings), 4);
    for (uint32_t i = 0; i < 4; i++) {
        const PucksPlayer* puck = rtk_player_data(stage->match, standings[i].player);
        assert_true(standings[i].score == (float)puck->score && standings[i].team == (float)puck->team);
        assert_int_equal(player_colour(stage, standings[i].player), nth_colour(puck->team));
        assert_true((puck->score > 0) == (standings[i].player != stage->own));
        assert_true(i == 0 || standings[i - 1].team < standings[i].team
            || (standings[i - 1].team == standings[i].team && standings[i - 1].score >= standings[i].score));
    }
    viewer->effects.count = 0;
    AWAIT(viewer, viewer->effects.count > 1);
    assert_string_equal(viewer->effects.items[1].text, "hop");
    viewer_close(viewer);
}

static bool has_news(const Viewer* viewer, rtk_news_kind kind)
{
    uint32_t count = 0;
    const rtk_news* news = rtk_client_news(viewer->session.client, &count);
    return count > 0 && news->kind == kind;
}

TEST(an_event_is_shown_when_predicted_not_again_when_confirmed_and_withdrawn_when_cancelled)
{
    Viewer* viewer = open_viewer((SessionOptions) { .files.game_name = install_game("pucks"), .link.rtt_ms = 100 });
    run_frames(viewer, 60);
    act(viewer, "key space");
    AWAIT(viewer, has_news(viewer, RTK_NEWS_PREDICTED));
    assert_int_equal(viewer->effects.count, 2);
    AWAIT(viewer, has_news(viewer, RTK_NEWS_CONFIRMED));
    assert_int_equal(viewer->effects.count, 2);
    AWAIT(viewer, viewer->effects.count == 0);

    /* The press is lost for longer than the server waits for it. */
    viewer->session.options.link.loss_percent = 100;
    act(viewer, "key space");
    run_frames(viewer, 18);
    viewer->session.options.link.loss_percent = 0;
    while (!has_news(viewer, RTK_NEWS_CANCELLED)) {
        assert_true(viewer->effects.count > 0);
        run_frames(viewer, 1);
    }
    assert_int_equal(viewer->effects.count, 0);
    assert_int_equal(own_puck(viewer)->score, 1);
    viewer_close(viewer);
}

TEST(keys_add_latency_and_loss_and_the_graph_measures_them)
{
    Viewer* viewer = open_viewer((SessionOptions) { .files.game_name = install_game("pucks"), .bots = 3 });
    const NetGraph* graph = &viewer->net_graph;
    const Bounds corner = { .upper = { 300, 300 } };
    act(viewer, "key F6 F6 F6 F6 F6 F6 F5 F8 F8 F8 F8 F8");
    run_frames(viewer, 600);
    assert_between(net_graph_mean(graph, NET_RTT), 190, 260);
    assert_between(net_graph_mean(graph, NET_LOSS_DOWN), 5, 40);
    assert_between(net_graph_mean(graph, NET_LOSS_UP), 5, 40);
    assert_between(net_graph_mean(graph, NET_BYTES_DOWN), 1, 20);
    assert_between(net_graph_mean(graph, NET_BYTES_UP), 1, 20);
    assert_int_equal(count_pixels(viewer, corner, MINT), 0);
    act(viewer, "key F2");
    assert_true(count_pixels(viewer, corner, MINT) > 100);

    act(viewer, "key --repeat 9 F5 F7");
    run_frames(viewer, 600);
    assert_between(net_graph_mean(graph, NET_RTT), 0, 40);
    assert_true(net_graph_mean(graph, NET_LOSS_DOWN) == 0);
    viewer_close(viewer);
}

TEST(a_ghost_trails_the_player_and_debug_drawing_marks_it_as_predicted)
{
    Viewer* viewer = open_viewer((SessionOptions) { .files.game_name = install_game("pucks"), .link.rtt_ms = 300 });
    const Stage* stage = &viewer->stage;
    act(viewer, "keydown d");
    run_frames(viewer, 90);
    rtk_body_pose ghost;
    assert_true(rtk_client_server_pose(stage->client, player_pose(stage, stage->own)->body, &ghost));
    Bounds behind = pixels_around(viewer, vec(ghost.position.x - 0.5f, ghost.position.y), 0.3f);
    assert_int_equal(count_pixels(viewer, behind, 0xE0E2E8FF), 0);
    act(viewer, "key F4");
    assert_true(count_pixels(viewer, behind, 0xE0E2E8FF) > 10);

    Bounds around = pixels_around(viewer, player_pose(stage, stage->own)->position, 0.8f);
    assert_int_equal(count_pixels(viewer, around, MINT), 0);
    act(viewer, "key F3 keyup d");
    assert_true(count_pixels(viewer, around, MINT) > 50);
    viewer_close(viewer);
}

TEST(a_spectator_follows_one_player_after_another)
{
    Viewer* viewer =
        open_viewer((SessionOptions) { .files.game_name = bundled_game("arena"), .bots = 2, .spectates = true });
    const Stage* stage = &viewer->stage;
    assert_int_equal(stage->own, RTK_NOBODY);
    assert_near(stage->view.upper.x, stage->level.upper.x, 0.1);
    rtk_player first = rtk_player_next(stage->match, RTK_NOBODY);
    const rtk_player order[] = { first, rtk_player_next(stage->match, first) };
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        act(viewer, "key Tab");
        assert_int_equal(stage->subject, order[i]);
        run_frames(viewer, 60);
        AWAIT(viewer,
            player_pose(stage, order[i]) && bounds_contain(stage->view, player_pose(stage, order[i])->position));
        viewer_draw(viewer);
    }
    act(viewer, "key Tab");
    assert_int_equal(stage->subject, RTK_NOBODY);
    viewer_close(viewer);
}

RUN_TESTS(CASE(each_bundled_game_has_a_look_that_knows_its_events_and_shows_its_player),
    CASE(any_other_game_has_its_teams_scores_and_events_shown),
    CASE(an_event_is_shown_when_predicted_not_again_when_confirmed_and_withdrawn_when_cancelled),
    CASE(keys_add_latency_and_loss_and_the_graph_measures_them),
    CASE(a_ghost_trails_the_player_and_debug_drawing_marks_it_as_predicted),
    CASE(a_spectator_follows_one_player_after_another))
