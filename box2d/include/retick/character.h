/* A controller for a body that walks instead of tumbling. Each step moves it by its wanted velocity, sliding along what
 * is in the way, riding what it stands on, and passing one-way platforms from their open sides. Gravity is the game's
 * to add. <retick/world.h> says how calls fail. */
#ifndef RETICK_CHARACTER_H
#define RETICK_CHARACTER_H

#include <retick/handles.h>

/* How a character moves. Start from rtk_character_defaults. */
typedef struct rtk_character_desc {
    rtk_vec2 up; /* (0, 1) */
    float max_slope; /* pi / 4: anything steeper is a wall */
    float skin; /* 0.01: the gap that it keeps */
    uint32_t max_slides; /* 4 in a step, up to 16 */
    float snap_length; /* 0: how far it reaches down to stay on stairs and slopes, unless it is rising */
    bool slides_on_ceiling; /* true; otherwise a ceiling ends all of its upward motion */
    uint32_t mask; /* every layer: those that block it */
} rtk_character_desc;

/* What the last step made of a character. */
typedef struct rtk_character {
    /* What was wanted, less what floors, walls and ceilings took. It holds for the next step unless it is set again. */
    rtk_vec2 velocity;
    rtk_vec2 real_velocity; /* how it moved in the last step, with what carried it */
    rtk_vec2 floor_normal;
    rtk_body floor;
    bool on_floor, on_wall, on_ceiling;
} rtk_character;

/* A description with the defaults above. */
RTK_API rtk_character_desc rtk_character_defaults(void);

/* Gives a body a controller, or changes it; NULL takes it away. It acts while the body is kinematic and enabled. It
 * moves the body's first solid shape if that is round, and otherwise the capsule inside that shape's bounds. */
RTK_API bool rtk_character_change(rtk_world* world, rtk_body body, const rtk_character_desc* desc);
RTK_API rtk_character_desc rtk_character_describe(rtk_world* world, rtk_body body);

/* Sets the velocity that it wants, and wakes it. Fails for a body with no controller. */
RTK_API bool rtk_character_set_velocity(rtk_world* world, rtk_body body, rtk_vec2 velocity);

/* Fails for a body with no controller. */
RTK_API rtk_character rtk_character_read(rtk_world* world, rtk_body body);

#endif
