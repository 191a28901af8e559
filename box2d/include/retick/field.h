/* Field tables. One describes a struct to retick, which then validates, hashes, compares and replicates it. */
#ifndef RETICK_FIELD_H
#define RETICK_FIELD_H

#include <retick/handles.h>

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
    RTK_HANDLE, /* an rtk_body, rtk_shape, rtk_joint, rtk_marker or rtk_entity */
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
    double by_default; /* for a parameter: its value if none is given, or if zero is and lies outside its range */
} rtk_field;

/* A whole struct, usually from RTK_LAYOUT. All zeros is an empty one. */
typedef struct rtk_layout {
    const rtk_field* fields; /* in order of offset, and covering every member */
    uint32_t field_count;
    uint32_t size;
} rtk_layout;

// clang-format off
#ifndef RTK_CHECKED_SIZE
/* For each C type, a bit for each field type that may describe it. Any may describe a struct of the game's own. */
#define RTK_BIT(type) (1U << (type))
#define RTK_FLOAT_BITS (RTK_BIT(RTK_FLOAT) | RTK_BIT(RTK_VEC2) | RTK_BIT(RTK_ROTATION))
#define RTK_C_TYPES(X)                                                                                                 \
    X(bool, RTK_BIT(RTK_BOOL))                                                                                         \
    X(char, RTK_BIT(RTK_TEXT) | RTK_BIT(RTK_I8) | RTK_BIT(RTK_U8))                                                     \
    X(signed char, RTK_BIT(RTK_I8))                                                                                    \
    X(unsigned char, RTK_BIT(RTK_U8) | RTK_BIT(RTK_TEXT))                                                              \
    X(short, RTK_BIT(RTK_I16))                                                                                         \
    X(unsigned short, RTK_BIT(RTK_U16))                                                                                \
    X(int, RTK_INT_BITS)                                                                                               \
    X(unsigned, RTK_BIT(RTK_U32))                                                                                      \
    X(long, RTK_BIT(sizeof(long) == 8 ? RTK_I64 : RTK_I32))                                                            \
    X(unsigned long, RTK_BIT(sizeof(long) == 8 ? RTK_U64 : RTK_U32))                                                   \
    X(long long, RTK_BIT(RTK_I64))                                                                                     \
    X(unsigned long long, RTK_BIT(RTK_U64))                                                                            \
    X(float, RTK_FLOAT_BITS)                                                                                           \
    X(double, 0U)                                                                                                      \
    X(rtk_vec2, RTK_FLOAT_BITS)                                                                                        \
    X(rtk_body, RTK_BIT(RTK_HANDLE))                                                                                   \
    X(rtk_shape, RTK_BIT(RTK_HANDLE))                                                                                  \
    X(rtk_joint, RTK_BIT(RTK_HANDLE))                                                                                  \
    X(rtk_marker, RTK_BIT(RTK_HANDLE))                                                                                 \
    X(rtk_entity, RTK_BIT(RTK_HANDLE))

#ifdef _MSC_VER /* whose enums are int, where other compilers' are unsigned */
#define RTK_INT_BITS (RTK_BIT(RTK_I32) | RTK_BIT(RTK_U32))
#else
#define RTK_INT_BITS RTK_BIT(RTK_I32)
#endif

#ifdef __cplusplus
extern "C++" {
template <typename T> struct rtk_field_bits {
    enum : unsigned { value = __is_enum(T) ? RTK_BIT(RTK_FLOAT) - RTK_BIT(RTK_U8) : ~0U };
};
template <typename T, size_t count> struct rtk_field_bits<T[count]> : rtk_field_bits<T> { };
#define RTK_DEFINE_BITS(T, bits) template <> struct rtk_field_bits<T> { enum : unsigned { value = (bits) }; };
RTK_C_TYPES(RTK_DEFINE_BITS)
template <typename T, rtk_field_type type> struct rtk_checked_field {
    static_assert((rtk_field_bits<T>::value & RTK_BIT(type)) != 0, "the member is not of this field type");
    enum : uint32_t { size = sizeof(T) };
};
}
#define RTK_CHECKED_SIZE(Struct, member, type) (rtk_checked_field<decltype(((Struct*)0)->member), (type)>::size)
#else
#define RTK_CHOOSE_BITS(T, bits) T*: (bits), T(*)[]: (bits), /* NOLINT(bugprone-macro-parentheses) */
#define RTK_CHECKED_SIZE(Struct, member, type)                                                                         \
    sizeof(struct {                                                                                                    \
        _Static_assert(_Generic(&((Struct*)0)->member, RTK_C_TYPES(RTK_CHOOSE_BITS) default: ~0U) & RTK_BIT(type),     \
            #member " of " #Struct " is not of the type " #type);                                                      \
        char bytes[sizeof(((Struct*)0)->member)];                                                                      \
    })
#endif
#endif
// clang-format on

/* The start of an rtk_field's initializer:  { RTK_FIELD(Input, move, RTK_FLOAT), .min = -1, .max = 1 }
 *
 * It does not compile if the member is of another type. An enum with no negative value is RTK_U32. */
#define RTK_FIELD(Struct, member, field_type)                                                                          \
    .name = #member, .type = (field_type), .offset = offsetof(Struct, member),                                         \
    .size = RTK_CHECKED_SIZE(Struct, member, field_type)

/* An rtk_layout's initializer, from a struct and the array of its fields. */
#define RTK_LAYOUT(Struct, field_array)                                                                                \
    {                                                                                                                  \
        (field_array), sizeof(field_array) / sizeof((field_array)[0]), sizeof(Struct)                                  \
    }

#endif
