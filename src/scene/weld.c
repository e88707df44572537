/* Gives equal positions one index, so that polygons meet across seams and in triangle soups. */
#include "scene/draft.h"

#include <string.h>

enum {
    POSITION_BYTES = 3 * sizeof(float),
    LOOK_AHEAD = 16,
    RECENT_BITS = 13,
    WELD_GRAIN = 16 * GRAIN
};

/* Marks a position whose first index is still to be found. */
static const uint32_t UNSETTLED = 0x80000000U;

/* Most repeats come soon after one another, and are found in a table that stays in cache. The rest
 * meet in an open-addressed table, shared by the threads. Each slot of that ends up with the lowest
 * index of one position, plus 1, whatever the order of insertion. Bits of the position's hash fill
 * the rest of it, and spare most comparisons. */
typedef struct weld_job {
    const float *positions;
    atomic_uint *slots;
    size_t slot_count;
    int index_bits; /* of a slot */
    uint32_t
        *welded; /* for each position: its hash, its slot, an index of its like, its new index */
    uint32_t *corners;
    atomic_size_t unsettled;
    atomic_bool any_repeat;
} weld_job;

static uint32_t hash_of(const weld_job *job, size_t index) {
    uint32_t bits[3];
    memcpy(bits, job->positions + 3 * index, sizeof bits);
    const uint64_t hash = ((uint64_t)bits[0] << 32 | bits[1]) * 0x9e3779b97f4a7c15U;
    return (uint32_t)((hash ^ hash >> 32 ^ bits[2]) * 0xd6e8feb86659fd93U >> 33);
}

static bool same_position(const weld_job *job, size_t a, size_t b) {
    const char *bytes = (const char *)job->positions; /* NaN must equal itself */
    return memcmp(bytes + a * POSITION_BYTES, bytes + b * POSITION_BYTES, POSITION_BYTES) == 0;
}

static void find_recent_repeats(void *context, size_t begin, size_t end) {
    weld_job *job = context;
    uint32_t recent[1 << RECENT_BITS];
    const int bits = MIN(RECENT_BITS, 64 - __builtin_clzll(end - begin));
    for (size_t i = 0; i < (size_t)1 << bits; i++)
        recent[i] = (uint32_t)begin;
    size_t unsettled = 0;
    for (size_t i = begin; i < end; i++) {
        const uint32_t hash = hash_of(job, i), earlier = recent[hash >> (31 - bits)];
        const bool repeats = same_position(job, earlier, i) & (i > begin);
        recent[hash >> (31 - bits)] = (uint32_t)i;
        job->welded[i] = repeats ? earlier : hash | UNSETTLED;
        unsettled += !repeats;
    }
    job->unsettled += unsettled;
    if (unsettled < end - begin)
        job->any_repeat = true;
}

static size_t home_slot(const weld_job *job, size_t index) {
    return (job->welded[index] & ~UNSETTLED) * job->slot_count >> 31;
}

static uint32_t index_in(const weld_job *job, uint32_t entry) {
    return (entry & ((1U << job->index_bits) - 1)) - 1;
}

/* True if the position was there already. */
static bool insert(const weld_job *job, size_t index) {
    const uint32_t entry = job->welded[index] << job->index_bits | ((uint32_t)index + 1);
    size_t slot = home_slot(job, index);
    uint32_t held;
    for (;; slot = slot + 1 < job->slot_count ? slot + 1 : 0) {
        held = job->slots[slot];
        if (held == 0 && atomic_compare_exchange_strong(&job->slots[slot], &held, entry))
            break;
        if ((held ^ entry) >> job->index_bits == 0 &&
            same_position(job, index_in(job, held), index))
            break;
    }
    while (held > entry && !atomic_compare_exchange_weak(&job->slots[slot], &held, entry))
        continue;
    job->welded[index] = (uint32_t)slot | UNSETTLED;
    return held != 0;
}

/* Lists the unsettled positions among up to GRAIN. */
static size_t list_unsettled(const weld_job *job, size_t begin, size_t end, uint32_t list[GRAIN]) {
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        list[count] = (uint32_t)i;
        count += job->welded[i] >= UNSETTLED;
    }
    return count;
}

static void insert_range(void *context, size_t begin, size_t end) {
    weld_job *job = context;
    uint32_t list[GRAIN] = {0};
    const size_t count = list_unsettled(job, begin, end, list);
    bool repeats = false;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&job->slots[home_slot(job, list[MIN(i + LOOK_AHEAD, count - 1)])]);
        repeats |= insert(job, list[i]);
    }
    if (repeats)
        job->any_repeat = true;
}

static void find_firsts(void *context, size_t begin, size_t end) {
    const weld_job *job = context;
    for (size_t i = begin; i < end; i++) {
        const bool unsettled = job->welded[i] >= UNSETTLED;
        const uint32_t entry = LOAD(job->slots[unsettled ? job->welded[i] - UNSETTLED : 0]);
        job->welded[i] = unsettled ? index_in(job, entry) : job->welded[i];
    }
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
    weld_job job = {.positions = positions->values,
                    .index_bits = 64 - __builtin_clzll(count | 1),
                    .welded = ph_alloc(count, sizeof(uint32_t))};
    if (!job.welded)
        return false;
    ph_pool_run_ranges(work->workers, count, WELD_GRAIN, find_recent_repeats, &job);
    job.slot_count = 2 * job.unsettled + 1;
    job.slots = ph_alloc_zeroed(job.slot_count, sizeof *job.slots);
    bool done = job.slots != NULL;
    if (done)
        ph_pool_run_ranges(work->workers, count, GRAIN, insert_range, &job);
    if (done && job.any_repeat)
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
