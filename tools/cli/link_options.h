/* The options that describe a bad link, for each command that has one. */
#pragma once

#include "server/cli/options.h"
#include "server/host/conditions.h"

/* A perfect link, with the defaults spelt out so that --help shows them. */
#define LINK_DEFAULTS                                                                                                  \
    {                                                                                                                  \
        .queue_ms = DEFAULT_QUEUE_MS, .spike_length_ms = DEFAULT_SPIKE_LENGTH_MS                                       \
    }

// clang-format off
#define LINK_OPTIONS(link)                                                                                             \
    { "rtt", "MS", "The round trip", .number = &(link).rtt_ms, .max = 1000 },                                          \
    { "jitter", "MS", "Each way takes up to this much more or less", .number = &(link).jitter_ms, .max = 500 },        \
    { "loss", "PERCENT", "Of the datagrams, each way", .number = &(link).loss_percent, .max = 100 },                   \
    { "burst", "N", "Lose the same share in runs of this many datagrams on average, and not each by itself",           \
        .number = &(link).loss_burst, .min = 1, .max = 1000 },                                                         \
    { "duplicate", "PERCENT", "Of the datagrams arrive twice", .number = &(link).duplicate_percent, .max = 100 },      \
    { "reorder", "PERCENT", "Of the datagrams are held back, so that later ones overtake them",                        \
        .number = &(link).reorder_percent, .max = 50 },                                                                \
    { "down-kbits", "N", "Limit what each client receives to N kbit/s, UDP and IP headers included",                   \
        .number = &(link).down_kbits, .min = 1, .max = 1e7 },                                                          \
    { "up-kbits", "N", "Limit what each client sends to N kbit/s, UDP and IP headers included",                        \
        .number = &(link).up_kbits, .min = 1, .max = 1e7 },                                                            \
    { "queue", "MS", "Drop a datagram that would wait longer than this for --down-kbits or --up-kbits",                \
        .number = &(link).queue_ms, .min = 1, .max = 5000 },                                                           \
    { "spike", "MS", "Each way takes this much longer during a spike; needs --spike-every",                            \
        .number = &(link).spike_ms, .min = 1, .max = 5000 },                                                           \
    { "spike-every", "MS", "From the start of one spike to the next, and until the first",                             \
        .number = &(link).spike_every_ms, .min = 1, .max = 3600000 },                                                  \
    { "spike-length", "MS", "How long a spike lasts", .number = &(link).spike_length_ms, .min = 1, .max = 60000 },     \
    { "outage", "MS", "Lose everything, both ways, for this long; needs --outage-every",                               \
        .number = &(link).outage_ms, .min = 1, .max = 60000 },                                                         \
    { "outage-every", "MS", "From the start of one outage to the next, and until the first",                           \
        .number = &(link).outage_every_ms, .min = 1, .max = 3600000 }
// clang-format on

/* Refuses options that contradict each other or would do nothing. */
bool link_options_check(const Conditions* link, rtk_error* error);
