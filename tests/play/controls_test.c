/* From real keys, a real mouse and SDL's virtual gamepad to the input that the host's game is given. */
#include "tests/play/rig.h"

enum { ARRIVAL_FRAMES = 12 };

static Viewer* open_pucks(void)
{
    return open_viewer((SessionOptions) { .files.game_name = install_game("pucks") });
}

static void expect_hints(const Controls* controls, bool for_pad, const char* expected)
{
    Hints hints = { 0 };
    char text[1024] = "";
    hint_at_controls(&hints, controls, for_pad);
    FOR_EACH (hint, hints)
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), "%s: %s; ", hint->action, hint->keys);
    assert_string_equal(text, expected);
    ARRAY_FREE(hints);
}

TEST(fields_are_bound_by_name_and_type_and_the_rest_get_spare_keys_in_order)
{
    Viewer* viewer = open_pucks();
    expect_hints(&viewer->controls, false,
        "move.x: A  D; move.y: S  W; aim: Mouse; target: Mouse; jump: Space; honk: J; gear: K  L; motto: none; ");
    expect_hints(&viewer->controls, true,
        "move.x: Left stick; move.y: Left stick; aim: Right stick; target: Right stick; jump: A; honk: X; gear: Y  B; "
        "motto: none; ");

    const rtk_field switches = { "switches", RTK_BOOL, .size = RTK_MAX_INPUT_BYTES };
    controls_bind(&viewer->controls, &(rtk_layout) { &switches, 1, RTK_MAX_INPUT_BYTES });
    assert_int_equal(viewer->controls.bindings.count, RTK_MAX_INPUT_BYTES);
    assert_int_equal(viewer->controls.bindings.items[22].more[0].code, SDL_SCANCODE_0);
    assert_int_equal(viewer->controls.bindings.items[23].drive, DRIVE_NOTHING);
    viewer_draw(viewer);
    viewer_close(viewer);
}

TEST(held_keys_give_the_ends_of_a_fields_range)
{
    Viewer* viewer = open_pucks();
    act(viewer, "keydown a keydown Up keydown j keydown l");
    run_frames(viewer, ARRIVAL_FRAMES);
    const PucksPlayer* puck = own_puck(viewer);
    assert_true(puck->move.x == -1 && puck->move.y == 1 && puck->honk && puck->gear == 5);
    assert_int_equal(puck->score, 0);

    act(viewer, "keyup a keyup Up keyup j keyup l keydown k");
    run_frames(viewer, ARRIVAL_FRAMES);
    puck = own_puck(viewer);
    assert_true(vec_is_zero(puck->move) && !puck->honk && puck->gear == -2);
    act(viewer, "keyup k");
    viewer_close(viewer);
}

TEST(a_press_counts_once_whether_it_is_held_or_is_over_within_a_frame)
{
    Viewer* viewer = open_pucks();
    act(viewer, "keydown space");
    run_frames(viewer, 30);
    act(viewer, "keyup space");
    assert_int_equal(own_puck(viewer)->score, 1);
    act(viewer, "key space");
    run_frames(viewer, ARRIVAL_FRAMES);
    assert_int_equal(own_puck(viewer)->score, 2);
    viewer_close(viewer);
}

static void expect_mouse_to_point(Viewer* viewer, int x, int y)
{
    act(viewer, "getwindowfocus mousemove --window %%1 %d %d", x, y);
    run_frames(viewer, 120);
    const PucksPlayer* puck = own_puck(viewer);
    rtk_vec2 target = lens_to_pixels(viewer->camera.lens, puck->target);
    assert_near(target.x, x, 1);
    assert_near(target.y, y, 1);
    rtk_vec2 way = vec_unit(vec_sub(puck->target, player_pose(&viewer->stage, viewer->stage.own)->position));
    assert_near(vec_dot(way, puck->aim), 1, 1e-4);
}

TEST(the_mouse_aims_and_points_at_any_size_of_window)
{
    Viewer* viewer = open_pucks();
    expect_mouse_to_point(viewer, 900, 100);
    assert_true(own_puck(viewer)->aim.x > 0 && own_puck(viewer)->aim.y > 0);

    act(viewer, "getwindowfocus windowmove 0 0 windowsize --sync 1920 1080");
    assert_true(viewer->canvas.pixels.x == 1920 && viewer->canvas.screen.scale == 1.5f);
    expect_mouse_to_point(viewer, 1700, 900);

    act(viewer, "getwindowfocus windowsize --sync 700 900");
    expect_mouse_to_point(viewer, 100, 800);
    assert_true(viewer->stage.view.lower.x < -12 && viewer->stage.view.upper.x > 12);
    viewer_close(viewer);
}

TEST(a_held_mouse_button_keeps_firing_in_arena_where_it_aims)
{
    Viewer* viewer = open_viewer((SessionOptions) { .files.game_name = bundled_game("arena") });
    act(viewer, "getwindowfocus mousemove --window %%1 640 10 mousedown 1");
    for (int shot = 0; shot < 3; shot++) {
        viewer->effects.count = 0;
        AWAIT(viewer, viewer->effects.count > 0);
        assert_int_equal(viewer->effects.items[0].kind, EFFECT_TRACER);
    }
    act(viewer, "mouseup 1");
    run_frames(viewer, 120);
    Fields player = { &viewer->stage.game->player_data,
        rtk_player_data(rtk_host_match(viewer->session.host), viewer->stage.own) };
    rtk_vec2 way = vec_sub(viewer_pointer(viewer), player_pose(&viewer->stage, viewer->stage.own)->position);
    assert_true(way.y > 5);
    assert_near(number_in(player, "aim"), atan2f(way.y, way.x), 0.01);
    viewer_close(viewer);
}

TEST(a_gamepad_can_be_plugged_in_during_play_and_pulled_out)
{
    Viewer* viewer = open_pucks();
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, 15, 0);
    AWAIT(viewer, viewer->devices.pad);
    SDL_Joystick* stick = SDL_GameControllerGetJoystick(viewer->devices.pad);
    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_LEFTX, INT16_MAX * 3 / 5);
    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_LEFTY, INT16_MAX / 10);
    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_RIGHTY, INT16_MIN);
    SDL_JoystickSetVirtualButton(stick, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    run_frames(viewer, ARRIVAL_FRAMES);
    const PucksPlayer* puck = own_puck(viewer);
    assert_near(puck->move.x, 0.5, 0.01);
    assert_true(puck->move.y == 0 && puck->score == 1);
    assert_near(puck->aim.y, 1, 1e-4);

    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_RIGHTY, 0);
    run_frames(viewer, ARRIVAL_FRAMES);
    assert_near(own_puck(viewer)->aim.y, 1, 1e-4);

    SDL_JoystickDetachVirtual(device);
    AWAIT(viewer, !viewer->devices.pad);
    run_frames(viewer, ARRIVAL_FRAMES);
    assert_true(own_puck(viewer)->move.x == 0);
    viewer_close(viewer);
}

RUN_TESTS(CASE(fields_are_bound_by_name_and_type_and_the_rest_get_spare_keys_in_order),
    CASE(held_keys_give_the_ends_of_a_fields_range),
    CASE(a_press_counts_once_whether_it_is_held_or_is_over_within_a_frame),
    CASE(the_mouse_aims_and_points_at_any_size_of_window),
    CASE(a_held_mouse_button_keeps_firing_in_arena_where_it_aims),
    CASE(a_gamepad_can_be_plugged_in_during_play_and_pulled_out))
