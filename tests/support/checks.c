#include "tests/support/checks.h"

rtk_shape shape_of(rtk_world* world, rtk_body body)
{
    return rtk_shape_next(world, body, (rtk_shape) { 0 });
}

rtk_shape_desc as_sensor(rtk_shape_desc shape)
{
    shape.sensor = true;
    return shape;
}

rtk_body add_post(rtk_world* world)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = RTK_STATIC;
    return rtk_body_create(world, &desc);
}

const rtk_event* find_event(rtk_world* world, rtk_event_kind kind)
{
    uint32_t count = 0;
    const rtk_event* events = rtk_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++)
        if (events[i].kind == kind)
            return &events[i];
    return NULL;
}

uint32_t count_events(rtk_world* world, rtk_event_kind kind)
{
    uint32_t count = 0, found = 0;
    const rtk_event* events = rtk_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++)
        found += events[i].kind == kind;
    return found;
}

uint32_t count_events_over(rtk_world* world, rtk_event_kind kind, uint32_t ticks)
{
    uint32_t found = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        step(world, 1);
        found += count_events(world, kind);
    }
    return found;
}

rtk_event await_event(rtk_world* world, rtk_event_kind kind)
{
    for (uint32_t tick = 0; tick < 600; tick++) {
        step(world, 1);
        const rtk_event* event = find_event(world, kind);
        if (event)
            return *event;
    }
    fail_msg("no event of kind %d came", (int)kind);
    return (rtk_event) { 0 };
}
