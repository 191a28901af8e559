#include "client/present.h"

#include <math.h>

#define HALF_LIFE_SECONDS 0.075f
#define SNAP_DISTANCE 6.0f /* further than this is a teleport, and sliding there would look worse */

static Placement placement_of(Pose pose)
{
    return (Placement) { pose.position, rotation_angle(pose.rotation) };
}

static Placement between(Placement from, Placement to, float fraction, float max_distance)
{
    if (vec_length_squared(vec_sub(to.position, from.position)) > square(max_distance))
        return fraction < 1 ? from : to;
    return (Placement) { vec_lerp(from.position, to.position, fraction),
        from.angle + fraction * angle_wrap(to.angle - from.angle) };
}

/* Speed explains a step this long, and anything further is a teleport. */
static float longest_step(rtk_vec2 velocity_before, rtk_vec2 velocity_after, float seconds)
{
    return 1 + 2 * seconds * max_float(vec_length(velocity_before), vec_length(velocity_after));
}

static Placement predicted_placement(const Presenter* presenter, const BodyCache* body)
{
    const rtk_world* world = presenter->world;
    uint32_t tick = world->settings->tick;
    Body earlier_body;
    Motion earlier;
    table_read_at(&world->tables[BODIES], body->id, tick - 1, &earlier_body);
    table_read_at(&world->tables[MOTIONS], body->id, tick - 1, &earlier);
    if (earlier_body.generation != body->built.generation || body->built.type == RTK_STATIC)
        return placement_of(body->motion->pose);
    return between(placement_of(earlier.pose), placement_of(body->motion->pose),
        (float)CLAMP(presenter->predicted_ticks - tick, 0, 1),
        longest_step(earlier.velocity, body->motion->velocity, world_tick_seconds(world)));
}

static Motion motion_of(const View* view, const Version* version)
{
    MotionUnit unit = { 0 };
    unpack_words(view->schema->streams.items[MOTION_STREAM].packer, version->words, &unit);
    return unit.motion;
}

static Placement interpolated_placement(const Presenter* presenter, const Track* track, uint32_t generation)
{
    double time = MAX(presenter->interpolated_ticks, 0);
    uint32_t back = track_search(track, (uint32_t)time);
    back = MIN(back, track->count - 1U);
    while (back > 0 && track_version(track, back)->words[WORD_GENERATION] != generation)
        back--;
    const Version *from = track_version(track, back), *to = track_version(track, back - (back > 0));
    Motion start = motion_of(presenter->view, from);
    if (from == to || time <= from->tick)
        return placement_of(start.pose);
    /* A gap after a version at rest is the rest itself. Any other gap is a loss, and is bridged. */
    Motion end = motion_of(presenter->view, to);
    uint32_t first_tick = vec_is_zero(start.velocity) && start.spin == 0 ? to->tick - 1 : from->tick;
    float ticks = (float)(to->tick - first_tick);
    return between(placement_of(start.pose), placement_of(end.pose), max_float((float)(time - first_tick) / ticks, 0),
        longest_step(start.velocity, end.velocity, ticks * world_tick_seconds(presenter->world)));
}

/* What the client spawned itself is predicted before the server has said a word about it. */
static bool is_shown_predicted(const Presenter* presenter, const BodyCache* body, const IdSet* predicted)
{
    return id_set_has(predicted, body->id) || view_body(presenter->view, body->id).generation != body->built.generation;
}

static Placement placement(const Presenter* presenter, const BodyCache* body, const IdSet* predicted)
{
    if (body->built.type == RTK_STATIC || is_shown_predicted(presenter, body, predicted))
        return predicted_placement(presenter, body);
    return interpolated_placement(
        presenter, tracks_find(&presenter->view->tracks, MOTION_STREAM, body->id), body->built.generation);
}

static void note_placement(Presenter* presenter, uint32_t id)
{
    rtk_body body = { id, table_generation(&presenter->world->tables[BODIES], id) };
    if (generation_is_live(body.generation))
        ARRAY_PUSH(presenter->before) =
            (Sighting) { body, placement(presenter, body_cache(presenter->world, id), &presenter->was_predicted) };
}

void presenter_before_correction(Presenter* presenter)
{
    presenter->before.count = 0;
    FOR_EACH_ID (id, &presenter->was_predicted)
        note_placement(presenter, id);
    FOR_EACH_ID (id, &presenter->roles->predicted)
        if (!id_set_has(&presenter->was_predicted, id))
            note_placement(presenter, id);
}

static Smoothing* smoothing_for(Presenter* presenter, rtk_body body)
{
    if (body.id >= presenter->smoothings.count)
        ARRAY_RESIZE(presenter->smoothings, body.id + 1);
    Smoothing* smoothing = &presenter->smoothings.items[body.id];
    if (smoothing->generation != body.generation || !id_set_has(&presenter->smoothed, body.id))
        *smoothing = (Smoothing) { .generation = body.generation };
    return smoothing;
}

void presenter_after_correction(Presenter* presenter)
{
    FOR_EACH (sighting, presenter->before) {
        if (!rtk_body_exists(presenter->world, sighting->body))
            continue;
        Placement now =
            placement(presenter, body_cache(presenter->world, sighting->body.id), &presenter->roles->predicted);
        Placement* offset = &smoothing_for(presenter, sighting->body)->offset;
        offset->position = vec_add(offset->position, vec_sub(sighting->placement.position, now.position));
        offset->angle = angle_wrap(offset->angle + sighting->placement.angle - now.angle);
        id_set_put(&presenter->smoothed, sighting->body.id, vec_length(offset->position) < SNAP_DISTANCE);
    }
    id_set_clear(&presenter->was_predicted);
    id_set_add_all(&presenter->was_predicted, &presenter->roles->predicted);
}

void presenter_fade(Presenter* presenter, float seconds)
{
    float kept = exp2f(-seconds / HALF_LIFE_SECONDS);
    FOR_EACH_ID (id, &presenter->smoothed) {
        Placement* offset = &presenter->smoothings.items[id].offset;
        *offset = (Placement) { vec_scale(offset->position, kept), offset->angle * kept };
        if (vec_length_squared(offset->position) + square(offset->angle) < 1e-9f)
            id_set_remove(&presenter->smoothed, id);
    }
}

void presenter_list(Presenter* presenter)
{
    presenter->poses.count = 0;
    FOR_EACH_LIVE (id, &presenter->world->tables[BODIES]) {
        const BodyCache* body = body_cache(presenter->world, id);
        Placement at = placement(presenter, body, &presenter->roles->predicted);
        const Smoothing* smoothing = id_set_has(&presenter->smoothed, id) ? &presenter->smoothings.items[id] : NULL;
        if (smoothing && smoothing->generation == body->built.generation)
            at = (Placement) { vec_add(at.position, smoothing->offset.position), at.angle + smoothing->offset.angle };
        bool is_predicted = is_shown_predicted(presenter, body, &presenter->roles->predicted);
        ARRAY_PUSH(presenter->poses) = (rtk_pose) { .body = { id, body->built.generation },
            .type = is_predicted ? (rtk_body_type)body->built.type : view_body_type(presenter->view, id),
            .position = at.position,
            .angle = angle_wrap(at.angle),
            .predicted = is_predicted };
    }
}

void presenter_free(Presenter* presenter)
{
    id_set_free(&presenter->was_predicted);
    id_set_free(&presenter->smoothed);
    ARRAY_FREE(presenter->smoothings);
    ARRAY_FREE(presenter->before);
    ARRAY_FREE(presenter->poses);
}
