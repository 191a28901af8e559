/* Writes a page from its template. Each function writes up to a slot, and returns what follows the slot. */
#pragma once

#include <stdio.h>

const char* template_write_up_to(FILE* file, const char* template, const char* slot);

/* These go on into {{style}} and {{script}}, with what all pages share. */
const char* template_begin_style(FILE* file, const char* template);
const char* template_begin_script(FILE* file, const char* template);
