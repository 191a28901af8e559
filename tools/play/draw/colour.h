#pragma once

#include "box2d/base/vec.h"

/* 0xRRGGBBAA */
typedef uint32_t Colour;

#define WHITE 0xFFFFFFFFU
#define BLACK 0x000000FFU
#define PAPER 0xF1F4FAFFU /* text */
#define SLATE 0x9AA6BFFFU /* lesser text */
#define NIGHT 0x0B0F1AFFU /* panels and outlines */
#define AMBER 0xFFC24BFFU
#define CORAL 0xFF6B6BFFU
#define MINT 0x5BE3A8FFU
#define SKY 0x58B9FFFFU
#define VIOLET 0xC08CFFFFU

static inline Colour mixed(Colour from, Colour to, float share)
{
    Colour result = 0;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        float a = (float)(from >> shift & 0xFF), b = (float)(to >> shift & 0xFF);
        result |= (Colour)(a + (b - a) * clamp_float(share, 0, 1)) << shift;
    }
    return result;
}

static inline Colour faded(Colour colour, float opacity)
{
    return mixed(colour & ~0xFFU, colour, opacity);
}
