/* What Box2D's joints lack: springs on hinges and sliders, the distance motor, and the motor joint's velocity. */
#include "box2d/step/stepper.h"
#include "box2d/world/joint_axis.h"

/* Box2D's mouse joint takes this share of the spin on every sub-step, where it means once a step. */
#define MOUSE_SPIN_KEPT 0.98f

static JointEnd end_at(const JointWork* work, uint32_t slot)
{
    return (JointEnd) { work->positions.items[slot], work->bodies.items[slot].mass.center };
}

static float angle_now(const JointWork* work, const ActiveJoint* joint)
{
    return work->positions.items[joint->slot_b].angular - work->positions.items[joint->slot_a].angular
        - joint->tuning.reference_angle;
}

static void apply(JointWork* work, const ActiveJoint* joint, const JointAxis* axis, float impulse)
{
    Planar *a = &work->velocities.items[joint->slot_a], *b = &work->velocities.items[joint->slot_b];
    const Mass mass_a = work->bodies.items[joint->slot_a].mass, mass_b = work->bodies.items[joint->slot_b].mass;
    *a = (Planar) { vec_add_scaled(a->linear, axis->linear, -mass_a.inverse_mass * impulse),
        a->angular - mass_a.inverse_inertia * axis->arm_a * impulse };
    *b = (Planar) { vec_add_scaled(b->linear, axis->linear, mass_b.inverse_mass * impulse),
        b->angular + mass_b.inverse_inertia * axis->arm_b * impulse };
}

static void aim_motor(const JointWork* work, const Drive* drive, float seconds)
{
    const ActiveJoint* joint = &work->active.items[drive->joint];
    const JointOptions* options = drive->options;
    Planar wanted = { options->velocity, joint->record->motor_speed };
    if (options->hertz > 0) {
        /* It closes on its target as a damped spring's slow part would, and so never overshoots. */
        float rate = min_float(2 * RTK_PI * options->hertz / max_float(2 * options->damping_ratio, 1), 0.5f / seconds);
        JointEnd a = end_at(work, joint->slot_a), b = end_at(work, joint->slot_b);
        rtk_vec2 target = to_world(pose_at(a.place.linear, a.place.angular), vec_sub(options->point, a.local_center));
        rtk_vec2 origin = to_world(pose_at(b.place.linear, b.place.angular), vec_scale(b.local_center, -1));
        wanted = (Planar) { vec_add_scaled(wanted.linear, vec_sub(target, origin), rate),
            wanted.angular + rate * (options->target - angle_now(work, joint)) };
    }
    glue_motor_aim(joint->glue, wanted, seconds);
}

static float* impulse_of(const JointWork* work, const Drive* drive)
{
    Joint* record = work->active.items[drive->joint].record;
    return record->type == RTK_DISTANCE ? &record->motor_impulse : &drive->options->spring_impulse;
}

void begin_drives(JointWork* work, float seconds, bool is_first_substep)
{
    FOR_EACH (drive, work->drives) {
        const ActiveJoint* joint = &work->active.items[drive->joint];
        if (joint->record->type == RTK_MOUSE) {
            work->velocities.items[joint->slot_b].angular /= is_first_substep ? 1 : MOUSE_SPIN_KEPT;
        } else if (joint->record->type == RTK_MOTOR) {
            aim_motor(work, drive, seconds);
        } else {
            drive->axis = joint_axis(joint->record, drive->options, end_at(work, joint->slot_a),
                end_at(work, joint->slot_b), angle_now(work, joint));
            apply(work, joint, &drive->axis, *impulse_of(work, drive));
        }
    }
}

void solve_drives(JointWork* work, float seconds)
{
    FOR_EACH (drive, work->drives) {
        const ActiveJoint* joint = &work->active.items[drive->joint];
        const JointAxis* axis = &drive->axis;
        const Mass a = work->bodies.items[joint->slot_a].mass, b = work->bodies.items[joint->slot_b].mass;
        float give = vec_length_squared(axis->linear) * (a.inverse_mass + b.inverse_mass)
            + a.inverse_inertia * square(axis->arm_a) + b.inverse_inertia * square(axis->arm_b);
        if (joint->record->type == RTK_MOUSE || joint->record->type == RTK_MOTOR || !(give > 0))
            continue;
        float speed = axis_speed(axis, work->velocities.items[joint->slot_a], work->velocities.items[joint->slot_b]);
        float *total = impulse_of(work, drive), wanted = 0;
        if (joint->record->type == RTK_DISTANCE) {
            float most = joint->record->max_motor * seconds;
            wanted = clamp_float(*total + (joint->record->motor_speed - speed) / give, -most, most);
        } else {
            /* Implicit Euler, which is stable at any stiffness. */
            float resistance = seconds * (joint->tuning.damping + seconds * joint->tuning.stiffness);
            float pull = seconds * joint->tuning.stiffness * (axis->position - drive->options->target);
            wanted = *total - (resistance * speed + pull + *total) / (1 + resistance * give);
        }
        apply(work, joint, axis, wanted - *total);
        *total = wanted;
    }
}
