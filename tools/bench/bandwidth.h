/* What real clients are sent while they play a scene, over a clean link with a round trip of 100 ms. */
#pragma once

#include "tools/bench/bench_match.h"

enum { BANDWIDTH_RTT_MS = 100, BANDWIDTH_THIN_TICKS = 600, BANDWIDTH_EXACT_TICKS = 120 };

typedef struct {
    const SceneRecipe* recipe;
    Scene* file; /* if there is no recipe */
    uint32_t player_count;
    uint32_t thin_client_count; /* the server plays the others alike, which saves time in a large scene */
} BandwidthScene;

/* Means for one client and tick. */
typedef struct {
    double delta_bytes; /* all that follows a message's header: units, the speeds of near bodies, and the hash */
    double payload_bytes; /* of UDP: with the header, ENet and encryption */
    double zstd_delta_bytes, zstd_poses_bytes; /* of the same states, with every body's speeds and with none */
    double baseline_age_ticks;
    double cut_percent; /* of the ticks, in which the highest budget still left something out */
} ThinBandwidth;

bool bench_thin_bandwidth(const BandwidthScene* scene, ThinBandwidth* result, rtk_error* error);
bool bench_exact_bandwidth(const BandwidthScene* scene, bool is_analog, double* payload_bytes, rtk_error* error);
