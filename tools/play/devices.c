#include "tools/play/devices.h"

#include "box2d/base/memory.h"
#include "box2d/base/vec.h"

#define DEAD_ZONE 0.2f
#define AIMING_ZONE 0.4f

static void find_pad(Devices* devices)
{
    if (devices->pad && !SDL_GameControllerGetAttached(devices->pad))
        devices_close(devices);
    for (int i = 0; !devices->pad && i < SDL_NumJoysticks(); i++)
        devices->pad = SDL_IsGameController(i) ? SDL_GameControllerOpen(i) : NULL;
}

/* Those that are plugged in already are announced by events too. */
void devices_open(Devices* devices)
{
    *devices = (Devices) { 0 };
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

void devices_close(Devices* devices)
{
    if (devices->pad)
        SDL_GameControllerClose(devices->pad);
    devices->pad = NULL;
    devices->is_pad_in_use = false;
}

static void tap(Devices* devices, Source source)
{
    devices->is_pad_in_use = is_on_pad(source);
    if (devices->tap_count < MAX_TAPS)
        devices->taps[devices->tap_count++] = source;
}

void devices_handle(Devices* devices, const SDL_Event* event)
{
    if (event->type == SDL_CONTROLLERDEVICEADDED || event->type == SDL_CONTROLLERDEVICEREMOVED)
        find_pad(devices);
    else if (event->type == SDL_KEYDOWN && !event->key.repeat)
        tap(devices, (Source) { SOURCE_KEY, (int)event->key.keysym.scancode });
    else if (event->type == SDL_MOUSEBUTTONDOWN)
        tap(devices, (Source) { SOURCE_MOUSE, event->button.button });
    else if (event->type == SDL_CONTROLLERBUTTONDOWN)
        tap(devices, (Source) { SOURCE_BUTTON, event->cbutton.button });
    else if (event->type == SDL_CONTROLLERAXISMOTION && (float)abs(event->caxis.value) > AIMING_ZONE * INT16_MAX)
        devices->is_pad_in_use = true;
    else if (event->type == SDL_MOUSEMOTION)
        devices->is_pad_in_use = false;
}

void devices_end_frame(Devices* devices)
{
    devices->tap_count = 0;
}

static float axis(const Devices* devices, int code)
{
    return devices->pad ? (float)SDL_GameControllerGetAxis(devices->pad, code) / INT16_MAX : 0;
}

float devices_read(const Devices* devices, Source source)
{
    for (uint32_t i = 0; i < devices->tap_count; i++)
        if (same_source(devices->taps[i], source))
            return 1;
    if (source.kind == SOURCE_KEY)
        return SDL_GetKeyboardState(NULL)[source.code];
    if (source.kind == SOURCE_MOUSE)
        return (float)(SDL_GetMouseState(NULL, NULL) >> (source.code - 1) & 1);
    if (source.kind == NO_SOURCE || !devices->pad)
        return 0;
    if (source.kind == SOURCE_BUTTON)
        return SDL_GameControllerGetButton(devices->pad, source.code);
    float tilt = source.kind == SOURCE_AXIS_UP ? axis(devices, source.code) : -axis(devices, source.code);
    return clamp_float((tilt - DEAD_ZONE) / (1 - DEAD_ZONE), 0, 1);
}

rtk_vec2 devices_aiming_stick(const Devices* devices)
{
    rtk_vec2 tilt = vec(axis(devices, SDL_CONTROLLER_AXIS_RIGHTX), -axis(devices, SDL_CONTROLLER_AXIS_RIGHTY));
    return vec_length(tilt) > AIMING_ZONE ? tilt : vec(0, 0);
}

const char* source_name(Source source)
{
    static const char* const mouse[] = { "", "Left click", "Middle click", "Right click" };
    static const char* const axes[] = { "Left stick", "Left stick", "Right stick", "Right stick", "LT", "RT" };
    static const char* const buttons[] = { "A", "B", "X", "Y", "Back", "Guide", "Start", "L3", "R3", "LB", "RB", "↑",
        "↓", "←", "→" };
    static const char* const arrows[] = { "→", "←", "↓", "↑" };
    if (source.kind == SOURCE_MOUSE)
        return mouse[source.code];
    if (is_on_pad(source))
        return source.kind == SOURCE_BUTTON ? buttons[source.code] : axes[source.code];
    if (source.code >= SDL_SCANCODE_RIGHT && source.code <= SDL_SCANCODE_UP)
        return arrows[source.code - SDL_SCANCODE_RIGHT];
    return source.code == SDL_SCANCODE_LSHIFT ? "Shift" : SDL_GetKeyName(SDL_GetKeyFromScancode(source.code));
}
