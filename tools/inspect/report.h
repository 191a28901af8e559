/* A finding, for people and as JSON. */
#pragma once

#include "tools/inspect/finding.h"

void finding_print(const Finding* finding, const Witnesses* witnesses);
json_t* json_of_finding(const Finding* finding, const Witnesses* witnesses);
