/* A game's data, read by the names in its field tables. So any game can be shown, and one that is rebuilt with other
 * structs cannot be misread. What is missing, or of another type, reads as zero. */
#pragma once

#include <retick/field.h>

typedef struct {
    const rtk_layout* layout;
    const void* bytes; /* may be NULL */
} Fields;

/* A number is a flag, an integer or a float. */
bool has_number(Fields fields, const char* name);
double element_in(Fields fields, const char* name, uint32_t index);
float number_in(Fields fields, const char* name);
uint32_t whole_in(Fields fields, const char* name);
rtk_vec2 vector_in(Fields fields, const char* name);
const char* text_in(Fields fields, const char* name);
