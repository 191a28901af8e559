#include "box2d/step/stepper.h"

Stepper* stepper_create(const Kernels* kernels, uint32_t frame_count)
{
    Stepper* stepper = NEW(Stepper);
    stepper->kernels = kernels;
    stepper->reuse.precedents = memory_zeroed(frame_count * sizeof(Precedent));
    ARRAY_RESIZE(stepper->findings, 1);
    stepper->idle_body.motion = &stepper->idle_motion;
    stepper->idle_link =
        (Link) { .contact = &stepper->idle_contact, .a = &stepper->idle_body, .b = &stepper->idle_body };
    return stepper;
}

void stepper_destroy(Stepper* stepper)
{
    FOR_EACH (found, stepper->findings) {
        void* lists[] = { found->pairs.items, found->contacts.items, found->reviews.items, found->events.items,
            found->bullets.items, found->unfitted.items, found->strays.items };
        for (size_t i = 0; i < COUNT_OF(lists); i++)
            memory_free(lists[i]);
    }
    void* blocks[] = { stepper->findings.items, stepper->stretches.items, stepper->searchers.items,
        stepper->schedule.batch_ends.items, stepper->bodies.items, stepper->new_contacts.items, stepper->nearby.items,
        stepper->to_wake.items, stepper->links.items, stepper->events.items, stepper->islands.items,
        stepper->bullets.items, stepper->joints.active.items, stepper->joints.bodies.items,
        stepper->joints.positions.items, stepper->joints.velocities.items, stepper->joints.order.items,
        stepper->joints.round_ends.items, stepper->joints.stand_ins.items, stepper->schedule.rounds.items,
        stepper->schedule.starts.items, stepper->schedule.taken.items, stepper->schedule.levels.items,
        stepper->lanes_of_links.items, stepper->reviews.items, stepper->hits.items, stepper->travels.items,
        stepper->joints.drives.items, stepper->joints.breakable.items };
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        memory_free(blocks[i]);
    id_set_free(&stepper->joints.ids);
    id_set_free(&stepper->strays);
    sensing_free(&stepper->sensing);
    scratch_free(&stepper->body_memory);
    scratch_free(&stepper->batch_memory);
    scratch_free(&stepper->lane_memory);
    scratch_free(&stepper->tree_memory);
    memory_free(stepper);
}
