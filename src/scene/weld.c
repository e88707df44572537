/* Gives equal positions one index, so that polygons meet across seams and in triangle soups. */
#include "scene/draft.h"

#include <string.h>

enum { POSITION_BYTES = 3 * sizeof(float), LOOK_AHEAD = 16 };

/* An open-addressed table, shared by the threads. Each slot ends up with the lowest index of one
 * position, plus 1, whatever the order of insertion. */
typedef struct weld_job {
    const float *positions;
    atomic_uint *slots;
    size_t slot_count;
    uint32_t *welded; /* for each position: first its slot, and then its new index */
    uint32_t *corners;
    atomic_bool any_repeat;
} weld_job;

static size_t home_slot(const weld_job *job, size_t index) {
    uint32_t bits[3];
    memcpy(bits, job->positions + 3 * index, sizeof bits);
    uint64_t hash = ((uint64_t)bits[0] << 32 | bits[1]) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32 ^ bits[2]) * 0xd6e8feb86659fd93U;
    return (size_t)((hash >> 32) * job->slot_count >> 32);
}

static bool same_position(const weld_job *job, size_t a, size_t b) {
    const char *bytes = (const char *)job->positions; /* NaN must equal itself */
    return memcmp(bytes + a * POSITION_BYTES, bytes + b * POSITION_BYTES, POSITION_BYTES) == 0;
}

/* True if the position was there already. */
static bool insert(const weld_job *job, size_t index, size_t slot) {
    const uint32_t entry = (uint32_t)index + 1;
    uint32_t held;
    for (;; slot = slot + 1 < job->slot_count ? slot + 1 : 0) {
        held = job->slots[slot];
        if (held == 0 && atomic_compare_exchange_strong(&job->slots[slot], &held, entry))
            break;
        if (same_position(job, held - 1, index))
            break;
    }
    while (held > entry && !atomic_compare_exchange_weak(&job->slots[slot], &held, entry))
        continue;
    job->welded[index] = (uint32_t)slot;
    return held != 0;
}

static void insert_range(void *context, size_t begin, size_t end) {
    weld_job *job = context;
    for (size_t i = begin; i < end; i++)
        job->welded[i] = (uint32_t)home_slot(job, i);
    bool repeats = false;
    for (size_t i = begin; i < end; i++) {
        __builtin_prefetch(&job->slots[job->welded[MIN(i + LOOK_AHEAD, end - 1)]]);
        repeats |= insert(job, i, job->welded[i]);
    }
    if (repeats)
        job->any_repeat = true;
}

static void find_firsts(void *context, size_t begin, size_t end) {
    const weld_job *job = context;
    for (size_t i = begin; i < end; i++)
        job->welded[i] = job->slots[job->welded[i]] - 1;
}

static void renumber_corners(void *context, size_t begin, size_t end) {
    const weld_job *job = context;
    for (size_t corner = begin; corner < end; corner++)
        job->corners[corner] = job->welded[job->corners[corner]];
}

/* Keeps the first of each position, and turns welded into indices among those. */
static void drop_repeats(mesh *owner, uint32_t *welded) {
    attribute *positions = &owner->geometry.attributes[POSITIONS];
    uint32_t kept = 0;
    for (size_t i = 0; i < owner->position_count; i++) {
        if (welded[i] != i) {
            welded[i] = welded[welded[i]];
            continue;
        }
        memmove(positions->values + 3 * (size_t)kept, positions->values + 3 * i, POSITION_BYTES);
        welded[i] = kept++;
    }
    owner->position_count = kept;
    (void)RESIZE(positions->values, 3 * (size_t)kept + RECORD_PADDING);
}

bool ph_draft_weld(draft *work) {
    if (!work->source->face_starts && work->source->face_size < 3)
        return true;
    const size_t count = work->mesh->position_count;
    attribute *positions = draft_attribute(work, POSITIONS);
    weld_job job = {.positions = positions->values, .slot_count = count + count / 2 + 1};
    job.slots = ph_alloc_zeroed(job.slot_count, sizeof *job.slots);
    job.welded = ph_alloc(count, sizeof *job.welded);
    bool done = job.slots && job.welded;
    if (done)
        ph_pool_run_ranges(work->workers, count, GRAIN, insert_range, &job);
    if (job.any_repeat)
        ph_pool_run_ranges(work->workers, count, GRAIN, find_firsts, &job);
    free(job.slots);
    if (done && job.any_repeat) {
        drop_repeats(work->mesh, job.welded);
        done = ph_own_indices(work, POSITIONS);
        job.corners = positions->indices;
        if (done)
            ph_pool_run_ranges(work->workers, work->corner_count, 4 * (size_t)GRAIN,
                               renumber_corners, &job);
    }
    free(job.welded);
    return done;
}
