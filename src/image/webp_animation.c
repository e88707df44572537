#include "image/webp_animation.h"

#include "image/pixels.h"

enum {
    TAG_BYTES = 4,
    CHUNK_HEAD_BYTES = 8,
    RIFF_HEAD_BYTES = 12,
    FEATURES_BYTES = 10, /* in a VP8X chunk */
    LOOP_BYTES = 6,      /* in an ANIM chunk */
    PLACING_BYTES = 16,  /* in an ANMF chunk, before its picture */
    IS_ANIMATED = 0x02,
    HAS_ALPHA = 0x10,
    REPLACES_THE_CANVAS = 0x02 /* and is not blended over it */
};

/* These return the place after what they have written. Numbers start with their low byte. */
static uint8_t *put_number(uint8_t *at, uint64_t number, int bytes) {
    for (int i = 0; i < bytes; i++)
        *at++ = (uint8_t)(number >> 8 * i);
    return at;
}

static uint8_t *start_chunk(uint8_t *at, const char *tag, uint64_t size) {
    return put_number(mempcpy(at, tag, TAG_BYTES), size, 4);
}

static uint8_t *put_size(uint8_t *at, int width, int height) {
    return put_number(put_number(at, (uint64_t)width - 1, 3), (uint64_t)height - 1, 3);
}

void ph_webp_animation_head(int width, int height, uint64_t file_bytes,
                            uint8_t head[WEBP_HEAD_BYTES]) {
    uint8_t *at = start_chunk(head, "RIFF", file_bytes - CHUNK_HEAD_BYTES);
    at = start_chunk(mempcpy(at, "WEBP", TAG_BYTES), "VP8X", FEATURES_BYTES);
    at = put_size(put_number(at, IS_ANIMATED | HAS_ALPHA, 4), width, height);
    /* A transparent canvas, and no end to the loop. */
    (void)put_number(start_chunk(at, "ANIM", LOOP_BYTES), 0, LOOP_BYTES);
}

/* The pixels that a frame replaces. Its left and top are even, as the format needs. */
typedef struct patch {
    size_t left, top;
    phong_image image;
} patch;

static bool same_pixel(const uint8_t *row, const uint8_t *other, size_t x) {
    return memcmp(row + 4 * x, other + 4 * x, 4) == 0;
}

/* A frame cannot be empty, so one that changes nothing gets a single pixel. */
static patch find_change(const phong_image *image, const phong_image *before) {
    const size_t width = (size_t)image->width;
    size_t left = width, right = 0, top = SIZE_MAX, bottom = 0;
    for (size_t y = 0; y < (size_t)image->height; y++) {
        const uint8_t *row = image_row(image, y), *old = image_row(before, y);
        if (memcmp(row, old, 4 * width) == 0)
            continue;
        size_t first = 0, end = width;
        while (first < left && same_pixel(row, old, first))
            first++;
        while (end > right && same_pixel(row, old, end - 1))
            end--;
        left = first, right = end, top = MIN(top, y), bottom = y + 1;
    }
    if (bottom == 0)
        return (patch){.image = image_part(image, 0, 0, 1, 1)};
    left -= left % 2, top -= top % 2;
    return (patch){left, top,
                   image_part(image, left, top, (int)(right - left), (int)(bottom - top))};
}

/* A still picture's chunks serve as they are, but for the one that announces its alpha. */
static bool wrap_picture(const byte_buffer *still, const patch *place, int milliseconds,
                         byte_buffer *part) {
    size_t start = RIFF_HEAD_BYTES;
    if (memcmp(still->data + start, "VP8X", TAG_BYTES) == 0)
        start += CHUNK_HEAD_BYTES + FEATURES_BYTES;
    uint8_t head[CHUNK_HEAD_BYTES + PLACING_BYTES];
    uint8_t *at = start_chunk(head, "ANMF", PLACING_BYTES + still->size - start);
    at = put_number(put_number(at, place->left / 2, 3), place->top / 2, 3);
    at = put_size(at, place->image.width, place->image.height);
    *put_number(at, (uint64_t)milliseconds, 3) = REPLACES_THE_CANVAS;
    part->size = 0;
    return bytes_append(part, head, sizeof head) &&
           bytes_append(part, still->data + start, still->size - start);
}

/* Lossy frames are whole, or the ripples round an earlier outline would stay in view. */
phong_status ph_encode_webp_frame(const webp_frame *frame, image_encoding encoding,
                                  byte_buffer *part, phong_error *error) {
    const bool is_cropped = frame->before && !encoding.quality;
    const patch place =
        is_cropped ? find_change(frame->image, frame->before) : (patch){.image = *frame->image};
    if (is_cropped && encoding.compression == COMPRESS_FAST)
        encoding.compression = COMPRESS_CROPPED;
    byte_buffer still = {0};
    phong_status status = ph_encode_image(&place.image, &encoding, NULL, &still, error);
    if (status == PHONG_OK && !wrap_picture(&still, &place, frame->milliseconds, part))
        status = FAIL_MEMORY(error);
    free(still.data);
    return status;
}
