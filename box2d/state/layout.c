#include "box2d/state/layout.h"

#include "box2d/base/bytes.h"
#include "box2d/base/error.h"
#include "box2d/base/hash.h"
#include "box2d/base/memory.h"
#include "box2d/base/vec.h"

#include <math.h>
#include <stdio.h>

static const struct {
    uint8_t scalar_size;
    bool is_signed;
    const char* parts[2]; /* for the types made of two scalars */
} TYPES[] = {
    [RTK_BOOL] = { .scalar_size = 1 },
    [RTK_U8] = { .scalar_size = 1 },
    [RTK_I8] = { .scalar_size = 1, .is_signed = true },
    [RTK_U16] = { .scalar_size = 2 },
    [RTK_I16] = { .scalar_size = 2, .is_signed = true },
    [RTK_U32] = { .scalar_size = 4 },
    [RTK_I32] = { .scalar_size = 4, .is_signed = true },
    [RTK_U64] = { .scalar_size = 8 },
    [RTK_I64] = { .scalar_size = 8, .is_signed = true },
    [RTK_FLOAT] = { .scalar_size = 4 },
    [RTK_VEC2] = { .scalar_size = 4, .parts = { ".x", ".y" } },
    [RTK_ROTATION] = { .scalar_size = 4, .parts = { ".sine", ".cosine" } },
    [RTK_HANDLE] = { .scalar_size = 4, .parts = { ".id", ".generation" } },
    [RTK_TEXT] = { .scalar_size = 1 },
};

uint32_t field_scalar_size(const rtk_field* field)
{
    return TYPES[field->type].scalar_size;
}

uint32_t field_element_size(const rtk_field* field)
{
    return field_scalar_size(field) * (TYPES[field->type].parts[0] ? 2 : 1);
}

bool field_is_float(const rtk_field* field)
{
    return field->type == RTK_FLOAT || field->type == RTK_VEC2 || field->type == RTK_ROTATION;
}

/* Sign-extended if the type is signed. */
static uint64_t read_integer(const rtk_field* field, const void* scalar)
{
    uint32_t size = field_scalar_size(field);
    const uint8_t* bytes = scalar;
    uint64_t bits = size == 1 ? *bytes
        : size == 2           ? bytes[0] | (uint64_t)bytes[1] << 8
        : size == 4           ? load_u32(bytes)
                              : load_u64(bytes);
    uint64_t sign = (uint64_t)TYPES[field->type].is_signed << (8 * size - 1);
    return (bits ^ sign) - sign;
}

double field_read(const rtk_field* field, const void* scalar)
{
    if (field_is_float(field))
        return (double)load_float(scalar);
    uint64_t bits = read_integer(field, scalar);
    return TYPES[field->type].is_signed ? (double)(int64_t)bits : (double)bits;
}

void field_write(const rtk_field* field, void* scalar, double value)
{
    int64_t whole = (int64_t)CLAMP(value, -9e18, 9e18);
    if (field_is_float(field))
        store_float(scalar, (float)value);
    else
        memcpy(scalar, &whole, field_scalar_size(field));
}

const rtk_field* field_named(const rtk_layout* layout, const char* name)
{
    for (uint32_t i = 0; i < layout->field_count; i++)
        if (strcmp(layout->fields[i].name, name) == 0)
            return &layout->fields[i];
    return NULL;
}

bool field_check(const rtk_field* field, uint32_t record_size, rtk_error* error)
{
    if (field->type < RTK_BOOL || field->type > RTK_TEXT)
        return FAIL(error, RTK_ERROR_ARGUMENT, "its type is not an rtk_field_type");
    if (field->size == 0 || field->size % field_element_size(field) != 0
        || field->offset % field_scalar_size(field) != 0)
        return FAIL(error, RTK_ERROR_ARGUMENT, "a member of %u bytes at offset %u does not match its type", field->size,
            field->offset);
    if (field->size > record_size || field->offset > record_size - field->size)
        return FAIL(error, RTK_ERROR_ARGUMENT, "it lies outside the struct");
    if (!(field->min <= field->max && field->min > -1e38 && field->max < 1e38))
        return FAIL(
            error, RTK_ERROR_ARGUMENT, "its range, %g to %g, is backwards or not finite", field->min, field->max);
    if (field->precision != 0 && !(field->precision >= 1e-9f && field->precision <= 1e9f && field_is_float(field)))
        return FAIL(error, RTK_ERROR_ARGUMENT, "a precision is for floats, and from 1e-9 to 1e9");
    if ((unsigned)field->guess > RTK_GUESS_CLEAR)
        return FAIL(error, RTK_ERROR_ARGUMENT, "its guess is not an rtk_guess");
    return true;
}

bool layout_check(const rtk_layout* layout, rtk_error* error)
{
    if (layout->size > MAX_RECORD_BYTES)
        return FAIL(
            error, RTK_ERROR_LIMIT, "the struct has %u bytes, and the limit is %d", layout->size, MAX_RECORD_BYTES);
    if (layout->field_count > 0 && !layout->fields)
        return FAIL(error, RTK_ERROR_ARGUMENT, "the fields are NULL");
    uint32_t covered = 0, alignment = 1;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        if (!field->name)
            return FAIL(error, RTK_ERROR_ARGUMENT, "field %u has no name", i);
        if (!field_check(field, layout->size, error))
            return FAIL_AT(error, "field \"%s\"", field->name);
        if (field->offset < covered)
            return FAIL(error, RTK_ERROR_ARGUMENT, "field \"%s\" is repeated or out of order", field->name);
        if (field->offset - covered >= field_scalar_size(field))
            return FAIL(
                error, RTK_ERROR_ARGUMENT, "the member before \"%s\" is missing from the field table", field->name);
        covered = field->offset + field->size;
        alignment = MAX(alignment, field_scalar_size(field));
    }
    if (layout->size - covered >= alignment)
        return FAIL(error, RTK_ERROR_ARGUMENT,
            "the struct's last member is missing from the field table, or a field's type is too narrow");
    return true;
}

Label field_scalar_name(const rtk_field* field, uint32_t at)
{
    Label label;
    const char* part = TYPES[field->type].parts[at / field_scalar_size(field) % 2];
    if (field->size > field_element_size(field))
        (void)snprintf(
            label.text, sizeof label.text, "%s[%u]%s", field->name, at / field_element_size(field), part ? part : "");
    else
        (void)snprintf(label.text, sizeof label.text, "%s%s", field->name, part ? part : "");
    return label;
}

Label field_scalar_text(const rtk_field* field, const uint8_t* scalar)
{
    Label label;
    if (field_is_float(field))
        (void)snprintf(label.text, sizeof label.text, "%.9g", field_read(field, scalar));
    else if (TYPES[field->type].is_signed)
        (void)snprintf(label.text, sizeof label.text, "%lld", (long long)read_integer(field, scalar));
    else
        (void)snprintf(label.text, sizeof label.text, "%llu", (unsigned long long)read_integer(field, scalar));
    return label;
}

static bool check_values(const rtk_field* field, const uint8_t* values, rtk_error* error)
{
    if (field->type == RTK_TEXT)
        return values[field->size - 1] == 0 || FAIL(error, RTK_ERROR_ARGUMENT, "%s is not terminated", field->name);
    if (field->type == RTK_ROTATION) {
        for (uint32_t at = 0; at < field->size && field_has_range(field); at += sizeof(Rotation)) {
            float length_squared = square(load_float(values + at)) + square(load_float(values + at + sizeof(float)));
            if (!(fabsf(length_squared - 1) < 1e-3f))
                return FAIL(error, RTK_ERROR_ARGUMENT, "%s is not a rotation", field->name);
        }
        return true;
    }
    bool is_bool = field->type == RTK_BOOL;
    if (!is_bool && !field_has_range(field))
        return true;
    double min = is_bool ? 0 : field->min, max = is_bool ? 1 : field->max;
    for (uint32_t at = 0; at < field->size; at += field_scalar_size(field)) {
        double value = field_read(field, values + at);
        if (!(value >= min && value <= max))
            return FAIL(error, RTK_ERROR_ARGUMENT, "%s is %g, but must be from %g to %g",
                field_scalar_name(field, at).text, value, min, max);
    }
    return true;
}

bool layout_check_record(const rtk_layout* layout, const void* record, rtk_error* error)
{
    for (uint32_t i = 0; i < layout->field_count; i++)
        if (!check_values(&layout->fields[i], (const uint8_t*)record + layout->fields[i].offset, error))
            return false;
    return true;
}

bool layout_has_slack(const rtk_layout* layout)
{
    uint32_t meaningful = 0;
    for (uint32_t i = 0; i < layout->field_count; i++)
        meaningful += layout->fields[i].type == RTK_TEXT ? 0 : layout->fields[i].size;
    return meaningful < layout->size;
}

void layout_clean_record(const rtk_layout* layout, void* record)
{
    uint8_t* bytes = record;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        if (field->offset > kept)
            memset(bytes + kept, 0, field->offset - kept);
        const char* text = (const char*)bytes + field->offset;
        kept = field->offset + (field->type == RTK_TEXT ? (uint32_t)strnlen(text, field->size - 1) : field->size);
    }
    memset(bytes + kept, 0, layout->size - kept);
}

uint64_t layout_hash(const rtk_layout* layout, uint64_t seed)
{
    uint64_t hash = hash_bytes(&layout->size, sizeof layout->size, seed);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* f = &layout->fields[i];
        double facts[] = { f->type, f->offset, f->size, f->min, f->max, (double)f->precision, f->guess, f->rewinds,
            f->server_only, f->owner_only };
        hash = hash_bytes(facts, sizeof facts, hash_text(f->name, hash));
    }
    return hash;
}

bool layout_describe_difference(const rtk_layout* layout, const void* a, const void* b, char* text, size_t capacity)
{
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        const uint8_t *left = (const uint8_t*)a + field->offset, *right = (const uint8_t*)b + field->offset;
        for (uint32_t at = 0; at < field->size; at += field_scalar_size(field))
            if (memcmp(left + at, right + at, field_scalar_size(field)) != 0) {
                (void)snprintf(text, capacity, "%s is %s against %s", field_scalar_name(field, at).text,
                    field_scalar_text(field, left + at).text, field_scalar_text(field, right + at).text);
                return true;
            }
    }
    return false;
}
