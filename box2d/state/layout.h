/* What is done with a field table: checking it, checking records against it, and naming their differences. */
#pragma once

#include <retick/field.h>

enum { MAX_RECORD_BYTES = 4096 };

/* A field is a run of scalars: a vector has two floats, a handle two integers, and text has characters. */
uint32_t field_scalar_size(const rtk_field* field);
uint32_t field_element_size(const rtk_field* field);
bool field_is_float(const rtk_field* field);
double field_read(const rtk_field* field, const void* scalar);

typedef struct {
    char text[96];
} Label;

/* As "points[2].y", for the scalar at that offset within the field; and its value. */
Label field_scalar_name(const rtk_field* field, uint32_t at);
Label field_scalar_text(const rtk_field* field, const uint8_t* scalar);

/* The value is finite. An integer takes its low bits. */
void field_write(const rtk_field* field, void* scalar, double value);

static inline bool field_has_range(const rtk_field* field)
{
    return field->min < field->max;
}

/* NULL if there is none. */
const rtk_field* field_named(const rtk_layout* layout, const char* name);

/* Whether it is well formed, and lies within a record of that size. */
bool field_check(const rtk_field* field, uint32_t record_size, rtk_error* error);

/* Whether the table is well formed and leaves no member out. */
bool layout_check(const rtk_layout* layout, rtk_error* error);

/* Whether every field holds a value of its type and range. */
bool layout_check_record(const rtk_layout* layout, const void* record, rtk_error* error);

/* Whether records have bytes that carry no value: padding, or what follows a string. */
bool layout_has_slack(const rtk_layout* layout);

/* Zeroes those bytes and terminates strings, so that equal values have equal bytes. */
void layout_clean_record(const rtk_layout* layout, void* record);

/* Covers names, types, places, ranges and wire settings. */
uint64_t layout_hash(const rtk_layout* layout, uint64_t seed);

/* Writes, say, "velocity.y is 1.5 against 2" for the first value that differs. Returns whether one does. */
bool layout_describe_difference(const rtk_layout* layout, const void* a, const void* b, char* text, size_t capacity);
