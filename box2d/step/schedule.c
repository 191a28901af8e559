/* The order in which constraints are solved. It is fixed by their ids and their own bodies, so an island's result
 * depends neither on the lane count nor on other islands. */
#include "box2d/step/stepper.h"

enum { COLOUR_COUNT = 32, JOINTS_PER_BLOCK = 512 };

static void reset_to_zeros(IdList* list, uint32_t count)
{
    ARRAY_RESIZE(*list, MAX(count, 1U));
    memset(list->items, 0, list->count * sizeof *list->items);
}

/* The first round after all the earlier constraints on these bodies. Solving by such rounds gives exactly what
 * solving one at a time would. Body 0 is any that constraints do not move. */
static uint32_t next_level(Schedule* schedule, uint32_t a, uint32_t b, uint32_t least)
{
    uint32_t* levels = schedule->levels.items;
    uint32_t level = MAX(MAX(levels[a], levels[b]), least);
    levels[a] = levels[b] = level + 1;
    levels[0] = 0;
    return level;
}

/* Turns the size of each round into its first place, with each starting at a multiple of `width`. */
static uint32_t lay_out_rounds(IdList* starts, uint32_t width)
{
    uint32_t total = 0;
    FOR_EACH (start, *starts) {
        uint32_t size = (*start + width - 1) & ~(width - 1);
        *start = total;
        total += size;
    }
    return total;
}

static void count_in_round(Schedule* schedule, uint32_t constraint, uint32_t round)
{
    while (round >= schedule->starts.count)
        ARRAY_PUSH(schedule->starts) = 0;
    schedule->rounds.items[constraint] = round;
    schedule->starts.items[round]++;
}

static uint32_t movable_index(const BodyCache* body, uint32_t index)
{
    return body->built.type == RTK_DYNAMIC ? index : 0;
}

static uint32_t fill_lanes(Stepper* stepper)
{
    Schedule* schedule = &stepper->schedule;
    Solver* solver = &stepper->solver;
    const uint32_t width = stepper->kernels->lanes, total = lay_out_rounds(&schedule->starts, width);
    solver->batches = scratch_reserve(&stepper->batch_memory, (size_t)(total / width) * stepper->kernels->batch_bytes);
    const Link** lanes = solver->lanes = scratch_reserve(&stepper->lane_memory, total * sizeof(const Link*));
    ARRAY_RESIZE(stepper->lanes_of_links, stepper->links.count);
    for (uint32_t i = 0, count = stepper->links.count; i < count; i++)
        if (schedule->rounds.items[i] != NO_ID) {
            stepper->lanes_of_links.items[i] = schedule->starts.items[schedule->rounds.items[i]]++;
            lanes[stepper->lanes_of_links.items[i]] = &stepper->links.items[i];
        }
    uint32_t filled = total, lane = 0;
    schedule->batch_ends.count = 0;
    FOR_EACH (end, schedule->starts) {
        if (*end == lane)
            continue;
        for (lane = *end; lane & (width - 1); lane++, filled--)
            lanes[lane] = &stepper->idle_link;
        ARRAY_PUSH(schedule->batch_ends) = lane / width;
    }
    return filled;
}

uint32_t schedule_contacts(Stepper* stepper)
{
    Schedule* schedule = &stepper->schedule;
    const uint32_t count = stepper->links.count;
    const Link* links = stepper->links.items;
    ARRAY_RESIZE(schedule->rounds, count);
    reset_to_zeros(&schedule->starts, COLOUR_COUNT);
    reset_to_zeros(&schedule->taken, stepper->bodies.count);
    reset_to_zeros(&schedule->levels, stepper->bodies.count);
    uint32_t* taken = schedule->taken.items;
    for (uint32_t i = 0; i < count; i++) {
        if (links[i].contact == &stepper->idle_contact) {
            schedule->rounds.items[i] = NO_ID;
            continue;
        }
        uint32_t a = movable_index(links[i].a, links[i].index_a), b = movable_index(links[i].b, links[i].index_b);
        uint32_t open = ~(taken[a] | taken[b]);
        if (open == 0) {
            count_in_round(schedule, i, next_level(schedule, a, b, COLOUR_COUNT));
            continue;
        }
        /* Contacts with what cannot move go last, so that walls have the last word. */
        uint32_t colour = (uint32_t)(a && b ? __builtin_ctz(open) : 31 - __builtin_clz(open));
        taken[a] |= (uint32_t)(a != 0) << colour;
        taken[b] |= (uint32_t)(b != 0) << colour;
        count_in_round(schedule, i, colour);
    }
    return fill_lanes(stepper);
}

/* The result is that of solving joints one at a time, but those of a round do not wait for each other. */
void schedule_joints(rtk_world* world)
{
    Schedule* schedule = &world->stepper->schedule;
    JointWork* work = &world->stepper->joints;
    ARRAY_RESIZE(schedule->rounds, work->active.count);
    reset_to_zeros(&schedule->starts, 1);
    reset_to_zeros(&schedule->levels, world->stepper->bodies.count);
    /* Long rounds suit threads, and one thread is quicker if it stays in one stretch of memory. Only a gear could tell.
     */
    const bool goes_by_blocks = !world->stepper->threads && !work->has_gear;
    for (uint32_t i = 0, least = 0; i < work->active.count; i++) {
        least = goes_by_blocks && i % JOINTS_PER_BLOCK == 0 ? schedule->starts.count : least;
        const JointCache* joint = joint_cache(world, work->active.items[i].id);
        count_in_round(schedule, i,
            next_level(schedule, movable_index(joint->a, joint->a->solver_index),
                movable_index(joint->b, joint->b->solver_index), least));
    }
    lay_out_rounds(&schedule->starts, 1);
    ARRAY_RESIZE(work->order, work->active.count);
    for (uint32_t i = 0; i < work->active.count; i++)
        work->order.items[schedule->starts.items[schedule->rounds.items[i]]++] = work->active.items[i].glue;
    work->round_ends.count = 0;
    ARRAY_TAKE(work->round_ends, schedule->starts);
}
