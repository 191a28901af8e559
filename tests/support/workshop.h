/* A game for tests that uses all of the game API: players throw short-lived stones, hang from ropes and zap each
 * other from above, and the match drops crates that no client can foresee. */
#pragma once

#include <retick/game.h>

typedef struct {
    float move, aim;
    bool fire, hook, zap;
    float zap_x;
} WorkshopInput;

typedef enum { DEED_NOTE, DEED_CHANGE_LEVEL, DEED_END, DEED_KICK_SELF, DEED_TELEPORT } Deed;

typedef struct {
    uint8_t deed;
    uint32_t number;
} WorkshopCommand;

typedef struct {
    uint64_t seconds;
    int16_t tallies[200]; /* too wide for one unit */
    char motto[21];
    uint32_t secret;
} WorkshopMatch;

typedef struct {
    uint32_t shots;
    float travel, aim;
    rtk_joint rope;
    uint32_t zaps, viewed_zaps, hits;
    uint32_t notes, last_note, note_tick;
    uint32_t pocket; /* owner_only: a thousand more than the slot */
} WorkshopPlayer;

enum { STONE, CRATE };

/* Each one's data is a uint32_t: the count of the player's throws, the player who was hit, and the one who entered. */
enum { THROWN, ZAPPED, ENTERED };

/* A sensor, two metres wide. */
#define TRIGGER_X (-30.0f)

extern const rtk_game WORKSHOP;
