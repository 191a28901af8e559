#include "server/pages/world_frame.h"

#include "server/pages/naming.h"

#include <math.h>

#define STEPS_PER_UNIT 1e4

static json_t* json_of_rounded(double value)
{
    double rounded = round(value * STEPS_PER_UNIT) / STEPS_PER_UNIT;
    return rounded == floor(rounded) ? json_integer((json_int_t)rounded) : json_real(rounded);
}

/* The list is made when it is first needed, so that a frame in which nothing happens costs next to nothing. */
static void append_to(json_t* object, const char* key, json_t* item)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), item);
}

static void set_flag(json_t* object, const char* key, bool is_set)
{
    if (is_set)
        json_object_set_new(object, key, json_true());
}

static json_t* json_of_part(const Sketch* sketch, const Part* part)
{
    json_t* json = json_object();
    for (uint32_t i = part->first_point; i < part->first_point + part->point_count; i++) {
        append_to(json, "points", json_of_rounded((double)sketch->points.items[i].x));
        append_to(json, "points", json_of_rounded((double)sketch->points.items[i].y));
    }
    if (part->radius > 0)
        json_object_set_new(json, "radius", json_of_rounded((double)part->radius));
    if (part->is_joint && part->body_a != NO_ID)
        json_object_set_new(json, "to", json_integer(part->body_a));
    set_flag(json, "sensor", part->is_sensor);
    set_flag(json, "disabled", part->is_disabled);
    return json;
}

static json_t* json_of_look(const Sketch* sketch, const Figure* figure, const Still* still)
{
    Subject subject =
        subject_of(still, table_named(still->description, "body"), figure->id / PAGE_SLOTS, figure->id % PAGE_SLOTS);
    const char* type = figure->type == RTK_STATIC ? "static" : figure->type == RTK_KINEMATIC ? "kinematic" : "dynamic";
    json_t* look = json_pack("{s:I, s:i, s:s, s:s}", "id", (json_int_t)figure->id, "generation",
        (int)(figure->generation & UINT8_MAX), "label", subject.text, "type", type);
    if (figure->player != NO_ID)
        json_object_set_new(look, "player", json_integer(figure->player));
    set_flag(look, "disabled", figure->is_disabled);
    for (uint32_t place = figure->first_part; place != NO_ID; place = sketch->parts.items[place].next) {
        const Part* part = &sketch->parts.items[place];
        append_to(look, part->is_joint ? "joints" : "shapes", json_of_part(sketch, part));
    }
    return look;
}

static bool has_same_pose(const Figure* a, const Figure* b)
{
    return a->position.x == b->position.x && a->position.y == b->position.y && a->sine == b->sine
        && a->cosine == b->cosine && a->is_asleep == b->is_asleep;
}

static void add_pose(json_t* frame, const Figure* figure)
{
    append_to(frame, "poses", json_integer(figure->id));
    json_t* poses = json_object_get(frame, "poses");
    json_array_append_new(poses, json_of_rounded((double)figure->position.x));
    json_array_append_new(poses, json_of_rounded((double)figure->position.y));
    json_array_append_new(poses, json_of_rounded(atan2((double)figure->sine, (double)figure->cosine)));
    json_array_append_new(poses, json_integer(figure->is_asleep));
}

json_t* frame_writer_next(FrameWriter* writer, const Still* still)
{
    Sketch before = writer->shown;
    writer->shown = writer->spare;
    writer->spare = before;
    Sketch* now = &writer->shown;
    sketch_read(now, still);

    json_t* frame = json_object();
    if (strcmp(now->level, before.level) != 0)
        json_object_set_new(frame, "level", json_string(now->level));
    FOR_EACH (old, before.figures)
        if (!sketch_find(now, old->id))
            append_to(frame, "gone", json_integer(old->id));
    FOR_EACH (figure, now->figures) {
        const Figure* old = sketch_find(&before, figure->id);
        if (!old || old->look != figure->look)
            append_to(frame, "looks", json_of_look(now, figure, still));
        if (!old || !has_same_pose(old, figure))
            add_pose(frame, figure);
    }
    return frame;
}

void frame_writer_free(FrameWriter* writer)
{
    sketch_free(&writer->shown);
    sketch_free(&writer->spare);
}
