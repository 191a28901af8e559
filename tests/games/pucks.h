#pragma once

#include <retick/game.h>

typedef struct {
    rtk_vec2 move, aim, target;
    bool jump, honk;
    int8_t gear;
    char motto[5];
} PucksInput;

typedef struct {
    rtk_vec2 move, aim, target;
    int32_t score; /* jumps */
    uint8_t team;
    int8_t gear;
    bool honk;
} PucksPlayer;
