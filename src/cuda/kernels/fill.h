/* Rasterises snapped triangles: a small one by the thread that set it up, a medium one by a few
 * threads, and a large one in square pieces, each by a warp. */
#ifndef PHONG_CUDA_KERNELS_FILL_H
#define PHONG_CUDA_KERNELS_FILL_H

#include "cuda/kernels/hits.h"
#include "kernel/surface.h"

enum {
    PIECE = 32,           /* pixels along a side, within which an edge steps in 32 bits */
    MEDIUM_TEAM_BITS = 3, /* eight threads */
    WARP_BITS = 5
};

/* Pixels from (x0, y0) to (x1, y1) inclusive. */
typedef struct pixel_box {
    int32_t x0, y0, x1, y1;
} pixel_box;

/* The launch's pixels in which a triangle's box holds a place from low to high, which are subpixels
 * from a pixel's corner. */
KERNEL pixel_box pixels_under(const launch *job, const screen_triangle *t, int32_t low_x,
                              int32_t low_y, int32_t high_x, int32_t high_y) {
    const pixel_range x = pixels_spanned(t->x, low_x, high_x, 0, job->width - 1),
                      y = pixels_spanned(t->y, low_y, high_y, job->top, job->top + job->rows - 1);
    return (pixel_box){round_to_int(x.first), round_to_int(y.first), last_pixel(x), last_pixel(y)};
}

KERNEL pixel_box bounds_of(const launch *job, const screen_triangle *t) {
    const int32_t inset = job->sample_inset;
    return pixels_under(job, t, inset, inset, SUBPIXELS - inset, SUBPIXELS - inset);
}

KERNEL uint32_t pieces_between(int32_t first, int32_t last) {
    return (uint32_t)(last - first) / PIECE + 1;
}

KERNEL uint32_t piece_count(pixel_box bounds) {
    return pieces_between(bounds.x0, bounds.x1) * pieces_between(bounds.y0, bounds.y1);
}

KERNEL pixel_box piece_of(pixel_box bounds, uint32_t number) {
    const uint32_t across = pieces_between(bounds.x0, bounds.x1);
    const int32_t x = bounds.x0 + (int32_t)(number % across * PIECE),
                  y = bounds.y0 + (int32_t)(number / across * PIECE);
    return (pixel_box){x, y, minimum_int(x + PIECE - 1, bounds.x1),
                       minimum_int(y + PIECE - 1, bounds.y1)};
}

KERNEL_CALL bool passes_cut(const launch *job, uint32_t view, uint32_t id, vvec2 place) {
    const source from = source_of(job, &job->views[view], id);
    const shading_needs needs = needs_for_alpha(&from.what);
    face read;
    face_point at;
    find_point(&from, needs, false, place, &read, &at);
    return any(is_solid(&from.what, needs, &at));
}

/* Past the capacity it only counts, and the host tries again with more. */
KERNEL void add_layer(const launch *job, uint32_t place, hit seen) {
    const uint64_t index = atomic_add_wide(&job->counts->layers, 1) + 1;
    if (index < job->layer_capacity)
        job->layers[index] = (layer){seen, atomic_swap(&job->first_layers[place], (uint32_t)index)};
}

KERNEL void add_hit(const launch *job, const queued_triangle *t, int32_t x, int32_t y, int sample,
                    float key) {
    const uint32_t place = place_of(job, t->view, x, y) + (uint32_t)sample;
    const hit seen = make_hit(key, t->id);
    if (!(key > 0) || (t->hides != SOLID && seen <= job->nearest[place]))
        return;
    const vvec2 offset = {(float)job->sample_x[sample] * (1.0F / SUBPIXELS),
                          (float)job->sample_y[sample] * (1.0F / SUBPIXELS)};
    if (t->hides == BLENDED)
        add_layer(job, place, seen);
    else if (t->hides == SOLID ||
             passes_cut(job, t->view, t->id, from_centre(&job->views[t->view], x, y, offset)))
        atomic_raise_wide(&job->nearest[place], seen);
}

typedef struct raster {
    whole_edge edges[3];
    depth_plane depth;
} raster;

KERNEL raster raster_of(const screen_triangle *t) {
    const float size = signed_area(t);
    return (raster){{in_integers(edge_of(t, 0, size)), in_integers(edge_of(t, 1, size)),
                     in_integers(edge_of(t, 2, size))},
                    depth_plane_of(t, size)};
}

/* One sample of every few pixels of an area, which lies within a piece. */
KERNEL void fill_sample(const launch *job, const queued_triangle *t, const raster *set,
                        pixel_box pixels, int sample, int32_t step_x, int32_t step_y,
                        bool is_small) {
    const int32_t corner_x = set->edges[0].x, corner_y = set->edges[0].y;
    const int32_t sample_x = job->sample_x[sample], sample_y = job->sample_y[sample];
    const int32_t left = pixels.x0 * SUBPIXELS + sample_x, top = pixels.y0 * SUBPIXELS + sample_y;
    int32_t row[3], best = 0;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        const whole_edge *e = &set->edges[k];
        row[k] = is_small ? edge_at(e, left, top)
                          : long_edge_at(e->a, e->b, e->bias, left - e->x, top - e->y);
        best |= row[k] + maximum_int(e->a, 0) * (pixels.x1 - pixels.x0) +
                maximum_int(e->b, 0) * (pixels.y1 - pixels.y0);
    }
    if (!is_small && best < 0)
        return;
    const float sample_key = depth_of_sample(&set->depth, sample_x, sample_y);
    for (int32_t y = pixels.y0; y <= pixels.y1; y += step_y) {
        int32_t sums[3] = {row[0], row[1], row[2]};
        for (int32_t x = pixels.x0; x <= pixels.x1; x += step_x) {
            if ((sums[0] | sums[1] | sums[2]) >= 0)
                add_hit(job, t, x, y, sample,
                        sample_key + depth_change(&set->depth, (float)(x * SUBPIXELS - corner_x),
                                                  (float)(y * SUBPIXELS - corner_y)));
            UNROLLED
            for (int k = 0; k < 3; k++)
                sums[k] += set->edges[k].a * step_x;
        }
        UNROLLED
        for (int k = 0; k < 3; k++)
            row[k] += set->edges[k].b * step_y;
    }
}

KERNEL void fill_small(const launch *job, const queued_triangle *t) {
    const raster set = raster_of(&t->screen);
    for (int sample = 0; sample < job->samples; sample++) {
        const int32_t x = job->sample_x[sample], y = job->sample_y[sample];
        const pixel_box pixels = pixels_under(job, &t->screen, x, y, x, y);
        if (pixels.x0 <= pixels.x1 && pixels.y0 <= pixels.y1)
            fill_sample(job, t, &set, pixels, sample, 1, 1, true);
    }
}

/* A team's members take neighbouring samples and then pixels, so that their hits lie together. */
KERNEL void fill_piece(const launch *job, const queued_triangle *t, pixel_box piece, int32_t member,
                       int team_bits) {
    const raster set = raster_of(&t->screen);
    const int sample_bits = minimum_int(lowest_bit((uint32_t)job->samples), team_bits);
    const int y_bits = (team_bits - sample_bits) / 2, x_bits = team_bits - sample_bits - y_bits;
    piece.x0 += member >> sample_bits & ((1 << x_bits) - 1);
    piece.y0 += member >> (sample_bits + x_bits);
    for (int sample = member & ((1 << sample_bits) - 1); sample < job->samples;
         sample += 1 << sample_bits)
        fill_sample(job, t, &set, piece, sample, 1 << x_bits, 1 << y_bits, false);
}

KERNEL queued_triangle take_triangle(const queued_triangle *queued, bool all_solid) {
    queued_triangle t = *queued;
    t.hides = all_solid ? SOLID : t.hides;
    return t;
}

KERNEL void fill_medium(const launch *job, thread self, bool all_solid) {
    const uint32_t queued = job->counts->medium_triangles;
    const uint32_t count = queued < job->medium_capacity ? queued : job->medium_capacity;
    const int32_t member = (int32_t)self.in_block & ((1 << MEDIUM_TEAM_BITS) - 1);
    for (uint32_t i = thread_number(self) >> MEDIUM_TEAM_BITS; i < count;
         i += thread_count(self) >> MEDIUM_TEAM_BITS) {
        const queued_triangle t = take_triangle(&job->medium[i], all_solid);
        fill_piece(job, &t, bounds_of(job, &t.screen), member, MEDIUM_TEAM_BITS);
    }
}

KERNEL void fill_large(const launch *job, thread self, bool all_solid) {
    const uint32_t queued = (uint32_t)(job->counts->large_triangles >> PIECE_COUNT_BITS);
    const uint32_t count = queued < job->large_capacity ? queued : job->large_capacity;
    if (count == 0)
        return;
    const uint64_t pieces =
        job->first_pieces[count - 1] + piece_count(bounds_of(job, &job->large[count - 1].screen));
    const int32_t member = (int32_t)self.in_block & ((1 << WARP_BITS) - 1);
    for (uint64_t i = thread_number(self) >> WARP_BITS; i < pieces;
         i += thread_count(self) >> WARP_BITS) {
        uint32_t index = 0;
        for (uint32_t left = count; left > 1; left -= left / 2)
            index += job->first_pieces[index + left / 2] <= i ? left / 2 : 0;
        const queued_triangle t = take_triangle(&job->large[index], all_solid);
        const uint32_t number = (uint32_t)(i - job->first_pieces[index]);
        fill_piece(job, &t, piece_of(bounds_of(job, &t.screen), number), member, WARP_BITS);
    }
}

KERNEL void run_fill_solid(const launch *job, thread self) {
    fill_large(job, self, true);
    fill_medium(job, self, true);
}

KERNEL void run_fill_any(const launch *job, thread self) {
    fill_large(job, self, false);
    fill_medium(job, self, false);
}

#endif
