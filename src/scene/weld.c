/* Gives equal positions one index, so that polygons meet across seams and in triangle soups. */
#include "scene/draft.h"
#include "scene/radix.h"
#include "scene/xyz_hash.h"

enum {
    LOOK_AHEAD = 16,
    MAX_SHARES = 16 /* each of which looks through all the hashes */
};

/* Marks the hash of a position that repeats no earlier one, as far as is known. */
static const uint32_t IS_NEW = 1U << HASH_BITS;

/* Hashes are shared out among the threads, each of which has an open-addressed table of its own. A
 * slot holds the first index of a position, plus 1. Bits of its hash fill the rest, and spare most
 * comparisons. */
typedef struct weld_job {
    const float *positions;
    size_t count, shares;
    atomic_size_t share_sizes[MAX_SHARES];
    atomic_uint *welded; /* for each position: its hash, or else its new index */
    uint32_t *slots;
    atomic_size_t repeats;
    const uint32_t *corners;
    uint32_t *new_corners;
} weld_job;

static size_t slots_for(size_t positions) { return 2 * positions + 1; }

/* The share is in the high bits, and the place within it in the low HASH_BITS. */
static uint64_t spread_hash(uint32_t marked, size_t shares) { return (marked ^ IS_NEW) * shares; }

static void hash_range(void *context, size_t begin, size_t end) {
    weld_job *job = context;
    const float *positions = job->positions;
    const size_t shares = job->shares;
    atomic_uint *welded = job->welded;
    uint32_t sizes[MAX_SHARES] = {0};
    for (size_t i = begin; i < end; i++) {
        const uint32_t marked = hash_xyz(positions + 3 * i) | IS_NEW;
        STORE(welded[i], marked);
        sizes[spread_hash(marked, shares) >> HASH_BITS]++;
    }
    for (size_t share = 0; share < shares; share++)
        job->share_sizes[share] += sizes[share];
}

typedef struct position_table {
    const float *positions;
    uint32_t *slots;
    size_t size;
    int index_bits; /* of a slot */
} position_table;

typedef struct hashed_position {
    uint32_t index, hash; /* within its share */
} hashed_position;

static size_t home_slot(position_table table, hashed_position position) {
    return position.hash * table.size >> HASH_BITS;
}

/* The index of the first position like this one. */
static uint32_t find_or_insert(position_table table, hashed_position position) {
    const uint32_t tag = position.hash << table.index_bits;
    size_t slot = home_slot(table, position);
    for (; table.slots[slot] != 0; slot = slot + 1 < table.size ? slot + 1 : 0) {
        const uint32_t untagged = table.slots[slot] ^ tag, index = untagged - 1;
        if (untagged >> table.index_bits == 0 &&
            same_xyz(table.positions + 3 * (size_t)index,
                     table.positions + 3 * (size_t)position.index))
            return index;
    }
    table.slots[slot] = tag | (position.index + 1);
    return position.index;
}

/* Lists a share's positions among up to GRAIN. */
static size_t list_share(const weld_job *job, size_t share, size_t begin, hashed_position *list) {
    const size_t end = MIN(begin + GRAIN, job->count), shares = job->shares;
    const atomic_uint *welded = job->welded;
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        const uint64_t spread = spread_hash(LOAD(welded[i]), shares);
        list[count] = (hashed_position){(uint32_t)i, (uint32_t)spread & ~IS_NEW};
        count += spread >> HASH_BITS == share; /* a known repeat lies past every share */
    }
    return count;
}

static void find_repeats(void *context, size_t share, int thread) {
    weld_job *job = context;
    (void)thread;
    position_table table = {job->positions, job->slots, slots_for(job->share_sizes[share]),
                            bits_in(job->count)};
    for (size_t before = 0; before < share; before++)
        table.slots += slots_for(job->share_sizes[before]);
    memset(table.slots, 0, table.size * sizeof *table.slots);
    size_t repeats = 0;
    for (size_t begin = 0; begin < job->count; begin += GRAIN) {
        hashed_position list[GRAIN];
        const size_t count = list_share(job, share, begin, list);

        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(
                &table.slots[home_slot(table, list[MIN(i + LOOK_AHEAD, count - 1)])]);
            const uint32_t first = find_or_insert(table, list[i]);
            if (first != list[i].index) {
                STORE(job->welded[list[i].index], first);
                repeats++;
            }
        }
    }
    job->repeats += repeats;
}

/* Keeps the first of each position, and turns welded into indices among those. */
static void drop_repeats(mesh *owner, atomic_uint *welded) {
    attribute *positions = &owner->geometry.attributes[POSITIONS];
    float *values = positions->values;
    uint32_t kept = 0;
    for (size_t i = 0, count = owner->position_count; i < count; i++) {
        const uint32_t first = LOAD(welded[i]);
        if (first < IS_NEW) {
            STORE(welded[i], LOAD(welded[first]));
            continue;
        }
        fstore(triple_at(values, i), values + 3 * (size_t)kept);
        STORE(welded[i], kept++);
    }
    owner->position_count = kept;
    (void)RESIZE(positions->values, 3 * (size_t)kept + RECORD_PADDING);
}

static void renumber_corners(void *context, size_t begin, size_t end) {
    const weld_job *job = context;
    const atomic_uint *welded = job->welded;
    const uint32_t *from = job->corners;
    uint32_t *to = job->new_corners;
    for (size_t corner = begin; corner < end; corner++) {
        const uint32_t old = from[corner], index = LOAD(welded[old]);
        to[corner] = index < IS_NEW ? index : old;
    }
}

bool ph_draft_weld(draft *work) {
    if (!work->source->face_starts && work->source->face_size < 3)
        return true;
    attribute *positions = draft_attribute(work, POSITIONS);
    const size_t count = work->mesh->position_count,
                 threads = (size_t)ph_pool_threads(work->workers);
    weld_job job = {positions->values, count, MIN(MIN(threads, count / GRAIN + 1), MAX_SHARES)};
    job.welded = ph_draft_scratch(work, count + slots_for(count) + job.shares, sizeof(uint32_t));
    if (!job.welded)
        return false;
    job.slots = (uint32_t *)(job.welded + count);
    ph_pool_run_ranges(work->workers, count, GRAIN, hash_range, &job);
    ph_pool_run(work->workers, job.shares, find_repeats, &job);
    if (job.repeats == 0)
        return true;
    work->shares_vertices = true;
    if (job.repeats > count / 4) /* fewer cost less to leave unused */
        drop_repeats(work->mesh, job.welded);
    job.corners = job.new_corners = positions->indices;
    if (ph_shares_indices(work->mesh, POSITIONS))
        job.new_corners = ph_alloc(work->corner_count + RECORD_PADDING, sizeof(uint32_t));
    if (!job.new_corners)
        return false;
    ph_pool_run_ranges(work->workers, work->corner_count, 4 * (size_t)GRAIN, renumber_corners,
                       &job);
    positions->indices = job.new_corners;
    return true;
}
