#include "tools/play/draw/lettering.h"

#include "box2d/base/error.h"

#include <fontconfig/fontconfig.h>
#include <math.h>

#define FONT_PATTERN "Inter,sans-serif:weight=180"

static TTF_Font* open_font(void)
{
    FcConfig* config = FcInitLoadConfigAndFonts();
    FcPattern* wanted = FcNameParse((const FcChar8*)FONT_PATTERN);
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern* found = FcFontMatch(config, wanted, &result);
    FcChar8* path = NULL;
    bool has_file = found && FcPatternGetString(found, FC_FILE, 0, &path) == FcResultMatch;
    TTF_Font* font = has_file ? TTF_OpenFont((const char*)path, 12) : NULL;
    if (found)
        FcPatternDestroy(found);
    FcPatternDestroy(wanted);
    FcConfigDestroy(config);
    return font;
}

bool lettering_open(Lettering* lettering, Canvas* canvas, rtk_error* error)
{
    lettering->canvas = canvas;
    if (TTF_Init() != 0)
        return FAIL(error, RTK_ERROR_SYSTEM, "cannot start SDL_ttf: %s", TTF_GetError());
    lettering->font = open_font();
    if (!lettering->font)
        return FAIL(error, RTK_ERROR_SYSTEM, "fontconfig has no font that can be read: install fonts-inter");
    TTF_SetFontHinting(lettering->font, TTF_HINTING_LIGHT_SUBPIXEL);
    TTF_SetFontWrappedAlign(lettering->font, TTF_WRAPPED_ALIGN_CENTER);
    return true;
}

void lettering_close(Lettering* lettering)
{
    FOR_EACH (line, lettering->lines)
        SDL_DestroyTexture(line->texture);
    ARRAY_FREE(lettering->lines);
    TTF_CloseFont(lettering->font);
    TTF_Quit();
}

void lettering_end_frame(Lettering* lettering)
{
    for (uint32_t i = lettering->lines.count; i-- > 0;) {
        Line* line = &lettering->lines.items[i];
        if (line->was_used) {
            line->was_used = false;
        } else {
            SDL_DestroyTexture(line->texture);
            *line = lettering->lines.items[--lettering->lines.count];
        }
    }
}

static void render(const Lettering* lettering, Line* line)
{
    const SDL_Color white = { 255, 255, 255, 255 };
    TTF_SetFontSize(lettering->font, line->size);
    SDL_Surface* surface = line->wrap
        ? TTF_RenderUTF8_Blended_Wrapped(lettering->font, line->text, white, (Uint32)line->wrap)
        : TTF_RenderUTF8_Blended(lettering->font, line->text, white);
    if (!surface)
        return;
    line->texture = SDL_CreateTextureFromSurface(lettering->canvas->renderer, surface);
    line->extent = vec((float)surface->w, (float)surface->h);
    SDL_FreeSurface(surface);
}

/* Empty text has no texture. */
static const Line* find_line(Lettering* lettering, Type type, const char* text)
{
    float point = lettering->canvas->screen.scale;
    Line wanted = { .size = (int)lroundf(type.size * point), .wrap = (int)(type.wrap * point), .was_used = true };
    (void)snprintf(wanted.text, sizeof wanted.text, "%s", text);
    text_make_printable(wanted.text);
    FOR_EACH (line, lettering->lines)
        if (line->size == wanted.size && line->wrap == wanted.wrap && strcmp(line->text, wanted.text) == 0) {
            line->was_used = true;
            return line;
        }
    render(lettering, &wanted);
    ARRAY_PUSH(lettering->lines) = wanted;
    return &lettering->lines.items[lettering->lines.count - 1];
}

rtk_vec2 lettering_measure(Lettering* lettering, Type type, const char* text)
{
    return vec_scale(find_line(lettering, type, text)->extent, 1 / lettering->canvas->screen.scale);
}

static void stamp(const Canvas* canvas, const Line* line, rtk_vec2 corner, Colour colour)
{
    SDL_SetTextureColorMod(line->texture, (Uint8)(colour >> 24), (Uint8)(colour >> 16), (Uint8)(colour >> 8));
    SDL_SetTextureAlphaMod(line->texture, (Uint8)colour);
    SDL_RenderCopyF(canvas->renderer, line->texture, NULL,
        &(SDL_FRect) { roundf(corner.x), roundf(corner.y), line->extent.x, line->extent.y });
}

rtk_vec2 letter(Lettering* lettering, rtk_vec2 at, Type type, const char* format, ...)
{
    char text[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    Canvas* canvas = lettering->canvas;
    const Line* line = find_line(lettering, type, text);
    if (!line->texture)
        return vec(0, 0);
    rtk_vec2 anchor = vec(line->extent.x * (float)type.alignment / ALIGN_RIGHT, line->extent.y / 2);
    rtk_vec2 corner = vec_sub(lens_to_pixels(canvas->lens, at), anchor);
    canvas_flush(canvas);
    if (type.has_shadow)
        stamp(canvas, line, vec_add(corner, vec(0, ceilf((float)line->size / 16))),
            faded(NIGHT, 0.7f * (float)(type.colour & 0xFF) / 255));
    stamp(canvas, line, corner, type.colour);
    return vec_scale(line->extent, 1 / canvas->screen.scale);
}
