/* JSON from words such as settings.bots=4 and scene=@level.json. */
#pragma once

#include <jansson.h>
#include <retick/base.h>

/* Keys that are among the words of `text_keys` take their value as text, even if it looks like a number. */
bool assign(json_t* object, const char* assignment, const char* text_keys, rtk_error* error);
