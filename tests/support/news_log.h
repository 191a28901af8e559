/* All the news that a simulated client has been given. */
#pragma once

#include "tests/support/sims.h"

#define ANY_TYPE UINT32_MAX

typedef struct {
    ARRAY(rtk_news) items;
} NewsLog;

/* It takes the client's after_frame, and is freed after the simulation. */
NewsLog* keep_news(SimClient* client);
void free_news(NewsLog* log);

uint32_t count_news(const NewsLog* log, rtk_news_kind kind, uint32_t type);

/* The events that a game would have shown: those that were predicted, and those that happened unforeseen. */
uint32_t count_told(const NewsLog* log, uint32_t type);

/* Fails the test if there is none. */
const rtk_news* last_news(const NewsLog* log, rtk_news_kind kind);

/* No id is told twice, and each prediction is confirmed or cancelled once. */
void expect_each_prediction_settled(const NewsLog* log);
