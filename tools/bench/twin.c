#include "tools/bench/twin.h"

#include "box2d/world/world.h"

bool twin_open(Twin* twin, rtk_world* original, rtk_error* error)
{
    rtk_world_desc settings = rtk_world_describe(original);
    *twin = (Twin) { .world = stock_create(&settings) };
    for (rtk_body body = { 0 }; body = rtk_body_next(original, body), !RTK_IS_NULL(body);) {
        rtk_body_desc desc = rtk_body_describe(original, body);
        const bool is_character =
            !vec_is_zero(((const Character*)table_read(&original->tables[CHARACTERS], body.id))->up);
        desc.type = is_character ? RTK_DYNAMIC : desc.type;
        desc.fixed_rotation |= is_character;
        ARRAY_RESIZE(twin->bodies, body.id + 1);
        twin->bodies.items[body.id] = stock_add_body(twin->world, &desc);
        for (rtk_shape shape = { 0 }; shape = rtk_shape_next(original, body, shape), !RTK_IS_NULL(shape);) {
            rtk_shape_desc outline = rtk_shape_describe(original, shape);
            if (outline.point_count > STOCK_MAX_POLYGON_POINTS)
                return FAIL(error, RTK_ERROR_LIMIT,
                    "body %u has a polygon of %u corners, and stock Box2D takes at most %d", body.id,
                    outline.point_count, STOCK_MAX_POLYGON_POINTS);
            if (outline.disabled || outline.mask != RTK_ALL_LAYERS || !vec_is_zero(outline.one_way)
                || outline.effector.kind != RTK_NO_EFFECTOR)
                return FAIL(error, RTK_ERROR_ARGUMENT,
                    "body %u: a shape that is disabled, masked, one-way or an effector is not compared with stock "
                    "Box2D",
                    body.id);
            stock_add_shape(twin->bodies.items[body.id], &outline);
        }
    }
    for (rtk_joint joint = { 0 }; joint = rtk_joint_next(original, joint), !RTK_IS_NULL(joint);) {
        rtk_joint_desc desc = rtk_joint_describe(original, joint);
        if (desc.type != RTK_WHEEL && (desc.type != RTK_REVOLUTE || desc.hertz > 0))
            return FAIL(error, RTK_ERROR_ARGUMENT,
                "joint %u: only plain hinges and wheels are compared with stock Box2D", joint.id);
        stock_add_joint(twin->world, twin->bodies.items[desc.a.id], twin->bodies.items[desc.b.id], &desc);
    }
    return true;
}

void twin_close(Twin* twin)
{
    stock_destroy(twin->world);
    ARRAY_FREE(twin->bodies);
}
