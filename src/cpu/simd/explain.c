/* Finds the surfaces at one pixel's centre, and blends their workings. */
#include "cpu/simd/stages.h"
#include "kernel/pixel.h"

/* Leaves in the collected list the hits of the pixel's block: the blended ones, and the nearest
 * that is opaque at place. */
static void collect_hits(tile *workspace, const tile_row *row, uint32_t place) {
    const samples nearest = workspace->nearest;
    samples *hits = &workspace->collected;
    draw_clusters(workspace, row, 0, row->opaque_count, SIZE_MAX);
    workspace->collecting = true;
    draw_clusters(workspace, row, row->opaque_count, row->count, SIZE_MAX);
    workspace->collecting = false;
    if (nearest.keys[place] > 0 && reserve_collected(workspace, 1)) {
        put_hit(hits, hits->count, hit_at(&nearest, place));
        hits->places[hits->count++] = place;
    }
    memset(nearest.keys, 0, TILE_PIXELS * sizeof *nearest.keys);
}

static int compare_hits(const void *a, const void *b) {
    const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* The ids of the hits at a place, from the front, in the low halves. For free(). */
static uint64_t *sort_hits(const samples *hits, uint32_t place, size_t *count) {
    uint64_t *sorted = ph_alloc(hits->count, sizeof *sorted);
    for (size_t i = 0; sorted && i < hits->count; i++) {
        uint32_t key; /* the bits of positive floats are in their order */
        memcpy(&key, &hits->keys[i], sizeof key);
        if (hits->places[i] == place)
            sorted[(*count)++] = (uint64_t)~key << 32 | hits->ids[i];
    }
    if (sorted)
        qsort(sorted, *count, sizeof *sorted, compare_hits);
    return sorted;
}

static bool blend_working(const frame *view, const uint64_t *hits, size_t count, vvec2 place,
                          phong_pixel_working *result) {
    size_t capacity = 0;
    float4 sum = {0};
    float through = 1;
    for (size_t i = 0; i < count && through > FAINTEST_LAYER; i++) {
        if (!RESERVE(result->layers, capacity, result->layer_count + 1))
            return false;
        phong_layer_working *layer = &result->layers[result->layer_count++];
        if (!explain_layer(view, (uint32_t)hits[i], place, layer))
            return false;
        layer->seen = through;
        sum +=
            through * (float4){layer->color[0], layer->color[1], layer->color[2], layer->color[3]};
        through -= through * layer->color[3];
    }
    memcpy(result->color, &sum, sizeof sum);
    uint32_t pixels[LANES];
    const vvec4 mean = {splat(sum[0]), splat(sum[1]), splat(sum[2]), splat(sum[3])};
    store_int(pixels, over_backdrop(&view->view, mean, place));
    memcpy(result->centre, pixels, sizeof result->centre);
    return true;
}

bool explain_pixel(tile *workspace, const frame *view, const tile_row *row, int x, int y,
                   phong_pixel_working *result) {
    const int32_t in_x = x % TILE, in_y = y % TILE;
    uint32_t places[LANES];
    store_int(places, place_in_tile(splat_int(in_x), splat_int(in_y)));
    workspace->frame = view;
    workspace->x = x - in_x;
    workspace->y = y - in_y;
    workspace->area = (rect){in_x / BLOCK * BLOCK, in_y / BLOCK * BLOCK, in_x, in_y};
    workspace->out_of_memory = false;
    collect_hits(workspace, row, places[0]);

    size_t count = 0;
    uint64_t *hits = sort_hits(&workspace->collected, places[0], &count);
    workspace->collected.count = 0;
    const vvec2 corner = pixel_corners(workspace, splat_int(in_y * TILE + in_x));
    const bool done =
        hits && !workspace->out_of_memory &&
        blend_working(view, hits, count, (vvec2){corner.x + 0.5F, corner.y + 0.5F}, result);
    free(hits);
    return done;
}
