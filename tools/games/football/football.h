/* Football: two teams of cars, and one ball. This is all that a client needs to know of it, and it should connect with
 * RTK_EXACT. football.c describes these structs to retick, and is the place to start reading. */
#pragma once

#include <retick/game.h>

/* The first defends the goal on the left. */
enum { FOOTBALL_TEAMS = 2 };

typedef struct {
    float move; /* from -1 for left to 1 for right */
    bool jump; /* from the ground, and once more in the air for a flip */
    bool boost;
} FootballInput;

typedef enum { FOOTBALL_KICK_OFF, FOOTBALL_PLAY, FOOTBALL_AFTER_GOAL, FOOTBALL_BREAK } FootballPhase;

typedef struct {
    rtk_body ball;
    rtk_player last_touch[FOOTBALL_TEAMS];
    uint32_t team_score[FOOTBALL_TEAMS]; /* in this round */
    uint32_t round; /* from 1 */
    uint32_t deadline_tick; /* of the round */
    uint32_t pause_tick; /* until which any phase but play lasts */
    uint8_t phase;
} FootballMatch;

typedef struct {
    uint32_t score; /* goals in this round */
    uint8_t team;
    int8_t facing; /* -1 for left, or 1 */
    bool can_flip, is_boosting;
    float fuel; /* from 0 to 1 */
    uint32_t flip_end_tick;
    rtk_joint axles[2]; /* each has a wheel as its body b */
} FootballPlayer;

/* ---- To and from a backend. All zeros is the usual game, which goes on for ever. ---- */

typedef struct {
    uint16_t rounds; /* after which the match ends */
    uint16_t winning_score;
} FootballParameters;

typedef struct {
    uint8_t side; /* 1 for the left, 2 for the right, or 0 for the smaller team */
} FootballTicket;

typedef struct {
    uint32_t rounds_won[FOOTBALL_TEAMS], goals[FOOTBALL_TEAMS];
} FootballResult;

/* ---- Entities, which have no data. They tell a client what to draw. ---- */

enum { FOOTBALL_BALL, FOOTBALL_WHEEL };

/* ---- Events ---- */

/* The first two are about the car, and have no data. */
enum { FOOTBALL_JUMP, FOOTBALL_FLIP, FOOTBALL_KICK, FOOTBALL_GOAL, FOOTBALL_ROUND_OVER };

/* About the ball. */
typedef struct {
    rtk_vec2 at;
    float speed;
} FootballKick;

typedef struct {
    rtk_vec2 at;
    rtk_player scorer; /* the last of the team to touch the ball, or RTK_NOBODY */
    uint8_t team;
} FootballGoal;

typedef struct {
    uint32_t round;
    uint8_t team; /* that won it */
} FootballRoundOver;
