/* All of Box2D as one translation unit, to be included inside a namespace after box2d_prelude.h. The namespace keeps
 * it apart from a game's own Box2D, and from the stock copy that the benchmarks run beside it. */
#pragma GCC diagnostic push
#ifndef __clang__
/* This one is raised after inlining, so being a system header does not silence it. */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
// NOLINTBEGIN(bugprone-suspicious-include)
#include <collision/b2_broad_phase.cpp>
#include <collision/b2_chain_shape.cpp>
#include <collision/b2_circle_shape.cpp>
#include <collision/b2_collide_circle.cpp>
#include <collision/b2_collide_edge.cpp>
#include <collision/b2_collide_polygon.cpp>
#include <collision/b2_collision.cpp>
#include <collision/b2_dynamic_tree.cpp>
#include <collision/b2_edge_shape.cpp>
#include <collision/b2_polygon_shape.cpp>
#include <common/b2_block_allocator.cpp>
#include <common/b2_draw.cpp>
#include <common/b2_math.cpp>
#include <common/b2_settings.cpp>
#include <common/b2_stack_allocator.cpp>
#include <dynamics/b2_body.cpp>
#include <dynamics/b2_chain_circle_contact.cpp>
#include <dynamics/b2_chain_polygon_contact.cpp>
#include <dynamics/b2_circle_contact.cpp>
#include <dynamics/b2_contact.cpp>
#include <dynamics/b2_contact_manager.cpp>
#include <dynamics/b2_contact_solver.cpp>
#include <dynamics/b2_distance_joint.cpp>
#include <dynamics/b2_edge_circle_contact.cpp>
#include <dynamics/b2_edge_polygon_contact.cpp>
#include <dynamics/b2_fixture.cpp>
#include <dynamics/b2_friction_joint.cpp>
#include <dynamics/b2_gear_joint.cpp>
#include <dynamics/b2_island.cpp>
#include <dynamics/b2_joint.cpp>
#include <dynamics/b2_motor_joint.cpp>
#include <dynamics/b2_mouse_joint.cpp>
#include <dynamics/b2_polygon_circle_contact.cpp>
#include <dynamics/b2_polygon_contact.cpp>
#include <dynamics/b2_prismatic_joint.cpp>
#include <dynamics/b2_pulley_joint.cpp>
#include <dynamics/b2_revolute_joint.cpp>
#include <dynamics/b2_weld_joint.cpp>
#include <dynamics/b2_wheel_joint.cpp>
#include <dynamics/b2_world.cpp>
#include <dynamics/b2_world_callbacks.cpp>

/* These two files mark only their counters with B2_API, and worlds on two threads would race on those. */
#include <box2d/b2_distance.h>
#include <box2d/b2_time_of_impact.h>
#pragma push_macro("B2_API")
#undef B2_API
#define B2_API static thread_local
#include <collision/b2_distance.cpp>
#include <collision/b2_time_of_impact.cpp>
#pragma pop_macro("B2_API")
// NOLINTEND(bugprone-suspicious-include)
#pragma GCC diagnostic pop
