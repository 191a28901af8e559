/* The keyboard, the mouse and a gamepad, as things that can be pressed. */
#pragma once

#include <SDL.h>
#include <retick/base.h>

typedef enum { NO_SOURCE, SOURCE_KEY, SOURCE_MOUSE, SOURCE_BUTTON, SOURCE_AXIS_UP, SOURCE_AXIS_DOWN } SourceKind;

/* The last three kinds are a gamepad's. Keys go by their place, so that WASD is a cross on any layout. */
typedef struct {
    SourceKind kind;
    int code;
} Source;

// clang-format off
#define KEY(name) { SOURCE_KEY, SDL_SCANCODE_##name }
#define MOUSE(name) { SOURCE_MOUSE, SDL_BUTTON_##name }
#define BUTTON(name) { SOURCE_BUTTON, SDL_CONTROLLER_BUTTON_##name }
#define AXIS_UP(name) { SOURCE_AXIS_UP, SDL_CONTROLLER_AXIS_##name }
#define AXIS_DOWN(name) { SOURCE_AXIS_DOWN, SDL_CONTROLLER_AXIS_##name }
// clang-format on

enum { MAX_TAPS = 16 };

typedef struct {
    SDL_GameController* pad; /* NULL while none is plugged in */
    bool is_pad_in_use; /* it was touched more recently than the keyboard and the mouse */
    Source taps[MAX_TAPS]; /* pressed in this frame, even if they are up again by its end */
    uint32_t tap_count;
} Devices;

/* A machine on which gamepads cannot work still has its keyboard, so this never fails. */
void devices_open(Devices* devices);
void devices_close(Devices* devices);

void devices_handle(Devices* devices, const SDL_Event* event);
void devices_end_frame(Devices* devices);

/* From 0 to 1. */
float devices_read(const Devices* devices, Source source);

/* With y up. It is zero unless the stick is well off centre. */
rtk_vec2 devices_aiming_stick(const Devices* devices);

static inline bool is_on_pad(Source source)
{
    return source.kind >= SOURCE_BUTTON;
}

static inline bool same_source(Source a, Source b)
{
    return a.kind == b.kind && a.code == b.code;
}

/* It lasts until the next call. */
const char* source_name(Source source);
