/* Turns what one end of a real match sends into an input that has a puppet send the same. */
#pragma once

#include "tests/fuzz/harness/puppet.h"
#include "tests/fuzz/harness/scenario.h"

typedef struct Wiretap Wiretap;

struct Wiretap {
    bool is_upward; /* it listens to the client */

    /* Adds a message to the seed. With NULL, ENet's datagrams are added whole. */
    void (*add_message)(Wiretap* tap, Channel channel, Slice message);
    void* context;

    Bytes seed;
    Scenario scenario;
    uint64_t waited_until_us;
};

void add_message_as_it_is(Wiretap* tap, Channel channel, Slice message);

/* Plays it, and adds to the seed. */
void wiretap_record(Wiretap* tap, Scenario scenario);
