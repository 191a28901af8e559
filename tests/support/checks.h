/* Short ways to edit worlds and to check what they did. */
#pragma once

#include "tests/support/worlds.h"

#define assert_vec(value, expected_x, expected_y, tolerance)                                                           \
    do {                                                                                                               \
        rtk_vec2 vector = value;                                                                                       \
        assert_near(vector.x, expected_x, tolerance);                                                                  \
        assert_near(vector.y, expected_y, tolerance);                                                                  \
    } while (0)

#define assert_same(a, b)                                                                                              \
    do {                                                                                                               \
        __typeof__(a) found_handle = a;                                                                                \
        assert_true(RTK_SAME(found_handle, b));                                                                        \
    } while (0)

/* The call gives false or zero, names the cause, and leaves the state as it was. */
#define assert_refused(world, call, expected_code, words)                                                              \
    do {                                                                                                               \
        uint64_t before = rtk_world_save(world);                                                                       \
        assert_false(call);                                                                                            \
        assert_int_equal(rtk_world_error(world)->code, expected_code);                                                 \
        assert_contains(rtk_world_error(world)->message, words);                                                       \
        assert_int_equal(rtk_world_save(world), before);                                                               \
    } while (0)

/* Changes one field of a body, shape, joint or character:  CHANGE(body, world, crate, bullet, true); */
#define CHANGE(kind, world, handle, field, value)                                                                      \
    do {                                                                                                               \
        __typeof__(handle) edited_handle = handle;                                                                     \
        rtk_##kind##_desc edited = rtk_##kind##_describe(world, edited_handle);                                        \
        edited.field = value;                                                                                          \
        if (!rtk_##kind##_change(world, edited_handle, &edited))                                                       \
            fail_msg("%s", rtk_world_error(world)->message);                                                           \
    } while (0)

#define CHANGE_WORLD(world, field, value)                                                                              \
    do {                                                                                                               \
        rtk_world_desc edited = rtk_world_describe(world);                                                             \
        edited.field = value;                                                                                          \
        if (!rtk_world_change(world, &edited))                                                                         \
            fail_msg("%s", rtk_world_error(world)->message);                                                           \
    } while (0)

rtk_shape shape_of(rtk_world* world, rtk_body body);
rtk_shape_desc as_sensor(rtk_shape_desc shape);

/* A static body with no shapes. */
rtk_body add_post(rtk_world* world);

/* The last step's first event of a kind, or NULL. */
const rtk_event* find_event(rtk_world* world, rtk_event_kind kind);
uint32_t count_events(rtk_world* world, rtk_event_kind kind);

/* These step the world. The second fails the test after ten seconds. */
uint32_t count_events_over(rtk_world* world, rtk_event_kind kind, uint32_t ticks);
rtk_event await_event(rtk_world* world, rtk_event_kind kind);
