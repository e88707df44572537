#include "image/label.h"

#include "base/memory.h"
#include "image/pixels.h"

#include <math.h>
#include <stb_truetype.h>

/* The assembler copies in the font's file. Its pages are not read until a label is drawn. */
__asm__(".pushsection .rodata\n"
        ".globl ph_label_font\n"
        ".hidden ph_label_font\n"
        "ph_label_font: .incbin \"" LABEL_FONT "\"\n"
        ".popsection");
extern const unsigned char ph_label_font[] __attribute__((visibility("hidden")));

/* To the next character, in the font's units. */
static float advance(const stbtt_fontinfo *font, const wchar_t *text) {
    int width, bearing;
    stbtt_GetCodepointHMetrics(font, (int)text[0], &width, &bearing);
    return (float)(width + stbtt_GetCodepointKernAdvance(font, (int)text[0], (int)text[1]));
}

static void lay_ink(const phong_image *image, int x, int y, const uint8_t ink[3], int cover) {
    if (x < 0 || y < 0 || x >= image->width || y >= image->height)
        return;
    uint8_t *pixel = image_row(image, (size_t)y) + 4 * (size_t)x;
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)((pixel[i] * (255 - cover) + ink[i] * cover + 127) / 255);
}

static bool draw_character(const phong_image *image, const stbtt_fontinfo *font, int character,
                           float scale, float x, const label *line) {
    const float shift = x - floorf(x);
    int left, top, right, bottom;
    stbtt_GetCodepointBitmapBoxSubpixel(font, character, scale, scale, shift, 0, &left, &top,
                                        &right, &bottom);
    const int width = right - left, height = bottom - top;
    uint8_t *cover = ph_alloc_zeroed((size_t)width, (size_t)height);
    if (!cover)
        return false;
    stbtt_MakeCodepointBitmapSubpixel(font, cover, width, height, width, scale, scale, shift, 0,
                                      character);
    for (int i = 0; i < width * height; i++)
        lay_ink(image, (int)floorf(x) + left + i % width, (int)lroundf(line->y) + top + i / width,
                line->ink, cover[i]);
    free(cover);
    return true;
}

bool ph_draw_label(const phong_image *image, const label *line) {
    stbtt_fontinfo font = {0};
    if (!stbtt_InitFont(&font, ph_label_font, 0))
        return false;
    float length = 0;
    for (const wchar_t *next = line->text; *next; next++)
        length += advance(&font, next);
    const float scale =
        fminf(stbtt_ScaleForMappingEmToPixels(&font, line->size), line->room / fmaxf(length, 1));
    float x = line->x - (line->centred ? scale * length / 2 : 0);
    for (const wchar_t *next = line->text; *next; next++) {
        if (!draw_character(image, &font, (int)*next, scale, x, line))
            return false;
        x += scale * advance(&font, next);
    }
    return true;
}
