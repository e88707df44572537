/* Makes colour or albedo of the visibility buffer. As on the CPU, the samples of a pixel are
 * grouped into fragments, each of which is shaded once, and layers are taken from the front. */
#ifndef PHONG_CUDA_KERNELS_SHADE_H
#define PHONG_CUDA_KERNELS_SHADE_H

#include "cuda/kernels/patch.h"
#include "kernel/pixel.h"
#include "kernel/shading.h"

/* Samples' worth of light that is not worth shading: a tenth of a level, even on black. */
#define FAINTEST 0x1p-15F

/* What a kernel is ready for; the less, the fewer registers it takes. The first two have only
 * opaque faces, Phong shading, and no vertex colours or effects. PLAIN also has no maps or quads.
 */
typedef enum repertoire { PLAIN, MAPPED, ANYTHING } repertoire;

KERNEL shading_needs needs_within(const draw *what, repertoire can) {
    if (can == ANYTHING)
        return needs_of(what);
    return (shading_needs){
        .mode = PHONG_PHONG, .quads = can == MAPPED && needs_of(what).quads, .maps = can == MAPPED};
}

/* Premultiplied. */
KERNEL vvec4 shade_point(const source *from, vvec2 place, repertoire can) {
    const draw *what = &from->what;
    const lighting_constants *lighting = &what->view->lighting;
    const material_constants *material = what->material;
    const shading_needs needs = needs_within(what, can);
    face read;
    face_point at;
    shading state = {0};
    find_point(from, needs, true, place, &read, &at);
    begin_shading(what, needs, &at, &state);
    if (awaits_lights(needs)) {
        face_the_lights(what, needs, at.sight, &state);
        for (size_t i = 0; !material->unlit && i < lighting->light_count; i++)
            add_light(&state.sum, ON_BOUNDARY(&lighting->lights[i]), &material->gloss, &state.at,
                      needs.maps ? state.finish.shininess : material->gloss.shininess);
    }
    return finish_shading(material, needs, &state);
}

/* Whether another hit in the pixel may share the shading of the first, which from is the source of.
 */
KERNEL bool shares_shading(const source *from, hit first, hit other) {
    const view_constants *view = from->what.view;
    const gpu_mesh *owner = from->placed->owner;
    const uint32_t primitive = id_of(other) - from->placed->first_id;
    const float close = key_of(first) * view->close_scale + view->close_offset;
    return primitive == from->primitive ||
           (view->shading != PHONG_FLAT && primitive < owner->primitive_count &&
            absolute(key_of(other) - key_of(first)) < close &&
            owner->surfaces[primitive] == owner->surfaces[from->primitive]);
}

typedef struct fragment {
    uint32_t samples; /* a bit for each */
    float count;
    vvec2 centre; /* in pixels from the pixel's corner */
} fragment;

/* The first of the samples that are left, and those that may share its shading. */
KERNEL fragment take_fragment(const launch *job, const source *from, const hit *hits,
                              uint32_t left) {
    if (job->samples == 1)
        return (fragment){1, 1, {0.5F, 0.5F}};
    const hit first = hits[lowest_bit(left)];
    uint32_t samples = 0;
    int32_t x = 0, y = 0, count = 0;
    for (int s = 0; s < job->samples; s++)
        if (left >> s & 1 && shares_shading(from, first, hits[s])) {
            samples |= 1U << s;
            x += job->sample_x[s];
            y += job->sample_y[s];
            count++;
        }
    const float share = (1.0F / SUBPIXELS) / (float)count;
    return (fragment){samples, (float)count, {(float)x * share, (float)y * share}};
}

/* How many samples' worth of a fragment shows through the layers so far. Its alpha then dims the
 * rest. */
KERNEL float pass_through(float through[MAX_SAMPLES], uint32_t samples, float alpha) {
    float seen = 0;
    for (; samples; samples &= samples - 1) {
        float *each = &through[lowest_bit(samples)];
        seen += *each;
        *each -= *each * alpha;
    }
    return seen;
}

KERNEL uint32_t samples_hit(const launch *job, const hit *hits) {
    uint32_t found = 0;
    for (int s = 0; s < job->samples; s++)
        found |= (uint32_t)(hits[s] != 0) << s;
    return found;
}

/* Adds a hit of each sample to the sum, behind what through describes unless that is NULL. False if
 * none of them shows. */
KERNEL bool add_hits(const launch *job, const pixel_walk *pixel, const hit *hits, float *through,
                     repertoire can, vvec4 *sum) {
    bool shows = false;
    for (uint32_t left = samples_hit(job, hits); left;) {
        const source from = source_of(job, pixel->view, id_of(hits[lowest_bit(left)]));
        const fragment some = take_fragment(job, &from, hits, left);
        left ^= some.samples;
        if (through && !(pass_through(through, some.samples, 0) > FAINTEST))
            continue;
        const vvec4 color =
            shade_point(&from, from_centre(pixel->view, pixel->x, pixel->y, some.centre), can);
        *sum =
            mad4(color, through ? pass_through(through, some.samples, color.w) : some.count, *sum);
        shows = true;
    }
    return shows;
}

/* Takes the next hit from each sample's list. */
KERNEL void take_layer(const launch *job, uint32_t next[MAX_SAMPLES], hit hits[MAX_SAMPLES]) {
    for (int s = 0; s < job->samples; s++) {
        const layer each = next[s] ? job->layers[next[s]] : (layer){0};
        hits[s] = each.seen;
        next[s] = each.next;
    }
}

/* The sum over a pixel's samples, of their layers and then of the opaque faces. */
KERNEL vvec4 add_layers(const launch *job, const pixel_walk *pixel, uint32_t place) {
    uint32_t next[MAX_SAMPLES];
    float through[MAX_SAMPLES];
    hit hits[MAX_SAMPLES];
    bool layered = false;
    for (int s = 0; job->first_layers && s < job->samples; s++) {
        next[s] = job->first_layers[place + (uint32_t)s];
        through[s] = 1;
        layered |= next[s] != 0;
    }
    vvec4 sum = {0};
    for (bool in_layers = layered;;) {
        if (in_layers)
            take_layer(job, next, hits);
        const bool shows = add_hits(job, pixel, in_layers ? hits : &job->nearest[place],
                                    layered ? through : NULL, ANYTHING, &sum);
        if (!in_layers)
            return sum;
        in_layers = shows;
    }
}

KERNEL vvec4 mean_of_samples(const launch *job, const pixel_walk *pixel, repertoire can) {
    const uint32_t place = place_of(job, pixel->view_index, pixel->x, pixel->y);
    vvec4 sum = {0};
    if (can == ANYTHING)
        sum = add_layers(job, pixel, place);
    else if (!add_hits(job, pixel, &job->nearest[place], NULL, can, &sum))
        return sum;
    for (uint32_t s = 0; job->clears && s < (uint32_t)job->samples; s++)
        job->nearest[place + s] = 0;
    const float share = 1 / (float)job->samples;
    return with_w(scale(xyz(sum), share), sum.w * share);
}

KERNEL void shade_pixels(const launch *job, thread self, repertoire can) {
    for (pixel_walk at = start_walk(job, self); at.y < at.end; at.y += PATCH_STEP) {
        const view_constants *view = &at.view->constants;
        const vvec4 mean = may_show(&at) ? mean_of_samples(job, &at, can) : (vvec4){0};
        int32_t bytes = (int32_t)view->background_pixel;
        if (can == ANYTHING)
            bytes =
                over_backdrop(view, mean, from_centre(at.view, at.x, at.y, (vvec2){0.5F, 0.5F}));
        else if (mean.w > 0)
            bytes = over_background(view, mean);
        ((int32_t *)row_in(job, &at, job->picture))[at.x] = bytes;
    }
}

KERNEL void run_shade_plain(const launch *job, thread self) { shade_pixels(job, self, PLAIN); }
KERNEL void run_shade_mapped(const launch *job, thread self) { shade_pixels(job, self, MAPPED); }
KERNEL void run_shade_any(const launch *job, thread self) { shade_pixels(job, self, ANYTHING); }

#endif
