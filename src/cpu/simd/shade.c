/* Shades a tile's fragments, in batches of one instance and one material, and makes pixels. */
#include "cpu/simd/stages.h"
#include "kernel/shading.h"

/* The fragments from begin to end, whose ids lie from first_id up to end_id, are drawn alike. */
typedef struct batch {
    draw what;
    uint32_t instance_id, first_id, end_id;
} batch;

static batch batch_of(const frame *view, uint32_t id) {
    const phong_scene *scene = view->scene;
    size_t index = 0;
    for (size_t left = scene->instance_count; left > 1; left -= left / 2)
        index += scene->instances[index + left / 2].first_id <= id ? left / 2 : 0;
    const instance *placed = &scene->instances[index];
    const mesh *owner = &scene->meshes[placed->mesh];
    const part *run = part_of(owner, id - placed->first_id);
    return (batch){draw_of(view, index, run), placed->first_id, placed->first_id + run[0].first,
                   placed->first_id + run[1].first};
}

/* The middle of each fragment's samples, in pixels from the picture's centre. */
KERNEL vvec2 fragment_centres(const tile *workspace, vint spots, vmask whole) {
    const view_constants *view = &workspace->frame->view;
    vvec2 centre = {to_float((spots & (TILE - 1)) + workspace->x) - 0.5F * (float)view->width,
                    to_float((spots >> TILE_BITS & (TILE - 1)) + workspace->y) -
                        0.5F * (float)view->height};
    if (all(whole))
        return (vvec2){centre.x + view->sample_mean, centre.y + view->sample_mean};
    vint sums = splat_int(0); /* of x, of y, and of 1, in twelve bits each */
    for (int s = 0; s < MIN(view->samples, MAX_SAMPLES); s++)
        sums += ((vint)((vuint)spots << (15 - s)) >> 31) &
                splat_int(view->sample_x[s] | view->sample_y[s] << 12 | 1 << 24);
    const vfloat share = (1.0F / SUBPIXELS) / to_float(maximum_int(sums >> 24, splat_int(1)));
    return (vvec2){mad(to_float(sums & 4095), share, centre.x),
                   mad(to_float(sums >> 12 & 4095), share, centre.y)};
}

KERNEL void write_pixels(tile *workspace, const uint32_t *spots, size_t count, vint pixels) {
    uint32_t values[LANES];
    store_int(values, pixels);
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++)
        if (lane < count)
            workspace->pixels[(uint16_t)spots[lane]] = values[lane];
}

/* How many samples' worth of a layer gets through those in front. It dims those behind it. */
static float pass_through(tile *workspace, uint32_t spot, float alpha) {
    const int samples_per_pixel = workspace->frame->view.samples;
    float *through = workspace->transmittance + (size_t)(uint16_t)spot * (size_t)samples_per_pixel,
          sum = 0;
    for (uint32_t left = spot >> 16; left; left &= left - 1) {
        sum += through[__builtin_ctz(left)];
        through[__builtin_ctz(left)] *= 1 - alpha;
    }
    return sum;
}

KERNEL void add_to_sums(tile *workspace, const uint32_t *spots, uint32_t lanes, vvec4 color,
                        bool layered) {
    const float share = 1 / (float)workspace->frame->view.samples;
    float channels[4][LANES];
    memcpy(channels, &color, sizeof channels);
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const float seen = layered ? pass_through(workspace, spots[lane], channels[3][lane])
                                   : (float)__builtin_popcount(spots[lane] >> 16);
        for (int i = 0; i < 4; i++)
            workspace->sums[(uint16_t)spots[lane]][i] += seen * share * channels[i][lane];
    }
}

KERNEL void shade_range(tile *workspace, const batch *alike, shading_needs needs, size_t begin,
                        size_t end, bool layered) {
    const view_constants *view = alike->what.view;
    const int32_t all_samples = (1 << view->samples) - 1;
    for (size_t first = begin; first < end; first += LANES) {
        const uint32_t *ids = workspace->list.ids + first, *spots = workspace->list.spots + first;
        const vmask active = first_lanes((int32_t)(end - first));
        uint32_t primitives[LANES];
        store_int(primitives, choose_int(active, load_int(ids), splat_int((int32_t)ids[0])) -
                                  (int32_t)alike->instance_id);
        const vint places = choose_int(active, load_int(spots), splat_int((int32_t)spots[0]));
        const vmask whole = equal_int((vint)((vuint)places >> 16), splat_int(all_samples));
        const vvec2 centre = fragment_centres(workspace, places, whole);
        const vvec4 color = shade(&alike->what, needs, primitives, centre.x, centre.y);
        if (!layered)
            write_pixels(workspace, spots, end - first,
                         encode_pixel(xyz(color), splat(1), view->gamma));
        const uint32_t to_sums = mask_bits(layered ? active : active & negate(whole));
        if (to_sums)
            add_to_sums(workspace, spots, to_sums, color, layered);
    }
}

/* The commonest case gets a loop of its own. */
static void shade_batch(tile *workspace, const batch *alike, size_t begin, size_t end,
                        bool layered) {
    const material_constants *material = alike->what.material;
    const shading_needs needs = {
        alike->what.kind == TRIANGLES ? alike->what.view->shading : PHONG_PHONG,
        material->follows_uvs[0] || material->follows_uvs[1] || material->workflow != PHONG_CLASSIC,
        solidity_of(material, alike->what.geometry) == BLENDED};
    if (needs.mode == PHONG_PHONG && !needs.maps && !layered)
        shade_range(workspace, alike, (shading_needs){PHONG_PHONG, false, false}, begin, end,
                    false);
    else
        shade_range(workspace, alike, needs, begin, end, layered);
}

static void find_id_range(const uint32_t *ids, size_t count, uint32_t *lowest, uint32_t *highest) {
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = MIN(low, ids[i]);
        high = MAX(high, ids[i]);
    }
    *lowest = low;
    *highest = high;
}

/* Moves the fragments with ids from pivot up to the list's end, and gives where they start. */
static size_t partition(tile *workspace, size_t begin, size_t end, uint32_t pivot) {
    const fragments list = workspace->list, spare = workspace->spare;
    size_t low_end = begin, high_count = 0;
    for (size_t first = begin; first < end; first += LANES) {
        const vint ids = load_int(list.ids + first), spots = load_int(list.spots + first);
        const vmask active = first_lanes((int32_t)(end - first)),
                    below = less_int(ids, splat_int((int32_t)pivot));
        const vmask low = active & below, high = active & negate(below);
        store_packed_int(list.ids + low_end, low, ids);
        store_packed_int(list.spots + low_end, low, spots);
        store_packed_int(spare.ids + high_count, high, ids);
        store_packed_int(spare.spots + high_count, high, spots);
        low_end += count_lanes(low);
        high_count += count_lanes(high);
    }
    memcpy(list.ids + low_end, spare.ids, high_count * sizeof(uint32_t));
    memcpy(list.spots + low_end, spare.spots, high_count * sizeof(uint32_t));
    return low_end;
}

/* Splits the end of the list, as quicksort does, until it is one batch. */
void shade_fragments(tile *workspace, bool layered) {
    size_t starts[2 * 32 + 2] = {0}; /* every second split at least halves the range of ids */
    size_t depth = 0, end = workspace->fragment_count;
    while (end > 0) {
        uint32_t lowest, highest;
        find_id_range(workspace->list.ids + starts[depth], end - starts[depth], &lowest, &highest);
        const batch middle = batch_of(workspace->frame, lowest + (highest - lowest) / 2);
        if (middle.first_id > lowest || middle.end_id <= highest) {
            const uint32_t pivot = middle.first_id > lowest ? middle.first_id : middle.end_id;
            starts[depth + 1] = partition(workspace, starts[depth], end, pivot);
            depth++;
            continue;
        }
        shade_batch(workspace, &middle, starts[depth], end, layered);
        end = starts[depth];
        depth -= depth > 0;
    }
    workspace->fragment_count = 0;
}

void resolve_mixed(tile *workspace) {
    const view_constants *view = &workspace->frame->view;
    const size_t count = workspace->mixed_count;
    store_int(workspace->mixed + count, splat_int(0));
    for (size_t first = 0; first < count; first += LANES) {
        const vvec4 sum = gather_records(workspace->sums[0], 4, workspace->mixed + first);
        const vfloat behind = view->background[3] * (1.0F - sum.w), alpha = sum.w + behind;
        const vvec3 color =
            scale(mad3(splat3(view->background), grey(behind), xyz(sum)), 1.0F / alpha);
        const vint pixels = encode_pixel(saturate3(color), saturate(alpha), view->gamma);
        write_pixels(
            workspace, workspace->mixed + first, count - first,
            choose_int(less(splat(0), sum.w), pixels, splat_int((int32_t)view->background_pixel)));
    }
    for (size_t i = 0; i < count; i++)
        memset(workspace->sums[workspace->mixed[i]], 0, sizeof workspace->sums[0]);
    workspace->mixed_count = 0;
}
