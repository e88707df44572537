/* Sorts a tile's fragments into batches of one instance and one material. */
#include "cpu/simd/stages.h"

batch batch_of(const frame *view, uint32_t id) {
    const phong_scene *scene = view->scene;
    size_t index = 0;
    for (size_t left = scene->instance_count; left > 1; left -= left / 2)
        index += scene->instances[index + left / 2].first_id <= id ? left / 2 : 0;
    const instance *placed = &scene->instances[index];
    const part *run = part_of(&scene->meshes[placed->mesh], id - placed->first_id);
    return (batch){draw_of(view, index, run), placed, placed->first_id + run[0].first,
                   placed->first_id + run[1].first};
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
void take_batches(tile *workspace, batch_task *task) {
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
        task(workspace, &middle, starts[depth], end);
        end = starts[depth];
        depth -= depth > 0;
    }
    workspace->fragment_count = 0;
}
