/* Joints. <retick/world.h> says how calls fail. */
#ifndef RETICK_JOINT_H
#define RETICK_JOINT_H

#include <retick/handles.h>

/* Each has a coordinate, to which its limits, motor and spring apply. */
typedef enum rtk_joint_type {
    RTK_REVOLUTE = 1, /* a hinge. b's angle against a, counted from when it was made */
    RTK_PRISMATIC, /* a slider. How far b's anchor has gone along the axis */
    RTK_DISTANCE, /* a rod of length `target`; with `hertz` a spring; with a limit or motor and no spring, slack */
    RTK_WELD, /* rigid; with `hertz`, its angle is a spring */
    RTK_WHEEL, /* a slider with a spring, on which b spins. The motor is for the spin. */
    RTK_MOTOR, /* drives b at `velocity` and `motor_speed` against a; with `hertz`, to `point` and `target` in a's frame
                */
    RTK_MOUSE, /* a spring from b's anchor to the world point `point`. a takes no part. */
    RTK_FRICTION, /* resists b's motion against a, up to `max_force` and `max_motor` */
    RTK_PULLEY, /* keeps a's length of rope plus `ratio` times b's the same */
    RTK_GEAR /* keeps joint_a's coordinate plus `ratio` times joint_b's the same */
} rtk_joint_type;

/* A joint of any type. Start from one of the constructors below. */
typedef struct rtk_joint_desc {
    /* These cannot change. Points and the axis are in the world, with the bodies where they are now. */
    rtk_joint_type type;
    rtk_body a, b;
    rtk_vec2 anchor;
    rtk_vec2 anchor_b; /* of a distance or pulley joint, whose `anchor` is a's alone */
    rtk_vec2 axis; /* of a prismatic or wheel joint; it turns with a */
    rtk_vec2 ground_a, ground_b; /* where a pulley's ropes hang from */
    rtk_joint joint_a, joint_b; /* a gear's hinges or sliders. It joins their b bodies, and goes when either does. */
    float ratio;

    /* These can. */
    bool collide; /* whether the two bodies still collide with each other */
    bool limit;
    float lower, upper;
    float motor_speed;
    float max_motor; /* the motor's greatest torque, or force for a slider or distance joint; 0 for no motor */
    float hertz, damping_ratio; /* a spring, or position motor, that pulls the coordinate to `target`; 0 Hz for none */
    float target; /* a wheel's spring always pulls to 0 */
    rtk_vec2 point, velocity;
    float max_force; /* of a motor, mouse or friction joint */
    float break_force, break_torque; /* it breaks, with an event, after a step that ends above either; 0 for never */
} rtk_joint_desc;

/* Descriptions of each type, to edit or to give to rtk_joint_create, which checks them. Points and axes are in the
 * world. Only the bodies of a motor, mouse, friction or pulley joint still collide. */
RTK_API rtk_joint_desc rtk_revolute(rtk_body a, rtk_body b, rtk_vec2 anchor);
RTK_API rtk_joint_desc rtk_prismatic(rtk_body a, rtk_body b, rtk_vec2 anchor, rtk_vec2 axis);
RTK_API rtk_joint_desc rtk_distance(
    rtk_body a, rtk_body b, rtk_vec2 anchor_a, rtk_vec2 anchor_b); /* as long as it is now */
RTK_API rtk_joint_desc rtk_weld(rtk_body a, rtk_body b, rtk_vec2 anchor);
RTK_API rtk_joint_desc rtk_wheel(rtk_body a, rtk_body b, rtk_vec2 anchor, rtk_vec2 axis); /* 4 Hz, damped 0.7 */
RTK_API rtk_joint_desc rtk_motor(rtk_body a, rtk_body b, float max_force, float max_torque);
RTK_API rtk_joint_desc rtk_mouse(
    rtk_body a, rtk_body b, rtk_vec2 point); /* 5 Hz, damped 0.7; a max_force of 0 suits b's mass */
RTK_API rtk_joint_desc rtk_friction(rtk_body a, rtk_body b, rtk_vec2 anchor, float max_force, float max_torque);
RTK_API rtk_joint_desc rtk_pulley(
    rtk_body a, rtk_body b, rtk_vec2 anchor_a, rtk_vec2 anchor_b, rtk_vec2 ground_a, rtk_vec2 ground_b, float ratio);
RTK_API rtk_joint_desc rtk_gear(rtk_joint joint_a, rtk_joint joint_b, float ratio);

/* Joins two different bodies as they lie now. It goes when either does. */
RTK_API rtk_joint rtk_joint_create(rtk_world* world, const rtk_joint_desc* desc);

/* Wakes both bodies, and takes with it any gear that uses it. */
RTK_API bool rtk_joint_destroy(rtk_world* world, rtk_joint joint);

/* These work as they do for bodies. */
RTK_API bool rtk_joint_exists(const rtk_world* world, rtk_joint joint);
RTK_API rtk_joint rtk_joint_next(const rtk_world* world, rtk_joint previous);
RTK_API rtk_joint_desc rtk_joint_describe(rtk_world* world, rtk_joint joint);

/* Takes the part that can change, and wakes the bodies if it differs. */
RTK_API bool rtk_joint_change(rtk_world* world, rtk_joint joint, const rtk_joint_desc* desc);

/* How a joint stands, and what it bears. */
typedef struct rtk_joint_reading {
    float position, speed; /* of its coordinate; an angle counts whole turns. A pulley's is a's length of rope. */
    rtk_vec2 force; /* on b, at the end of the last step */
    float torque;
    float motor; /* the motor's share of the force or torque */
} rtk_joint_reading;

/* The force, torque and motor are those of the last step. */
RTK_API rtk_joint_reading rtk_joint_read(rtk_world* world, rtk_joint joint);

#endif
