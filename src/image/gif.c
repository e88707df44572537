/* giflib writes each frame as a file of its own, from which the start and end are cut. So threads
 * can compress frames side by side. */
#include "image/gif.h"

#include "image/encoders.h"

#include <gif_lib.h>

typedef struct gif_sink {
    byte_buffer *part;
    bool failed; /* giflib overlooks some short writes */
} gif_sink;

static int collect(GifFileType *gif, const GifByteType *bytes, int count) {
    gif_sink *sink = gif->UserData;
    sink->failed |= !bytes_append(sink->part, bytes, (size_t)count);
    return count;
}

static bool put_screen(GifFileType *gif, const color_palette *palette, const phong_image *image) {
    GifColorType colors[PALETTE_SIZE] = {{0}};
    for (int i = 0; i < palette->count; i++)
        colors[i] = (GifColorType){(GifByteType)palette->channels[0][i],
                                   (GifByteType)palette->channels[1][i],
                                   (GifByteType)palette->channels[2][i]};
    colors[palette->count] = (GifColorType){255, 255, 255}; /* for readers that drop alpha */
    const int bits = GifBitSize(palette->count + 1);
    const ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors};
    EGifSetGifVersion(gif, true);
    return EGifPutScreenDesc(gif, image->width, image->height, 8, palette->count, &map);
}

static bool put_endless_loop(GifFileType *gif) {
    return EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(gif, 3, (const uint8_t[]){1, 0, 0}) &&
           EGifPutExtensionTrailer(gif);
}

/* Each frame is wiped before the next, or it would show through that one's transparent pixels. */
static bool put_control(GifFileType *gif, int centiseconds, int transparent) {
    GifByteType control[4];
    EGifGCBToExtension(&(GraphicsControlBlock){.DisposalMode = DISPOSE_BACKGROUND,
                                               .DelayTime = centiseconds,
                                               .TransparentColor = transparent},
                       control);
    return EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, sizeof control, control);
}

static bool put_pixels(GifFileType *gif, ditherer *colors, const phong_image *image) {
    uint8_t *row = ph_alloc((size_t)image->width, 1);
    bool done = row && EGifPutImageDesc(gif, 0, 0, image->width, image->height, false, NULL);
    for (size_t y = 0; done && y < (size_t)image->height; y++) {
        ph_dither_row(colors, image, y, row);
        done = EGifPutLine(gif, row, image->width);
    }
    free(row);
    return done;
}

bool ph_encode_gif_frame(ditherer *colors, const gif_frame *frame, byte_buffer *part) {
    gif_sink sink = {part};
    GifFileType *gif = EGifOpen(&sink, collect, NULL);
    if (!gif)
        return false;
    part->size = 0;
    bool done = put_screen(gif, &colors->palette, frame->image);
    if (!frame->is_first)
        part->size = 0;
    else if (!frame->is_last)
        done = done && put_endless_loop(gif);
    done = done && put_control(gif, frame->centiseconds, colors->palette.count) &&
           put_pixels(gif, colors, frame->image);
    const size_t before_end = part->size;
    done &= EGifCloseFile(gif, NULL) == GIF_OK;
    if (!frame->is_last)
        part->size = before_end;
    return done && !sink.failed;
}

phong_status ph_encode_gif(const phong_image *image, const image_encoding *encoding, pool *workers,
                           byte_buffer *file, phong_error *error) {
    (void)encoding, (void)workers;
    color_census census = {0};
    ditherer *colors = ph_census_add(&census, image) ? ph_ditherer_create(&census) : NULL;
    const bool done = colors && ph_encode_gif_frame(colors, &(gif_frame){image, true, true}, file);
    free(census.slots);
    free(colors);
    return done ? PHONG_OK : FAIL_MEMORY(error);
}
