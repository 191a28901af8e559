/* What a record is, in a game maker's words. */
#pragma once

#include "proto/record/still.h"

typedef struct {
    char text[192]; /* as: body 2048 "crate" (player 1) */
    uint32_t body; /* that it is or is on, or NO_ID */
} Subject;

/* `index` is within the page. */
Subject subject_of(const Still* still, uint32_t table, uint32_t page, uint32_t index);

/* The start of a field of a record, or NULL if either is missing or the field is not of that type. */
const uint8_t* still_field(const Still* still, uint32_t table, uint32_t id, const char* field, rtk_field_type type);
