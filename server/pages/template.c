#include "server/pages/template.h"

#include "server/pages/embed.h"

#include <string.h>

EMBED_TEXT(COMMON_CSS, "server/pages/common.css");
EMBED_TEXT(COMMON_JS, "server/pages/common.js");
EMBED_TEXT(WORLD_VIEW_JS, "server/pages/world_view.js");
EMBED_TEXT(STAGE_JS, "server/pages/stage.js");

const char* template_write_up_to(FILE* file, const char* template, const char* slot)
{
    const char* at = strstr(template, slot);
    (void)fwrite(template, 1, (size_t)(at - template), file);
    return at + strlen(slot);
}

const char* template_begin_style(FILE* file, const char* template)
{
    const char* rest = template_write_up_to(file, template, "{{style}}");
    (void)fputs(COMMON_CSS, file);
    return rest;
}

const char* template_begin_script(FILE* file, const char* template)
{
    const char* rest = template_write_up_to(file, template, "{{script}}");
    (void)fprintf(file, "%s%s%s", COMMON_JS, WORLD_VIEW_JS, STAGE_JS);
    return rest;
}
