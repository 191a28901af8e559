/* The few contacts that need a second look: those that go through the hook, and those that may be hits. */
#include "box2d/step/contacts.h"
#include "box2d/step/stepper.h"

static void call_hook(rtk_world* world, Link* link)
{
    Contact* contact = link->contact;
    rtk_contact described = contact_describe(world, contact, false);
    world->is_locked = true;
    contact->is_vetoed = !world->hook(world->hook_context, world, &described);
    world->is_locked = false;
    /* NaN counts as zero. */
    link->friction = clamp_float(described.friction, 0, 1e3f);
    link->restitution = clamp_float(described.restitution, 0, 10);
    if (contact->is_vetoed) {
        contact->normal_impulses[0] = contact->normal_impulses[1] = contact->tangent_impulse = 0;
        *link = world->stepper->idle_link;
    }
}

static void watch_for_hit(rtk_world* world, uint32_t link, Contact* contact)
{
    rtk_contact met = contact_describe(world, contact, false);
    const BodyCache *a = shape_cache(world, contact->owner)->body, *b = shape_cache(world, contact->other)->body;
    float speed = 0;
    for (uint32_t i = 0; i < met.point_count; i++) {
        rtk_vec2 closing = vec_sub(velocity_at(a, to_local(a->motion->pose, met.points[i])),
            velocity_at(b, to_local(b->motion->pose, met.points[i])));
        speed = max_float(speed, vec_dot(closing, met.normal));
    }
    if (!(speed > world->settings->hit_speed))
        return;
    contact->phase = CONTACT_APPROACHING;
    rtk_event event = { RTK_HIT, met.body_a, met.body_b, met.shape_a, met.shape_b,
        .point = vec_lerp(met.points[0], met.points[1], 0.5f), .normal = met.normal, .speed = speed };
    ARRAY_PUSH(world->stepper->hits) = (Hit) { link, event };
}

void review_contacts(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    stepper->hits.count = 0;
    FOR_EACH (review, stepper->reviews) {
        Link* link = &stepper->links.items[review->link];
        Contact* contact = review->contact;
        bool may_hit = contact->phase != CONTACT_SETTLED;
        contact->phase = CONTACT_SETTLED;
        contact->is_vetoed &= world->hook != NULL;
        if (link->contact == contact && world->hook
            && (shape_cache(world, contact->owner)->built.calls_hook
                || shape_cache(world, contact->other)->built.calls_hook))
            call_hook(world, link);
        if (link->contact == contact && may_hit)
            watch_for_hit(world, review->link, contact);
    }
}

/* Shapes that are still a little apart stay watched for the next step. */
void report_hits(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    FOR_EACH (hit, stepper->hits) {
        hit->event.impulse = min_float(
            stepper->kernels->impulse_in_lane(&stepper->solver, stepper->lanes_of_links.items[hit->link]), MAX_IMPULSE);
        if (hit->event.impulse > 0) {
            stepper->links.items[hit->link].contact->phase = CONTACT_SETTLED;
            ARRAY_PUSH(stepper->events) = hit->event;
        }
    }
}
