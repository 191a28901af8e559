#include "tools/play/controls.h"

#include "box2d/base/vec.h"
#include "box2d/state/layout.h"

#include <math.h>
#include <stdio.h>

/* What players expect of the fields that have these names, each of which is between spaces. */
typedef struct {
    const char* names;
    Source more[MAX_SOURCES], less[MAX_SOURCES];
    bool repeats; /* while it is held, even if the field is a press */
} Custom;

/* The earlier have the first pick, so W jumps only in a game with no better use for it. */
static const Custom CUSTOMS[] = {
    { " move move.x move_x x drive throttle run walk steer turn ",
        { KEY(D), KEY(RIGHT), AXIS_UP(LEFTX), BUTTON(DPAD_RIGHT) },
        .less = { KEY(A), KEY(LEFT), AXIS_DOWN(LEFTX), BUTTON(DPAD_LEFT) } },
    { " move.y move_y y climb lean tilt ", { KEY(W), KEY(UP), AXIS_DOWN(LEFTY), BUTTON(DPAD_UP) },
        .less = { KEY(S), KEY(DOWN), AXIS_UP(LEFTY), BUTTON(DPAD_DOWN) } },
    { " left ", .more = { KEY(A), KEY(LEFT), AXIS_DOWN(LEFTX), BUTTON(DPAD_LEFT) } },
    { " right ", .more = { KEY(D), KEY(RIGHT), AXIS_UP(LEFTX), BUTTON(DPAD_RIGHT) } },
    { " up thrust ", .more = { KEY(W), KEY(UP), AXIS_DOWN(LEFTY), BUTTON(DPAD_UP) } },
    { " down drop duck crouch brake ", .more = { KEY(S), KEY(DOWN), AXIS_UP(LEFTY), BUTTON(DPAD_DOWN) } },
    { " jump hop ", .more = { KEY(SPACE), KEY(W), KEY(UP), BUTTON(A) } },
    { " fire shoot attack ", { MOUSE(LEFT), KEY(F), AXIS_UP(TRIGGERRIGHT) }, .repeats = true },
    { " hook grab ", .more = { MOUSE(RIGHT), KEY(E), AXIS_UP(TRIGGERLEFT) } },
    { " throw_grenade throw grenade ", .more = { KEY(Q), MOUSE(MIDDLE), BUTTON(RIGHTSHOULDER) } },
    { " boost dash sprint ", .more = { KEY(LSHIFT), KEY(RSHIFT), AXIS_UP(TRIGGERRIGHT), BUTTON(B) } },
};

static const Source SPARE_KEYS[] = { KEY(J), KEY(K), KEY(L), KEY(U), KEY(I), KEY(O), KEY(Z), KEY(X), KEY(C), KEY(V),
    KEY(B), KEY(N), KEY(M), KEY(1), KEY(2), KEY(3), KEY(4), KEY(5), KEY(6), KEY(7), KEY(8), KEY(9), KEY(0) };

static const Source SPARE_BUTTONS[] = { BUTTON(X), BUTTON(Y), BUTTON(B), BUTTON(A), BUTTON(LEFTSHOULDER),
    BUTTON(RIGHTSHOULDER), BUTTON(LEFTSTICK), BUTTON(RIGHTSTICK) };

/* ---- Binding ---- */

static bool is_among(const char* names, const char* name)
{
    char word[sizeof(Label) + 2];
    (void)snprintf(word, sizeof word, " %.*s ", (int)sizeof(Label) - 1, name);
    return strstr(names, word) != NULL;
}

static Drive drive_of(const rtk_field* field)
{
    bool is_one = field->size == field_element_size(field);
    if (is_one && field_is_float(field) && is_among(" aim look facing ", field->name))
        return DRIVE_DIRECTION;
    if (is_one && field->type == RTK_VEC2 && is_among(" target cursor pointer ", field->name))
        return DRIVE_POINT;
    return field->type <= RTK_VEC2 ? DRIVE_LEVEL : DRIVE_NOTHING;
}

static bool can_be_negative(const rtk_field* field)
{
    return field_has_range(field) ? field->min < 0
                                  : field_is_float(field) || field->type == RTK_I8 || field->type == RTK_I16
            || field->type == RTK_I32 || field->type == RTK_I64;
}

static bool is_free(const Controls* controls, Source source)
{
    FOR_EACH (binding, controls->bindings)
        for (int i = 0; i < MAX_SOURCES; i++)
            if (same_source(binding->more[i], source) || same_source(binding->less[i], source))
                return false;
    return true;
}

/* Adds up to `most` of the wanted that nothing has yet. */
static void take(const Controls* controls, Source* sources, const Source* wanted, size_t wanted_count, size_t most)
{
    size_t count = 0;
    while (count < MAX_SOURCES && sources[count].kind != NO_SOURCE)
        count++;
    for (size_t i = 0, end = MIN(count + most, (size_t)MAX_SOURCES); i < wanted_count && count < end; i++)
        if (wanted[i].kind != NO_SOURCE && is_free(controls, wanted[i]))
            sources[count++] = wanted[i];
}

static void follow_custom(const Controls* controls, Binding* binding, const Custom* custom)
{
    take(controls, binding->more, custom->more, MAX_SOURCES, MAX_SOURCES);
    if (can_be_negative(binding->field))
        take(controls, binding->less, custom->less, MAX_SOURCES, MAX_SOURCES);
    if (custom->repeats)
        binding->drive = DRIVE_LEVEL;
}

static void take_spares(const Controls* controls, Binding* binding)
{
    if (can_be_negative(binding->field))
        take(controls, binding->less, SPARE_KEYS, COUNT_OF(SPARE_KEYS), 1);
    take(controls, binding->more, SPARE_KEYS, COUNT_OF(SPARE_KEYS), 1);
    if (binding->more[0].kind == NO_SOURCE)
        binding->drive = DRIVE_NOTHING;
    if (binding->less[0].kind != NO_SOURCE)
        take(controls, binding->less, SPARE_BUTTONS, COUNT_OF(SPARE_BUTTONS), 1);
    take(controls, binding->more, SPARE_BUTTONS, COUNT_OF(SPARE_BUTTONS), 1);
}

static bool wants_sources(const Binding* binding)
{
    return (binding->drive == DRIVE_LEVEL || binding->drive == DRIVE_PRESS) && binding->more[0].kind == NO_SOURCE;
}

static void list_numbers(Controls* controls, const rtk_field* field)
{
    Drive drive = drive_of(field);
    for (uint32_t at = 0; at < field->size; at += drive == DRIVE_LEVEL ? field_scalar_size(field) : field->size) {
        Binding binding = { field, field->offset + at,
            .drive = drive == DRIVE_LEVEL && field->guess == RTK_GUESS_CLEAR ? DRIVE_PRESS : drive };
        (void)snprintf(binding.name, sizeof binding.name, "%s",
            drive == DRIVE_LEVEL ? field_scalar_name(field, at).text : field->name);
        ARRAY_PUSH(controls->bindings) = binding;
    }
}

void controls_bind(Controls* controls, const rtk_layout* input)
{
    controls->bindings.count = 0;
    memset(controls->input, 0, sizeof controls->input);
    for (uint32_t i = 0; i < input->field_count; i++)
        list_numbers(controls, &input->fields[i]);
    for (const Custom* custom = CUSTOMS; custom < CUSTOMS + COUNT_OF(CUSTOMS); custom++)
        FOR_EACH (binding, controls->bindings)
            if (wants_sources(binding) && is_among(custom->names, binding->name))
                follow_custom(controls, binding, custom);
    FOR_EACH (binding, controls->bindings)
        if (wants_sources(binding))
            take_spares(controls, binding);
}

void controls_free(Controls* controls)
{
    ARRAY_FREE(controls->bindings);
}

bool controls_aim(const Controls* controls)
{
    FOR_EACH (binding, controls->bindings)
        if (binding->drive == DRIVE_DIRECTION || binding->drive == DRIVE_POINT)
            return true;
    return false;
}

/* ---- Reading ---- */

static float strongest(const Devices* devices, const Source* sources)
{
    float most = 0;
    for (int i = 0; i < MAX_SOURCES; i++)
        most = max_float(most, devices_read(devices, sources[i]));
    return most;
}

static void write_level(Binding* binding, const Devices* devices, uint8_t* number)
{
    const rtk_field* field = binding->field;
    bool was_down = binding->level != 0;
    binding->level = strongest(devices, binding->more) - strongest(devices, binding->less);
    double level = binding->drive == DRIVE_PRESS && was_down ? 0 : (double)binding->level;
    if (field->type == RTK_BOOL)
        level = level > 0;
    else if (field_has_range(field))
        level *= level < 0 ? -field->min : field->max;
    field_write(field, number, field_is_float(field) ? level : round(level));
}

static void write_pair(uint8_t* place, rtk_vec2 pair)
{
    memcpy(place, &pair, sizeof pair);
}

static void write_direction(const rtk_field* field, uint8_t* place, rtk_vec2 direction)
{
    float angle = rtk_atan2(direction.y, direction.x);
    if (field->type == RTK_FLOAT)
        field_write(field, place, (double)(angle < 0 && !can_be_negative(field) ? angle + 2 * RTK_PI : angle));
    else
        write_pair(place, field->type == RTK_VEC2 ? vec_unit(direction) : vec(rtk_sin(angle), rtk_cos(angle)));
}

void controls_read(Controls* controls, const Devices* devices, rtk_vec2 player, rtk_vec2 pointer)
{
    FOR_EACH (binding, controls->bindings) {
        uint8_t* place = (uint8_t*)controls->input + binding->offset;
        if (binding->drive == DRIVE_DIRECTION)
            write_direction(binding->field, place, vec_sub(pointer, player));
        else if (binding->drive == DRIVE_POINT)
            write_pair(place, pointer);
        else if (binding->drive != DRIVE_NOTHING)
            write_level(binding, devices, place);
    }
}
