/* Keeping each shape's box in Box2D's trees. A proxy always holds its shape plus CONTACT_MARGIN; the rest of its size
 * only decides how often it is moved. */
#pragma once

#include "box2d/world/world.h"

/* Two shapes have a manifold only when they are closer than twice this. */
#define CONTACT_MARGIN (2 * SKIN)

/* And keep it only within this, which adds the drift that a kept manifold allows. */
#define CONTACT_REACH (3 * CONTACT_MARGIN)

/* A one-way shape holds what meets it within 45 degrees of its solid side. */
#define ONE_WAY_COSINE 0.7f

/* Its pairs have to be found again. */
static inline void note_shape_moved(rtk_world* world, uint32_t id)
{
    id_set_add(&world->moved_shapes, id);
    id_set_add(&world->moved_for_sensors, id);
}

void proxy_add(rtk_world* world, uint32_t shape_id);
void proxy_remove(rtk_world* world, ShapeCache* shape);

/* Brings the trees up to date with every pose. Call it before searching them. */
void proxies_refit(rtk_world* world);

/* For a body that has just been refitted: any motion at all will now count as leaving its proxies. */
void proxies_pin(BodyCache* body);

/* Visits, in no order, exactly the shapes whose own bounds overlap these. */
void visit_shapes_within(const rtk_world* world, Tree tree, Bounds bounds, ShapeVisitor* visit, void* context);
