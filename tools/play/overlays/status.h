/* What the session is doing, in words. */
#pragma once

#include "tools/play/session.h"
#include "tools/play/stage.h"

typedef struct {
    char text[200];
} Headline;

/* Such as "Connecting to 192.0.2.1:7777". */
Headline session_headline(const Session* session);

/* Which game, where, and over what link. In a column that starts at `top`, which it moves down. */
void draw_summary(Stage* stage, const Session* session, float* top);

/* Across the middle, while it is not playing or has news of a build. */
void draw_status(Stage* stage, const Session* session);
