#include "tools/play/overlays/net_graph.h"

#include "tools/play/overlays/panel.h"

#include <math.h>

#define PLOT_HEIGHT 26.0f
#define ROW_HEIGHT 49.0f

void net_graph_sample(NetGraph* graph, const rtk_client_stats* stats, uint64_t now_us)
{
    if (now_us < graph->sampled_us + NET_SAMPLE_US)
        return;
    const rtk_client_stats* last = &graph->latest;
    float rate = graph->sampled_us ? 1e6f / (float)(now_us - graph->sampled_us) : 0;
    const float sample[NET_SERIES] = { [NET_RTT] = stats->rtt_ms,
        [NET_LOSS_DOWN] = stats->loss_down_percent,
        [NET_LOSS_UP] = stats->loss_up_percent,
        [NET_BYTES_DOWN] = rate * (float)(stats->bytes_received - last->bytes_received) / 1000,
        [NET_BYTES_UP] = rate * (float)(stats->bytes_sent - last->bytes_sent) / 1000,
        [NET_ROLLBACKS] = rate * (float)(stats->rollbacks - last->rollbacks),
        [NET_CORRECTIONS] = rate * (float)(stats->corrections - last->corrections) };
    for (int series = 0; series < NET_SERIES; series++) {
        float* samples = graph->samples[series];
        memmove(samples, samples + 1, (NET_SAMPLES - 1) * sizeof *samples);
        samples[NET_SAMPLES - 1] = sample[series];
    }
    graph->latest = *stats;
    graph->sampled_us = now_us;
}

float net_graph_mean(const NetGraph* graph, NetSeries series)
{
    enum { COUNT = 1000000 / NET_SAMPLE_US };
    float sum = 0;
    for (int i = NET_SAMPLES - COUNT; i < NET_SAMPLES; i++)
        sum += graph->samples[series][i];
    return sum / COUNT;
}

typedef struct {
    NetSeries series;
    Colour colour;
    const char* mark; /* before its value; NULL for no trace */
} Trace;

typedef struct {
    const char *name, *unit;
    int decimals;
    float least_ceiling;
    bool has_bars;
    Trace traces[2];
} Plot;

static const Plot PLOTS[] = {
    { "Round trip", "ms", 0, 50, false, { { NET_RTT, MINT, "" } } },
    { "Loss", "%", 1, 10, false, { { NET_LOSS_DOWN, SKY, "↓ " }, { NET_LOSS_UP, VIOLET, "↑ " } } },
    { "Traffic", "kB/s", 1, 5, false, { { NET_BYTES_DOWN, SKY, "↓ " }, { NET_BYTES_UP, VIOLET, "↑ " } } },
    { "Rollbacks, corrections", "/s", 0, 20, true, { { NET_ROLLBACKS, AMBER, "" }, { NET_CORRECTIONS, CORAL, "" } } },
};

/* The next of 1, 2, 5, 10 and so on. */
static float ceiling_of(const NetGraph* graph, const Plot* plot)
{
    float most = plot->least_ceiling;
    for (const Trace* trace = plot->traces; trace < plot->traces + 2 && trace->mark; trace++)
        for (int i = 0; i < NET_SAMPLES; i++)
            most = max_float(most, graph->samples[trace->series][i]);
    float decade = powf(10, floorf(log10f(most)));
    return decade * (most <= decade ? 1.0f : most <= 2 * decade ? 2.0f : most <= 5 * decade ? 5.0f : 10.0f);
}

static void draw_trace(Canvas* canvas, const float* samples, const Plot* plot, Colour colour, Bounds box, float ceiling)
{
    float step = (box.upper.x - box.lower.x) / (NET_SAMPLES - 1);
    for (int i = 1; i < NET_SAMPLES; i++) {
        float x = box.lower.x + step * (float)i;
        rtk_vec2 from = vec(x - step, box.upper.y - PLOT_HEIGHT * samples[i - 1] / ceiling);
        rtk_vec2 to = vec(x, box.upper.y - PLOT_HEIGHT * samples[i] / ceiling);
        if (!plot->has_bars)
            canvas_fill(canvas, figure_line(from, to, 1.4f), colour);
        else if (samples[i] > 0)
            canvas_fill(canvas, figure_line(vec(x, box.upper.y), to, 1.5f), colour);
    }
}

static void draw_plot(const NetGraph* graph, Stage* stage, const Plot* plot, float top)
{
    const float scale_width = 24;
    float left = MARGIN + PADDING, right = MARGIN + COLUMN_WIDTH - PADDING, ceiling = ceiling_of(graph, plot);
    Bounds box = { vec(left, top + 18), vec(right - scale_width, top + 18 + PLOT_HEIGHT) };
    canvas_fill(stage->canvas, figure_box(box.lower, vec_sub(box.upper, box.lower), 2), faded(WHITE, 0.05f));
    for (const Trace* trace = plot->traces; trace < plot->traces + 2 && trace->mark; trace++)
        draw_trace(stage->canvas, graph->samples[trace->series], plot, trace->colour, box, ceiling);

    Type type = { 11, .colour = SLATE };
    letter(stage->lettering, vec(left, top + 8), type, "%s", plot->name);
    type.alignment = ALIGN_RIGHT;
    letter(stage->lettering, vec(right, box.lower.y + 4), (Type) { 9, faded(SLATE, 0.7f), .alignment = ALIGN_RIGHT },
        "%.0f", (double)ceiling);
    right -= letter(stage->lettering, vec(right, top + 8), type, "%s", plot->unit).x + 4;
    for (int i = plot->traces[1].mark ? 1 : 0; i >= 0; i--) {
        const Trace* trace = &plot->traces[i];
        type.colour = trace->colour;
        right -= 8
            + letter(stage->lettering, vec(right, top + 8), type, "%s%.*f", trace->mark, plot->decimals,
                (double)net_graph_mean(graph, trace->series))
                  .x;
    }
}

void net_graph_draw(const NetGraph* graph, Stage* stage, float* top)
{
    const rtk_client_stats* stats = &graph->latest;
    const size_t count = COUNT_OF(PLOTS);
    float height = 6 + ROW_HEIGHT * (float)count + 22;
    draw_panel(stage->canvas, vec(MARGIN, *top), vec(COLUMN_WIDTH, height), 1);
    for (size_t i = 0; i < count; i++)
        draw_plot(graph, stage, &PLOTS[i], *top + 6 + ROW_HEIGHT * (float)i);
    rtk_vec2 foot = vec(MARGIN + PADDING, *top + height - 14);
    if (stats->hash_mismatches > 0)
        letter(stage->lettering, foot, (Type) { 11, .colour = CORAL }, "Hash mismatches: %llu",
            (unsigned long long)stats->hash_mismatches);
    else if (stage->own != RTK_NOBODY)
        letter(stage->lettering, foot, (Type) { 11, .colour = SLATE }, "%u ticks ahead; the rest is %.0f ms behind",
            stats->tick - MIN(stats->server_tick, stats->tick), (double)stats->interpolation_ms);
    *top += height + GAP;
}
