/* Short real matches, which seeds are made from, and the server that they were played on. */
#pragma once

#include "client/client.h"
#include "tools/sim/sim.h"

/* An input's first byte. */
typedef uint8_t Setup;

enum { SETUP_EXACT = 1, SETUP_ARENA = 2, SETUP_KEYS = 4, SETUP_ARCHIVE = 8, SETUP_SCENE = 16 };

enum { SCENARIO_TICK_RATE = 20, SCENARIO_TICK_US = 1000000 / SCENARIO_TICK_RATE };

#define SCENARIO_MATCH "m"
#define SCENARIO_ACCOUNT "ada"
#define SCENARIO_TICKET "{\"hat\":3}"

/* The workshop, with a ticket, a marker and things to hide, or arena. */
const Schema* schema_for(Setup setup);

/* Its archive is the scratch folder's "archive", where it records to "server.rtk". */
ServerConfig config_for(Setup setup);

void write_token(const char* match, const char* account, const char* ticket, char text[TOKEN_TEXT_BYTES]);

typedef enum { PLOT_PLAIN, PLOT_REQUESTS, PLOT_DESYNC, PLOT_NEW_LEVEL, PLOT_ENDING, PLOT_COUNT } Plot;

typedef struct {
    Setup setup;
    Plot plot;
    Sim* sim;
    SimClient* client; /* it records to the scratch folder's "client.rtk" */
} Scenario;

Scenario scenario_begin(Setup setup, Plot plot, Conditions conditions);

/* Frees it too. */
void scenario_play(Scenario* scenario);
