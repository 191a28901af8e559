#include "box2d/world/world.h"
#include "server/scene/convex.h"
#include "tests/support/maps.h"

static const char* last_error(const rtk_world* world)
{
    return rtk_world_error(world)->message;
}

TEST(markers_are_found_visited_and_destroyed)
{
    rtk_world* world = new_world();
    rtk_marker coin = rtk_marker_create(world, &(rtk_marker_desc) { .class_name = "coin" });
    rtk_marker door = rtk_marker_create(world, &(rtk_marker_desc) { "door", "exit", { 1, 2 }, 0.5f, { 3, 4 } });
    rtk_marker_desc desc = rtk_marker_describe(world, rtk_marker_find(world, "door"));
    assert_string_equal(desc.class_name, "exit");
    assert_true(desc.position.y == 2 && desc.angle == 0.5f && desc.size.x == 3);
    assert_true(RTK_SAME(rtk_marker_next(world, (rtk_marker) { 0 }), coin));
    assert_true(rtk_marker_destroy(world, coin));
    assert_true(RTK_SAME(rtk_marker_next(world, coin), door));
    assert_true(RTK_IS_NULL(rtk_marker_next(world, door)));
    assert_false(rtk_marker_destroy(world, coin));
    assert_contains(last_error(world), "marker 0 of generation 1 was destroyed");
    assert_true(RTK_IS_NULL(rtk_marker_create(world, &(rtk_marker_desc) { .position.x = NAN })));
    assert_contains(last_error(world), "position.x");
    rtk_world_destroy(world);
}

TEST(properties_are_read_as_text_numbers_and_flags)
{
    rtk_world* world = new_world();
    rtk_owner crate = rtk_of_body(add_crate(world, 0, 0)), map = rtk_of_map();
    assert_true(rtk_property_set(world, crate, "worth", "1") && rtk_property_set(world, crate, "worth", "2.5"));
    assert_true(rtk_property_set(world, crate, "breaks", "true") && rtk_property_set(world, map, "worth", "much"));
    assert_near(rtk_property_number(world, crate, "worth", 0), 2.5, 0);
    assert_true(rtk_property_flag(world, crate, "breaks", false));
    assert_string_equal(rtk_property_text(world, map, "breaks", "unset"), "unset");
    assert_int_equal(rtk_world_error(world)->code, RTK_OK);
    assert_string_equal(rtk_property_next(world, crate, NULL), "breaks");
    assert_string_equal(rtk_property_next(world, crate, "breaks"), "worth");
    assert_null(rtk_property_next(world, crate, "worth"));

    assert_near(rtk_property_number(world, map, "worth", 7), 7, 0);
    assert_contains(last_error(world), "\"worth\" is \"much\", not a number");
    char essay[RTK_MAX_VALUE_BYTES + 2] = { 0 };
    memset(essay, 'x', sizeof essay - 1);
    assert_false(rtk_property_set(world, map, "worth", essay));
    assert_contains(last_error(world), "longer than 255 bytes");
    assert_string_equal(rtk_property_text(world, map, "worth", ""), "much");
    assert_true(rtk_property_set(world, map, "worth", NULL));
    assert_null(rtk_property_next(world, map, NULL));
    rtk_world_destroy(world);
}

TEST(properties_go_with_their_owner_and_come_back_with_a_rollback)
{
    rtk_world *world = new_world(), *copy = new_world();
    rtk_body crate = add_crate(world, 0, 0);
    rtk_marker door = rtk_marker_create(world, &(rtk_marker_desc) { .name = "door" });
    rtk_property_set(world, rtk_of_body(crate), "holds", "key");
    rtk_property_set(world, rtk_of_marker(door), "leads", "cellar");
    Snapshot snapshot = take_snapshot(world);
    rtk_body_destroy(world, crate);
    assert_string_equal(rtk_property_text(world, rtk_of_marker(door), "leads", ""), "cellar");
    rtk_marker_destroy(world, door);
    assert_int_equal(table_next_live(&world->tables[PROPERTIES], 0), NO_ID);
    assert_false(rtk_property_set(world, rtk_of_body(crate), "holds", "air"));

    assert_true(rtk_world_restore(world, 0) && rtk_world_load(copy, snapshot.bytes, snapshot.size));
    assert_string_equal(rtk_property_text(world, rtk_of_body(crate), "holds", ""), "key");
    assert_string_equal(rtk_property_text(copy, rtk_of_marker(rtk_marker_find(copy, "door")), "leads", ""), "cellar");
    free(snapshot.bytes);

    ((Property*)table_edit(&world->tables[PROPERTIES], 0))->owner.id = 9;
    snapshot = take_snapshot(world);
    assert_false(rtk_world_load(copy, snapshot.bytes, snapshot.size));
    assert_contains(last_error(copy), "property 0 has no owner");
    free(snapshot.bytes);
    rtk_world_destroy(world);
    rtk_world_destroy(copy);
}

static rtk_body add_bare_body(rtk_world* world, rtk_body_type type)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = type;
    return rtk_body_create(world, &desc);
}

TEST(a_grid_is_covered_exactly_by_few_boxes)
{
    const uint8_t cells[] = { 1, 0, 0, 0, 2, 1, 0, 0, 0, 3, 1, 4, 5, 6, 7 };
    rtk_world* world = new_world();
    rtk_body body = add_bare_body(world, RTK_STATIC);
    assert_true(rtk_tiles_create(world, body, &(rtk_tile_grid) { cells, 5, 3, { 10, 6 }, .cell_size = { 1, 2 } }));
    assert_int_equal(count_shapes(world, body), 3);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 5; column++)
            assert_int_equal(
                is_solid_at(world, 10.5f + (float)column, 5 - 2 * (float)row), cells[5 * row + column] != 0);
    rtk_world_destroy(world);
}

TEST(materials_and_rows_of_ledges_stay_apart)
{
    rtk_shape_desc materials[] = { with_material(rtk_box(1, 1), 0.1f, 0), rtk_box(1, 1) };
    materials[1].one_way = vec(0, 1);
    rtk_tile_grid grid = { (const uint8_t[]) { 1, 2, 2, 1, 2, 2 }, 3, 2, { 0, 0 }, { 1, 1 }, materials, 2 };
    rtk_world* world = new_world();
    rtk_body body = add_bare_body(world, RTK_STATIC);
    assert_true(rtk_tiles_create(world, body, &grid));
    assert_int_equal(count_shapes(world, body), 3);
    assert_near(first_shape(world, body).friction, 0.1f, 0);
    rtk_world_destroy(world);
}

TEST(a_bad_grid_changes_nothing)
{
    uint8_t cells[2 * RTK_MAX_MOVING_SHAPES + 1] = { 1, 0, 2 };
    rtk_shape_desc materials[] = { rtk_box(1, 1), with_material(rtk_box(1, 1), NAN, 0) };
    rtk_tile_grid grid = { cells, sizeof cells, 1, { 0, 0 }, { 1, 1 }, materials, 1 };
    rtk_world* world = new_world();
    rtk_body body = add_bare_body(world, RTK_DYNAMIC);
    uint64_t before = rtk_world_save(world);
    assert_false(rtk_tiles_create(world, body, &grid));
    assert_contains(last_error(world), "cell (2, 0) is 2, but there are 1 materials");
    grid.material_count = 2;
    assert_false(rtk_tiles_create(world, body, &grid));
    assert_contains(last_error(world), "cell (2, 0): friction");
    for (size_t at = 0; at < sizeof cells; at++)
        cells[at] = at % 2 == 0;
    assert_false(rtk_tiles_create(world, body, &grid));
    assert_contains(last_error(world), "256");
    assert_true(rtk_world_save(world) == before);
    rtk_world_destroy(world);
}

TEST(a_box_slides_over_the_seams_of_a_floor)
{
    uint8_t cells[40];
    for (size_t at = 0; at < sizeof cells; at++)
        cells[at] = (uint8_t)(1 + at % 2);
    rtk_shape_desc ice = with_material(rtk_box(0.9f, 0.9f), 0, 0);
    rtk_world* world = new_world();
    rtk_tile_grid grid = { cells, sizeof cells, 1, { 0, 0 }, { 1, 1 }, (rtk_shape_desc[]) { ice, ice }, 2 };
    assert_true(rtk_tiles_create(world, add_bare_body(world, RTK_STATIC), &grid));
    rtk_body box = add_body(world, RTK_DYNAMIC, 0.5f, 0.45f, ice);
    step(world, 30);
    rtk_body_set_velocity(world, box, vec(6, 0));
    step(world, 300);
    assert_near(rtk_body_position(world, box).x, 30.5, 0.1);
    rtk_world_destroy(world);
}

static double area_of(const rtk_vec2* points, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += (double)vec_cross(points[i], points[(i + 1) % count]) / 2;
    return fabs(sum);
}

/* Every piece must be a shape that the world takes. Returns how many there are. */
static uint32_t check_pieces(const rtk_vec2* outline, uint32_t count)
{
    Pieces pieces = { 0 };
    rtk_world* world = new_world();
    double area = 0;
    assert_true(convex_pieces(outline, count, &pieces, NULL));
    FOR_EACH (piece, pieces) {
        add_body(world, RTK_STATIC, 0, 0, rtk_polygon(piece->corners, piece->count));
        area += area_of(piece->corners, piece->count);
    }
    assert_near(area, area_of(outline, count), 0.001 * area);
    rtk_world_destroy(world);
    memory_free(pieces.items);
    return pieces.count;
}

TEST(concave_outlines_become_convex_pieces_of_the_same_area)
{
    assert_int_equal(
        check_pieces((rtk_vec2[]) { { 0, 0 }, { 1, 0 }, { 2, 0 }, { 3, 1 }, { 2, 2 }, { 0, 2 }, { 0, 0 } }, 7), 1);
    assert_int_equal(check_pieces((rtk_vec2[]) { { 0, 0 }, { 0, 3 }, { 1, 3 }, { 1, 1 }, { 3, 1 }, { 3, 0 } }, 6), 2);
    const rtk_vec2 with_hole[] = { { 0, 0 }, { 3, 0 }, { 3, 3 }, { 0, 3 }, { 0, 0 }, { 1, 1 }, { 1, 2 }, { 2, 2 },
        { 2, 1 }, { 1, 1 } };
    check_pieces(with_hole, COUNT_OF(with_hole));
    for (uint32_t seed = 0; seed < seed_count(300); seed++) {
        rtk_random random = { seed };
        rtk_vec2 outline[100];
        uint32_t count = 4 + rtk_random_below(&random, 48) * 2;
        /* Stars, and skylines, whose corners line up. */
        for (uint32_t i = 0; i < count && seed % 2; i++)
            outline[i] = rtk_rotate(vec(rtk_random_between(&random, 1, 9), 0), 2 * RTK_PI * (float)i / (float)count);
        for (uint32_t i = 0; i < count && seed % 2 == 0; i++) {
            uint32_t column = i / 2;
            float height = i % 2 ? (float)(1 + rtk_random_below(&random, 4)) : i ? outline[i - 1].y : 0;
            outline[i] = vec((float)column, i == count - 1 ? 0 : height);
        }
        check_pieces(outline, count);
    }
}

RUN_TESTS(CASE(markers_are_found_visited_and_destroyed), CASE(properties_are_read_as_text_numbers_and_flags),
    CASE(properties_go_with_their_owner_and_come_back_with_a_rollback), CASE(a_grid_is_covered_exactly_by_few_boxes),
    CASE(materials_and_rows_of_ledges_stay_apart), CASE(a_bad_grid_changes_nothing),
    CASE(a_box_slides_over_the_seams_of_a_floor), CASE(concave_outlines_become_convex_pieces_of_the_same_area))
