/* Rasterises small triangles, one in each lane. All lanes walk a grid of pixels together, from the
 * first in their own boxes, and the few samples that they cover are then taken one by one. */
#include "cpu/simd/queue.h"

enum {
    STRIDE = LANES < 8 ? 8 : LANES, /* entries for each step of the walk: whole bytes of bits */
    MAX_STEPS = 4 * SMALL_PIXELS * SMALL_PIXELS, /* four samples at a time */
    WORD_BITS = 64
};

/* What each lane found at each step. */
typedef struct walk {
    float keys[MAX_STEPS * STRIDE];
    uint32_t places[MAX_STEPS * STRIDE];
    uint8_t covered[(MAX_STEPS * STRIDE + WORD_BITS) / 8]; /* a bit for each entry */
    uint32_t ids[STRIDE], surfaces[STRIDE];
} walk;

typedef struct small_triangles {
    vfloat sums[3];            /* of the edges, at corner 0 */
    vfloat across[3], down[3]; /* what a pixel adds to them */
    vfloat corner_x, corner_y;
    depth_plane plane;
    vfloat left, top; /* of their boxes within the area, in pixels, as is the corner */
    uint32_t active;  /* a bit for each lane */
} small_triangles;

/* A sample's place in the tile is its pixel's column code, exclusive-or its row code, plus its own
 * offset. Each code has the coordinate's bits spread out to those of a mask. */
typedef struct place_code {
    int32_t mask;
    int low_shift, high_shift; /* for the place in a block, and for the block */
} place_code;

KERNEL vint encoded(place_code code, vint at) {
    return (at & (BLOCK - 1)) << code.low_shift | (at & -BLOCK) << code.high_shift;
}

KERNEL vint next_code(place_code code, vint now) { return (now - code.mask) & code.mask; }

/* Walks one sample of each pixel, and gives the number of steps so far. */
KERNEL size_t walk_sample(const tile *workspace, const small_triangles *t, int sample,
                          walk *restrict found, size_t steps, int columns, int rows,
                          int samples_per_pixel) {
    const view_constants *view = &workspace->frame->view;
    const int shift = __builtin_ctz((unsigned)samples_per_pixel * BLOCK);
    const place_code across = {(BLOCK - 1) | -(BLOCK << shift), 0, shift},
                     down = {(BLOCK - 1) * BLOCK | -(TILE << shift), 2, shift + 4};
    const float sample_x = (float)view->sample_x[sample] / SUBPIXELS,
                sample_y = (float)view->sample_y[sample] / SUBPIXELS;
    const vfloat first_x = round_up(t->left - sample_x), first_y = round_up(t->top - sample_y);
    const vint x = round_to_int(first_x), y = round_to_int(first_y);
    const vfloat sample_key =
        depth_of_sample(&t->plane, view->sample_x[sample], view->sample_y[sample]);
    const vvec2 from = {first_x - t->corner_x, first_y - t->corner_y};

    vfloat from_x[SMALL_PIXELS], from_y = from.y * SUBPIXELS, sums[3];
    vint column_codes[SMALL_PIXELS], code = encoded(across, x);
    UNROLLED
    for (int column = 0; column < columns; column++, code = next_code(across, code)) {
        from_x[column] = column == 0 ? from.x * SUBPIXELS : from_x[column - 1] + SUBPIXELS;
        column_codes[column] = code | ((workspace->area.x1 - column - x) & INT32_MIN);
    }
    UNROLLED
    for (int k = 0; k < 3; k++)
        sums[k] =
            mad(t->across[k], from.x + sample_x, mad(t->down[k], from.y + sample_y, t->sums[k]));
    vint row_code = encoded(down, y), rows_left = workspace->area.y1 - y;
    vint winding = (-(y & 1) & (BLOCK - 1)) | sample * BLOCK_PIXELS;
    for (int row = 0; row < rows; row++) {
        const uint32_t in_area = t->active & ~sign_bits(rows_left);
        vfloat values[3] = {sums[0], sums[1], sums[2]};
        UNROLLED
        for (int column = 0; column < columns; column++, steps++) {
            const uint32_t covered =
                in_area & ~sign_bits(column_codes[column] | bits_of(values[0]) |
                                     bits_of(values[1]) | bits_of(values[2]));
            memcpy(found->covered + steps * (STRIDE / 8), &covered, STRIDE / 8);
            store(found->keys + steps * STRIDE,
                  sample_key + depth_change(&t->plane, from_x[column], from_y));
            store_int(found->places + steps * STRIDE, column_codes[column] ^ (row_code | winding));
            UNROLLED
            for (int k = 0; k < 3; k++)
                values[k] += t->across[k];
        }
        UNROLLED
        for (int k = 0; k < 3; k++)
            sums[k] += t->down[k];
        from_y += SUBPIXELS;
        row_code = next_code(down, row_code);
        winding ^= BLOCK - 1;
        rows_left -= 1;
    }
    return steps;
}

KERNEL void take_hits(tile *workspace, walk *found, size_t steps, bool collecting) {
    const samples nearest = workspace->nearest;
    samples collected = workspace->collected;
    memset(found->covered + steps * (STRIDE / 8), 0, WORD_BITS / 8);
    for (size_t first = 0; first < steps * STRIDE; first += WORD_BITS) {
        uint64_t bits;
        memcpy(&bits, found->covered + first / 8, sizeof bits);
        for (; bits; bits &= bits - 1) {
            const size_t bit = (size_t)__builtin_ctzll(bits);
            const sample_hit hit = {found->keys[first + bit], found->ids[bit % STRIDE],
                                    found->surfaces[bit % STRIDE]};
            const uint32_t place = found->places[first + bit];
            if (collecting) {
                put_hit(&collected, collected.count, hit);
                collected.places[collected.count] = place;
                collected.count += hit_wins(hit, &nearest, place);
            } else if (__builtin_expect(hit_wins(hit, &nearest, place), true)) {
                put_hit(&nearest, place, hit);
            }
        }
    }
    if (collecting)
        workspace->collected.count = collected.count;
}

KERNEL void walk_grid(tile *workspace, const small_triangles *t, walk *found, int columns, int rows,
                      int samples_per_pixel) {
    for (int first = 0; first < samples_per_pixel; first += 4) {
        size_t steps = 0;
        ROLLED
        for (int s = first; s < MIN(first + 4, samples_per_pixel); s++)
            steps = walk_sample(workspace, t, s, found, steps, columns, rows, samples_per_pixel);
        if (!workspace->collecting)
            take_hits(workspace, found, steps, false);
        else if (reserve_collected(workspace, steps * LANES))
            take_hits(workspace, found, steps, true);
    }
}

/* The most samples of one kind, one from each pixel, that any lane's span of pixels holds. */
KERNEL int most_pixels(vfloat span) { return (int)largest_lane(span) + 1; }

KERNEL void draw_vector(tile *workspace, const triangles *some, vmask active,
                        int samples_per_pixel) {
    const screen_triangle *screen = &some->screen;
    const float to_pixels = 1.0F / SUBPIXELS;
    const vfloat size = small_area(screen);
    small_triangles t;
    UNROLLED
    for (int k = 0; k < 3; k++) { /* only the second does not pass through corner 0 */
        const edge e = edge_of(screen, k, size);
        t.sums[k] = k == 1 ? e.bias + absolute(size) : e.bias;
        t.across[k] = e.a * SUBPIXELS;
        t.down[k] = e.b * SUBPIXELS;
    }
    t.corner_x = screen->x[0] * to_pixels;
    t.corner_y = screen->y[0] * to_pixels;
    t.plane = depth_plane_of(screen, size);
    t.left = maximum(least_of(screen->x) * to_pixels, splat((float)workspace->area.x0));
    t.top = maximum(least_of(screen->y) * to_pixels, splat((float)workspace->area.y0));
    t.active = mask_bits(active);
    walk found;
    store_int(found.ids, some->ids);
    store_int(found.surfaces, some->surfaces);

    const vfloat width = most_of(screen->x) * to_pixels - t.left,
                 height = most_of(screen->y) * to_pixels - t.top;
    const vfloat span = maximum(width, height);
    if (all(less(span, splat(1))))
        walk_grid(workspace, &t, &found, 1, 1, samples_per_pixel);
    else if (all(less(span, splat(2))))
        walk_grid(workspace, &t, &found, 2, 2, samples_per_pixel);
    else if (all(less(width, splat(4))))
        walk_grid(workspace, &t, &found, 4, most_pixels(height), samples_per_pixel);
    else if (all(less(width, splat(6))))
        walk_grid(workspace, &t, &found, 6, most_pixels(height), samples_per_pixel);
    else
        walk_grid(workspace, &t, &found, SMALL_PIXELS, most_pixels(height), samples_per_pixel);
}

void draw_small(tile *workspace, bool to_the_end) {
    while (workspace->small.count >= LANES || (to_the_end && workspace->small.count > 0)) {
        triangles some;
        const vmask active = dequeue(&workspace->small, &some);
        WITH_SAMPLES(workspace, draw_vector, workspace, &some, active);
    }
}
