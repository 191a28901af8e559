/* The last seconds of the client's statistics, as graphs. */
#pragma once

#include "tools/play/stage.h"

enum { NET_SAMPLES = 100, NET_SAMPLE_US = 100000 };

typedef enum {
    NET_RTT,
    NET_LOSS_DOWN,
    NET_LOSS_UP,
    NET_BYTES_DOWN,
    NET_BYTES_UP,
    NET_ROLLBACKS,
    NET_CORRECTIONS,
    NET_SERIES
} NetSeries;

/* A zeroed one is empty. */
typedef struct {
    float samples[NET_SERIES][NET_SAMPLES]; /* the newest last; counts are by the second */
    rtk_client_stats latest;
    uint64_t sampled_us;
} NetGraph;

void net_graph_sample(NetGraph* graph, const rtk_client_stats* stats, uint64_t now_us);

/* Over the last second. */
float net_graph_mean(const NetGraph* graph, NetSeries series);

/* In a column that starts at `top`, which it moves down. */
void net_graph_draw(const NetGraph* graph, Stage* stage, float* top);
