#include "box2d/world/geometry.h"
#include "box2d/world/world.h"

static float density_of(const ShapeCache* shape)
{
    return shape->built.disabled ? 0 : shape->built.density;
}

static Mass mass_of_shapes(const rtk_world* world, const BodyCache* body)
{
    AreaMoments moments[RTK_MAX_MOVING_SHAPES];
    float mass = 0, inertia = 0;
    rtk_vec2 center = { 0, 0 };
    for (uint32_t i = 0; i < body->shapes.count; i++) {
        const ShapeCache* shape = shape_cache(world, body->shapes.items[i]);
        moments[i] = outline_moments(outline_of(shape));
        float share = moments[i].area * density_of(shape);
        mass += share;
        center = share > 0 ? vec_lerp(center, moments[i].centroid, share / mass) : center;
    }
    if (mass == 0)
        return (Mass) { .inverse_mass = 1 };
    for (uint32_t i = 0; i < body->shapes.count; i++) {
        float density = density_of(shape_cache(world, body->shapes.items[i]));
        inertia +=
            density * (moments[i].inertia + moments[i].area * vec_length_squared(vec_sub(moments[i].centroid, center)));
    }
    return (Mass) { center, 1 / max_float(mass, MIN_MASS),
        body->built.fixed_rotation ? 0 : 1 / max_float(inertia, MIN_INERTIA) };
}

static void put_mass(rtk_world* world, BodyCache* body, Mass mass, bool is_own)
{
    /* The velocity is the centre's. A body that has only now got its first shape keeps the one it was given. */
    if (body->built.mass.inverse_inertia > 0)
        edit_motion(world, body)->velocity = vec_clamp(velocity_at(body, mass.center), MAX_SPEED);
    Body record = body->built;
    record.mass = mass;
    record.has_own_mass = is_own;
    body_put(world, body->id, &record);
}

void body_update_mass(rtk_world* world, BodyCache* body)
{
    if (body->built.type == RTK_DYNAMIC && !body->built.has_own_mass)
        put_mass(world, body, mass_of_shapes(world, body), false);
}

rtk_mass rtk_body_mass_data(rtk_world* world, rtk_body body)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    const BodyCache* cache = body_from_handle(world, body);
    if (!cache || cache->built.type != RTK_DYNAMIC)
        return (rtk_mass) { 0 };
    Mass mass = cache->built.mass;
    rtk_mass data = { 1 / mass.inverse_mass, mass.inverse_inertia > 0 ? 1 / mass.inverse_inertia : 0, mass.center };
    return FINISHED(data);
}

float rtk_body_mass(rtk_world* world, rtk_body body)
{
    PUBLIC_CALL(world);
    return rtk_body_mass_data(world, body).mass;
}

static bool accepts_mass(rtk_world* world, const rtk_mass* mass)
{
    if (!(mass->mass >= MIN_MASS && mass->mass <= MAX_FORCE))
        return FAIL(
            world_failure(world), RTK_ERROR_ARGUMENT, "mass is %g, but must be from 1e-9 to 1e12", (double)mass->mass);
    if (mass->inertia != 0 && !(mass->inertia >= MIN_INERTIA && mass->inertia <= MAX_IMPULSE))
        return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "inertia is %g, but must be 0 or from 1e-15 to 1e18",
            (double)mass->inertia);
    return world_accepts_vector(world, "center", mass->center, MAX_SHAPE_EXTENT);
}

bool rtk_body_set_mass_data(rtk_world* world, rtk_body body, const rtk_mass* mass)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    BodyCache* cache = body_to_change(world, body);
    if (!cache || (mass && !accepts_mass(world, mass)))
        return false;
    if (cache->built.type != RTK_DYNAMIC)
        return FAIL(world_failure(world), RTK_ERROR_STATE, "only a dynamic body has a mass");
    body_wake(world, cache);
    if (mass)
        put_mass(world, cache,
            (Mass) { mass->center, 1 / mass->mass,
                mass->inertia > 0 && !cache->built.fixed_rotation ? 1 / mass->inertia : 0 },
            true);
    else
        put_mass(world, cache, mass_of_shapes(world, cache), false);
    return true;
}
