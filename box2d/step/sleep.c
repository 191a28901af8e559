/* Islands are not kept. They are found from the contacts and joints, on the ticks when one might fall asleep. */
#include "box2d/step/islands.h"
#include "box2d/step/stepper.h"

/* Returns the parents. Every restless body starts joined to 0, so an island may sleep exactly when its root is not 0.
 * Without new contacts and restlessness, they are the islands that the last step left. */
static uint32_t* find_islands(rtk_world* world, bool is_as_last_step_left)
{
    Stepper* stepper = world->stepper;
    ARRAY_RESIZE(stepper->islands, stepper->bodies.count);
    uint32_t* parents = stepper->islands.items;
    parents[0] = 0;
    for (uint32_t i = 1; i < stepper->bodies.count; i++)
        parents[i] = is_as_last_step_left || stepper->bodies.items[i]->motion->rest_seconds >= SECONDS_TO_SLEEP ? i : 0;
    FOR_EACH (link, stepper->links)
        if (!is_as_last_step_left || link->contact->phase != CONTACT_NEW)
            islands_join(parents, link->index_a, link->index_b);
    FOR_EACH_ID (id, &stepper->joints.ids)
        islands_join(parents, joint_cache(world, id)->a->solver_index, joint_cache(world, id)->b->solver_index);
    return parents;
}

/* Stops the islands that were told to sleep, and makes them as drowsy as if they had rested. */
static void grant_requests(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    uint32_t* parents = find_islands(world, true);
    FOR_EACH_ID (id, &world->sleep_requests) {
        BodyCache* body = body_cache(world, id);
        parents[island_of(parents, body->solver_index)] = 0;
        id_set_remove(&world->sleep_requests, id);
        Body record = body->built;
        record.wants_sleep = false;
        body_put(world, id, &record);
    }
    for (uint32_t i = 1; i < stepper->bodies.count; i++)
        if (island_of(parents, i) == 0) {
            Motion* motion = stepper->bodies.items[i]->motion;
            *motion = (Motion) { .pose = motion->pose, .rest_seconds = SECONDS_TO_SLEEP };
            stepper->has_drowsy_body = true;
        }
}

void sleep_resting_islands(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    if (id_set_next_page(&world->sleep_requests, 0) != NO_ID)
        grant_requests(world);
    if (!stepper->has_drowsy_body)
        return;

    /* Each body goes into its island's ring just after the root, which has the lowest index and so comes first. */
    uint32_t* parents = find_islands(world, false);
    BodyCache** bodies = stepper->bodies.items;
    bool any_slept = false;
    for (uint32_t i = 1; i < stepper->bodies.count; i++) {
        uint32_t root = parents[i] = parents[parents[i]];
        if (root == 0)
            continue;
        *bodies[i]->motion =
            (Motion) { .pose = bodies[i]->motion->pose, .next_asleep = bodies[root]->motion->next_asleep };
        bodies[root]->motion->next_asleep = bodies[i]->id + 1;
        sync_motion(world, bodies[i]);
        any_slept = true;
    }
    if (!any_slept)
        return;
    for (uint32_t i = 1; i < stepper->bodies.count; i++)
        bodies[i] = parents[i] == 0 ? bodies[i] : NULL;
    FOR_EACH (link, stepper->links)
        if (!link->a->is_awake && !link->b->is_awake)
            *link = stepper->idle_link;
}
