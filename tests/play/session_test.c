/* Hosting, servers, rebuilds and failures, in the viewer and in the program. */
#include "tests/play/rig.h"
#include "tests/support/daemons.h"
#include "tests/support/scratch.h"

#include <signal.h>

static Daemon serve(const char* folder, const char* game)
{
    char options[PATH_MAX + 64];
    (void)snprintf(options, sizeof options, "--game %s", game);
    return start_daemon(folder, options);
}

static bool plays_version(const Viewer* viewer, uint32_t version)
{
    return viewer->session.state == RTK_PLAYING && viewer->stage.game->version == version;
}

static void expect_title(const Viewer* viewer, const char* words)
{
    assert_contains(SDL_GetWindowTitle(viewer->canvas.window), words);
}

/* Real time may lose a press on a busy machine, so it tries until the server has one. */
static int32_t score_a_point(Viewer* viewer)
{
    for (int tries = 0; tries < 20 && own_puck(viewer)->score == 0; tries++) {
        act(viewer, "key space");
        uint32_t tick = rtk_client_get_stats(viewer->session.client).tick;
        AWAIT(viewer, rtk_client_get_stats(viewer->session.client).server_tick > tick + 30);
    }
    assert_true(own_puck(viewer)->score > 0);
    return own_puck(viewer)->score;
}

TEST(a_host_takes_up_a_rebuilt_module_and_plays_on_past_a_broken_one)
{
    const char* game = install_game("pucks");
    Viewer* viewer = open_viewer((SessionOptions) { .files.game_name = game, .bots = 2 });
    write_scratch("game.so", "half a build", 12);
    AWAIT(viewer, viewer->session.notice.code != RTK_OK);
    assert_contains(viewer->session.notice.message, game);
    assert_true(plays_version(viewer, 1));
    assert_true(count_pixels(viewer, whole_window(viewer), CORAL) > 100);

    for (uint32_t version = 2; version > 0; version--) {
        install_game(version == 2 ? "pucks_2" : "pucks");
        AWAIT(viewer, plays_version(viewer, version));
        assert_int_equal(count_pixels(viewer, whole_window(viewer), CORAL), 0);
    }
    viewer_close(viewer);
}

TEST(a_hosted_match_takes_parameters_and_a_ticket)
{
    Viewer* viewer = open_viewer((SessionOptions) { .files.game_name = install_game("blunders"),
        .backend = { .parameters_json = "{\"number\": 60}", .ticket_json = "{\"number\": 7}" } });
    AWAIT(viewer, viewer->session.state == RTK_CLOSED);
    assert_contains(viewer->session.error.message, "total 7 at tick 60");
    viewer_close(viewer);
}

TEST(the_end_of_a_match_is_shown_and_enter_starts_another)
{
    Viewer* viewer = open_viewer((SessionOptions) { .files.game_name = install_game("pucks") });
    assert_true(rtk_host_end(viewer->session.host, "time is up", NULL));
    AWAIT(viewer, viewer->session.state == RTK_CLOSED);
    expect_title(viewer, "The match is over");
    assert_contains(viewer->session.error.message, "time is up");
    viewer_draw(viewer);
    act(viewer, "key Return");
    AWAIT(viewer, viewer->session.state == RTK_PLAYING);
    viewer_close(viewer);
}

TEST(a_client_keeps_its_seat_when_a_server_reloads_and_needs_the_new_build)
{
    const char* game = install_game("pucks");
    Daemon daemon = serve("reloading", game);
    Viewer* viewer = open_viewer((SessionOptions) { .files.game_name = game, .address = daemon.address });
    int32_t score = score_a_point(viewer);
    install_game("pucks_2");
    AWAIT(viewer, viewer->session.next_module);
    assert_true(plays_version(viewer, 1));
    kill(daemon.program->pid, SIGHUP);
    AWAIT(viewer, plays_version(viewer, 2));
    assert_int_equal(own_puck(viewer)->score, score);

    /* A build that fits is taken up at once. */
    uint32_t starts = viewer->session.starts;
    install_game("pucks_2");
    AWAIT(viewer, viewer->session.starts > starts && viewer->session.state == RTK_PLAYING);
    assert_int_equal(own_puck(viewer)->score, score);
    viewer_close(viewer);
    free(stop_daemon(&daemon, SIGINT));
}

TEST(a_client_follows_its_match_to_another_server)
{
    const char* game = install_game("pucks");
    Daemon from = serve("from", game), to = serve("to", game);
    Viewer* viewer = open_viewer((SessionOptions) { .files.game_name = game, .address = from.address });
    int32_t score = score_a_point(viewer);
    assert_string_equal(rtk_client_moved_to(viewer->session.client), "");
    ask(&from, "POST /v1/matches/default/move {'to': '%s', 'token': '%s'}", to.url, to.token);
    AWAIT(viewer, viewer->session.starts == 2 && viewer->session.state == RTK_PLAYING);
    expect_title(viewer, to.address);
    assert_int_equal(own_puck(viewer)->score, score);
    viewer_close(viewer);
    free(stop_daemon(&from, SIGINT));
    free(stop_daemon(&to, SIGINT));
}

TEST(a_real_link_can_be_slowed_cut_and_mended)
{
    const char* game = install_game("pucks");
    Daemon daemon = serve("link", game);
    Viewer* viewer = open_viewer((SessionOptions) { .files.game_name = game, .address = daemon.address });
    expect_title(viewer, "Playing on 127.0.0.1:");
    act(viewer, "key --repeat 6 F6");
    AWAIT(viewer, net_graph_mean(&viewer->net_graph, NET_RTT) > 280);
    act(viewer, "key --repeat 8 F8 F5");
    AWAIT(viewer, viewer->session.state == RTK_RECONNECTING);
    expect_title(viewer, "Reconnecting to 127.0.0.1:");
    viewer_draw(viewer);
    act(viewer, "key --repeat 8 F7");
    AWAIT(viewer, viewer->session.state == RTK_PLAYING);
    viewer_close(viewer);
    free(stop_daemon(&daemon, SIGINT));
}

TEST(the_program_plays_on_a_server_or_says_why_not_until_escape)
{
    Daemon daemon = serve("program", "platformer");
    const struct {
        const char *game, *title, *complaint;
        int status;
    } cases[] = { { "platformer", "Playing.on", "", 0 },
        { "arena", "Not.connected", "runs the game \"platformer\"", 2 } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Program* program =
            program_start("retick-play %s --game %s --match mine --rtt 20", daemon.address, cases[i].game);
        xdotool("search --sync --onlyvisible --name %s windowfocus --sync", cases[i].title);
        xdotool("key Escape");
        assert_int_equal(program_wait(program)->status, cases[i].status);
        assert_contains(program->errors, cases[i].complaint);
        free(program);
    }
    free(stop_daemon(&daemon, SIGINT));
}

static void expect_refusal(const char* arguments, const char* words)
{
    Program* program = program_wait(program_start("retick-play %s", arguments));
    assert_int_equal(program->status, 2);
    assert_contains(program->errors, words);
    free(program);
}

TEST(bad_arguments_and_a_missing_display_are_named)
{
    expect_refusal("--game chess", "there is no bundled game \"chess\"");
    expect_refusal("--mode fat", "must be thin or exact");
    expect_refusal("--scene nowhere.json", "nowhere.json");
    expect_refusal("--token abc", "HOST:PORT is needed");
    expect_refusal("127.0.0.1:1 --bots 3", "--bots is for a match that is hosted here");
    expect_refusal("127.0.0.1:99999", "99999");
    expect_refusal("--loss 101", "--loss must be");

    char display[64];
    (void)snprintf(display, sizeof display, "%s", SDL_getenv("DISPLAY"));
    unsetenv("DISPLAY");
    unsetenv("SDL_VIDEODRIVER");
    setenv("WAYLAND_DISPLAY", scratch_path("no compositor"), true);
    expect_refusal("", "there is no display");
    setenv("DISPLAY", display, true);
}

RUN_TESTS(CASE(a_host_takes_up_a_rebuilt_module_and_plays_on_past_a_broken_one),
    CASE(a_hosted_match_takes_parameters_and_a_ticket), CASE(the_end_of_a_match_is_shown_and_enter_starts_another),
    CASE(a_client_keeps_its_seat_when_a_server_reloads_and_needs_the_new_build),
    CASE(a_client_follows_its_match_to_another_server), CASE(a_real_link_can_be_slowed_cut_and_mended),
    CASE(the_program_plays_on_a_server_or_says_why_not_until_escape),
    CASE(bad_arguments_and_a_missing_display_are_named))
