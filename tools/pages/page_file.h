/* A page as one HTML file that needs nothing else. */
#pragma once

#include "tools/pages/page.h"

/* To call before the work, which may be long. It refuses a path that cannot be written, is one of the inputs, or holds
 * a recording. NULL ends the inputs, and the game may be NULL. */
bool page_file_check(const char* path, const char* const* inputs, const char* game, rtk_error* error);

bool page_file_write(const WebPage* page, const char* path, rtk_error* error);
