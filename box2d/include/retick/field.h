/* Field tables. One describes a struct to retick, which then validates, hashes, compares and replicates it. */
#ifndef RETICK_FIELD_H
#define RETICK_FIELD_H

#include <retick/base.h>

/* The C type of a member, or of each of an array's values. */
typedef enum rtk_field_type {
    RTK_BOOL = 1,
    RTK_U8,
    RTK_I8,
    RTK_U16,
    RTK_I16,
    RTK_U32,
    RTK_I32,
    RTK_U64,
    RTK_I64,
    RTK_FLOAT,
    RTK_VEC2,
    RTK_ROTATION, /* a sine, then a cosine; its precision is in turns */
    RTK_HANDLE, /* an rtk_body, rtk_shape, rtk_joint or rtk_entity */
    RTK_TEXT /* a char array that holds a terminated string */
} rtk_field_type;

/* What the server assumes of an input field while a player's input is missing. */
typedef enum rtk_guess {
    RTK_GUESS_BRIEFLY, /* keep the last value for 150 ms, then zero: movement */
    RTK_GUESS_HOLD, /* keep the last value: aim */
    RTK_GUESS_CLEAR /* zero at once: a press */
} rtk_guess;

/* One member of a struct. Start it with RTK_FIELD. */
typedef struct rtk_field {
    const char* name;
    rtk_field_type type;
    uint32_t offset, size; /* in bytes; a member that holds several values of `type` is an array */
    float precision; /* the step to which a float is rounded on the wire; 0 sends it exactly */
    double min, max; /* the range that an input is clamped to; equal for none */
    rtk_guess guess; /* for an input */
    bool rewinds; /* for an input: while it is not zero, the game may ask for rtk_player_view */
    bool server_only; /* never sent to thin clients */
    bool owner_only; /* of a player or an entity: sent to no thin client but its owner's */
} rtk_field;

/* A whole struct, usually from RTK_LAYOUT. All zeros is an empty one. */
typedef struct rtk_layout {
    const rtk_field* fields; /* in order of offset, and covering every member */
    uint32_t field_count;
    uint32_t size;
} rtk_layout;

/* The start of an rtk_field's initializer:  { RTK_FIELD(Input, move, RTK_FLOAT), .min = -1, .max = 1 } */
#define RTK_FIELD(Struct, member, field_type)                                                                          \
    .name = #member, .type = (field_type), .offset = offsetof(Struct, member), .size = sizeof(((Struct*)0)->member)

/* An rtk_layout's initializer, from a struct and the array of its fields. */
#define RTK_LAYOUT(Struct, field_array)                                                                                \
    {                                                                                                                  \
        (field_array), sizeof(field_array) / sizeof((field_array)[0]), sizeof(Struct)                                  \
    }

#endif
