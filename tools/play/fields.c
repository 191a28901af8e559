#include "tools/play/fields.h"

#include "box2d/base/memory.h"
#include "box2d/state/layout.h"

#include <math.h>
#include <string.h>

static const rtk_field* find(Fields fields, const char* name)
{
    return fields.bytes ? field_named(fields.layout, name) : NULL;
}

static double scalar_in(Fields fields, const rtk_field* field, uint32_t index)
{
    double value = field_read(field, (const char*)fields.bytes + field->offset + index * field_scalar_size(field));
    return isfinite(value) ? value : 0;
}

bool has_number(Fields fields, const char* name)
{
    const rtk_field* field = find(fields, name);
    return field && field->type <= RTK_FLOAT;
}

double element_in(Fields fields, const char* name, uint32_t index)
{
    const rtk_field* field = has_number(fields, name) ? find(fields, name) : NULL;
    return field && index < field->size / field_scalar_size(field) ? scalar_in(fields, field, index) : 0;
}

float number_in(Fields fields, const char* name)
{
    return (float)element_in(fields, name, 0);
}

uint32_t whole_in(Fields fields, const char* name)
{
    double value = element_in(fields, name, 0);
    return (uint32_t)CLAMP(value, 0, UINT32_MAX);
}

rtk_vec2 vector_in(Fields fields, const char* name)
{
    const rtk_field* field = find(fields, name);
    if (!field || field->type != RTK_VEC2)
        return (rtk_vec2) { 0, 0 };
    return (rtk_vec2) { (float)scalar_in(fields, field, 0), (float)scalar_in(fields, field, 1) };
}

const char* text_in(Fields fields, const char* name)
{
    const rtk_field* field = find(fields, name);
    const char* text = field && field->type == RTK_TEXT ? (const char*)fields.bytes + field->offset : NULL;
    return text && memchr(text, 0, field->size) ? text : "";
}
