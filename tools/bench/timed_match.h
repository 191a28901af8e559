/* A benchmark's match, with the server's ticks and one client's frames timed apart. The server's time has all that it
 * does with what it receives and sends, encryption included, but no system calls. */
#pragma once

#include "tools/bench/bench_match.h"
#include "tools/bench/survey.h"

typedef struct {
    Summary tick;
    Summary update, calm_update, replaying_update; /* all of them, and then by whether any tick was run again */
    Summary poses;
} MatchTimes;

/* With a round trip of 100 ms, and the highest budget. */
BenchMatchDesc timed_match_desc(const BenchGame* game, uint32_t client_count, rtk_mode mode);

/* Runs so many ticks, and times the first client. */
bool time_ticks(BenchMatch* match, uint32_t count, MatchTimes* times, rtk_error* error);

/* Runs until a client that has just been added plays. */
bool time_joining(BenchMatch* match, SimClient* client, MatchTimes* times, rtk_error* error);

/* Opens the match, lets all join and the world settle, and times it. */
bool time_match(BenchMatchDesc desc, uint32_t settle_ticks, uint32_t ticks, MatchTimes* times, rtk_error* error);

/* Without the timing. Whether or not it succeeds, close it. */
bool start_match(BenchMatch* match, BenchMatchDesc desc, uint32_t settle_ticks, rtk_error* error);
