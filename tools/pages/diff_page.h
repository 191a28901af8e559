/* A page of a finding. */
#pragma once

#include "tools/inspect/finding.h"
#include "tools/pages/page.h"

/* Initialises the page, and shows as much as the witnesses allow. The rules may be NULL. */
void page_of_finding(WebPage* page, const Finding* finding, const Witnesses* witnesses, const Rules* rules);
