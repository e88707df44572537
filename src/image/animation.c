#include "image/animation.h"

#include "image/gif.h"
#include "image/grid.h"
#include "image/webp_animation.h"

#include <math.h>

enum {
    MOST_SAMPLES = 16,
    /* Browsers show a frame of 10 ms or less for 100 ms, and a GIF counts in hundredths. */
    MOST_GIF_FPS = 50,
    MOST_WEBP_FPS = 90
};
static const double LEAST_FPS = 0.01;

phong_status ph_check_animation(image_format format, double fps, phong_error *error) {
    const int most = format == IMAGE_GIF ? MOST_GIF_FPS : MOST_WEBP_FPS;
    if (!format_animates(format))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "an animation is a GIF or a WebP");
    if (!(fps >= LEAST_FPS && fps <= most))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a %s plays at %g to %d frames a second, not %g",
                    format == IMAGE_GIF ? "GIF" : "WebP", LEAST_FPS, most, fps);
    return PHONG_OK;
}

size_t ph_animation_sample(const animation *self, size_t index) {
    const size_t count =
        self->encoding.format == IMAGE_GIF ? MIN(self->frame_count, MOST_SAMPLES) : 0;
    return index < count ? index * self->frame_count / count : self->frame_count;
}

phong_status ph_animation_study(animation *self, const phong_image *frame, phong_error *error) {
    return ph_census_add(&self->census, frame) ? PHONG_OK : FAIL_MEMORY(error);
}

/* ---- Encoding ---- */

typedef struct encoded_frame {
    byte_buffer bytes;
    phong_error error;
} encoded_frame;

typedef struct encoding_job {
    const animation *movie;
    const phong_image *frames;
    encoded_frame *results;
} encoding_job;

/* Each frame's start is rounded, not its length, so the loop takes the right time in all. */
static int duration_of(const animation *self, size_t number, double ticks_a_second) {
    const double ticks = ticks_a_second / self->fps;
    return (int)(round(ticks * (double)(number + 1)) - round(ticks * (double)number));
}

static void encode_frame(void *context, size_t index, int thread) {
    const encoding_job *job = context;
    const animation *self = job->movie;
    const size_t number = self->frames_done + index;
    const phong_image *image = &job->frames[index];
    encoded_frame *result = &job->results[index];
    const phong_image *before = index ? image - 1 : &self->latest;
    (void)thread;
    if (self->encoding.format == IMAGE_WEBP)
        (void)ph_encode_webp_frame(
            &(webp_frame){image, number ? before : NULL, duration_of(self, number, 1000)},
            self->encoding, &result->bytes, &result->error);
    else if (!ph_encode_gif_frame(self->colors,
                                  &(gif_frame){image, number == 0, number + 1 == self->frame_count,
                                               duration_of(self, number, 100)},
                                  &result->bytes))
        (void)FAIL_MEMORY(&result->error);
}

/* ---- Writing ---- */

static phong_status write_bytes(animation *self, const void *bytes, size_t count,
                                phong_error *error) {
    const bool is_webp = self->encoding.format == IMAGE_WEBP;
    self->bytes_done += count;
    if (is_webp && self->bytes_done > MOST_WEBP_BYTES)
        return FAIL(error, PHONG_ERROR_LIMIT, "%s: past the limit of 4 GiB for a WebP",
                    self->output->name);
    if (is_webp && self->output->in_place)
        return bytes_append(&self->held, bytes, count) ? PHONG_OK : FAIL_MEMORY(error);
    return ph_output_write(self->output, bytes, count, error);
}

static phong_status start(animation *self, const phong_image *frame, phong_error *error) {
    if (self->encoding.format == IMAGE_GIF) {
        self->colors = ph_ditherer_create(&self->census);
        return self->colors ? PHONG_OK : FAIL_MEMORY(error);
    }
    self->latest = (phong_image){ph_alloc((size_t)frame->height, 4 * (size_t)frame->width),
                                 frame->width, frame->height};
    if (!self->latest.pixels)
        return FAIL_MEMORY(error);
    const uint8_t room_for_head[WEBP_HEAD_BYTES] = {0};
    return write_bytes(self, room_for_head, sizeof room_for_head, error);
}

static phong_status finish_webp(animation *self, const phong_image *frame, phong_error *error) {
    uint8_t head[WEBP_HEAD_BYTES];
    ph_webp_animation_head(frame->width, frame->height, self->bytes_done, head);
    if (!self->output->in_place)
        return ph_output_rewrite_start(self->output, head, sizeof head, error);
    memcpy(self->held.data, head, sizeof head);
    return ph_output_write(self->output, self->held.data, self->held.size, error);
}

static phong_status write_frames(animation *self, const encoded_frame *results, size_t count,
                                 phong_error *error) {
    for (const encoded_frame *result = results; result < results + count; result++) {
        if (result->error.status != PHONG_OK)
            return FAIL(error, result->error.status, "%s", result->error.message);
        TRY(write_bytes(self, result->bytes.data, result->bytes.size, error));
        self->frames_done++;
    }
    return PHONG_OK;
}

phong_status ph_animation_add(animation *self, const phong_image *frames, size_t count,
                              pool *workers, phong_error *error) {
    if (self->frames_done == 0)
        TRY(start(self, frames, error));
    encoding_job job = {self, frames, ph_alloc_zeroed(count, sizeof(encoded_frame))};
    if (!job.results)
        return FAIL_MEMORY(error);
    ph_pool_run(workers, count, encode_frame, &job);
    const phong_status status = write_frames(self, job.results, count, error);
    for (size_t i = 0; i < count; i++)
        free(job.results[i].bytes.data);
    free(job.results);
    TRY(status);
    if (self->encoding.format == IMAGE_GIF)
        return PHONG_OK;
    ph_image_paste(&self->latest, &frames[count - 1]);
    return self->frames_done == self->frame_count ? finish_webp(self, frames, error) : PHONG_OK;
}

void ph_animation_free(animation *self) {
    free(self->census.slots);
    free(self->colors);
    free(self->latest.pixels);
    free(self->held.data);
}
