#include "base/memory.h"
#include "base/vector.h"
#include "scene/triangulate.h"
#include "support/check.h"

#include <string.h>

enum { MANY = 100000 };

typedef struct outline {
    uint32_t count;
    double (*xy)[2]; /* room for a few more than MANY */
} outline;

typedef struct cutting {
    double area;   /* of the polygon */
    double excess; /* of triangles wound backward: none, if the triangles just cover the polygon */
    uint32_t flat; /* triangles with no area */
    bool is_fan, allocated;
} cutting;

static const affine level = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
static const affine mirrored = {{{0, 0, 1}, {-1, 0, 0}, {0, 1, 0}}};
static const affine tilted = {{{0.36, 0.48, -0.8}, {-0.8, 0.6, 0}, {0.48, 0.64, 0.6}}};

static outline start(void) { return (outline){0, test_malloc((MANY + 8) * sizeof(double[2]))}; }

static void add(outline *o, double x, double y) {
    o->xy[o->count][0] = x;
    o->xy[o->count++][1] = y;
}

static void add_polar(outline *o, double radius, double turns) {
    add(o, radius * cos(2 * M_PI * turns), radius * sin(2 * M_PI * turns));
}

static dvec3 area_of(const float *positions, size_t a, size_t b, size_t c) {
    const dvec3 first = dvec3_from(positions + 3 * a);
    return dscale(dcross(dsub(dvec3_from(positions + 3 * b), first),
                         dsub(dvec3_from(positions + 3 * c), first)),
                  0.5);
}

/* Each triangle must cut one corner off what the earlier ones left. Then the triangles add up to
 * the polygon, and cover it exactly once unless one of them is wound backward. */
static void check_is_peeled(const uint32_t *triangles, uint32_t count) {
    uint32_t *next = test_malloc(count * sizeof *next);
    for (uint32_t i = 0; i < count; i++)
        next[i] = (i + 1) % count;
    for (const uint32_t *t = triangles; t < triangles + 3 * (size_t)(count - 2); t += 3) {
        assert_true(t[0] < count && t[1] < count && next[t[0]] == t[1] && next[t[1]] == t[2]);
        next[t[0]] = t[2];
        next[t[1]] = UINT32_MAX;
    }
    test_free(next);
}

/* Places the outline in space and triangulates it, starting from one of its corners. */
static cutting cut(outline o, const affine *placing, uint32_t first) {
    float *positions = test_malloc(o.count * sizeof(float[3])), normal[3];
    uint32_t *corners = test_malloc(o.count * sizeof *corners);
    uint32_t *triangles = test_malloc((o.count - 2) * sizeof(uint32_t[3]));
    dvec3 area = {0};
    for (size_t i = 0; i < o.count; i++) {
        dvec3_store(affine_point(placing, (dvec3){o.xy[i][0], o.xy[i][1], 0}), positions + 3 * i);
        corners[i] = (uint32_t)((i + first) % o.count);
        if (i >= 2)
            area = dadd(area, area_of(positions, 0, i - 1, i));
    }
    dvec3_store(dnormalize(area), normal);
    triangulator scratch = {0};
    assert_true(ph_triangulate(&scratch, positions, corners, o.count, normal, triangles));
    check_is_peeled(triangles, o.count);

    cutting result = {.area = dlength(area), .is_fan = true, .allocated = scratch.block != NULL};
    for (const uint32_t *t = triangles; t < triangles + 3 * (size_t)(o.count - 2); t += 3) {
        const double part = ddot(area_of(positions, corners[t[0]], corners[t[1]], corners[t[2]]),
                                 dvec3_from(normal));
        result.excess += fmax(-part, 0);
        result.flat += part == 0;
        result.is_fan &= t[0] == 0;
    }
    free(scratch.block);
    test_free(positions);
    test_free(corners);
    test_free(triangles);
    return result;
}

/* Returns the most triangles with no area that any starting corner gave. */
static uint32_t check_from_every_corner(outline o) {
    uint32_t flat = 0;
    for (uint32_t first = 0; first < o.count; first++) {
        const cutting plain = cut(o, &level, first);
        assert_near(plain.excess, 0, 0);
        assert_near(cut(o, &mirrored, first).excess, 0, 0);
        assert_near(cut(o, &tilted, first).excess, 0, 1e-5 * plain.area);
        flat = MAX(flat, plain.flat);
    }
    return flat;
}

#define OUTLINE(...) ((outline){COUNT_OF(((double[][2]){__VA_ARGS__})), (double[][2]){__VA_ARGS__}})

TEST(convex_polygons_are_fans_and_need_no_memory) {
    for (uint32_t count = 3; count < 300; count += count / 3) {
        outline o = start();
        for (uint32_t i = 0; i < count; i++)
            add_polar(&o, 1, (double)i / count);
        const cutting result = cut(o, &tilted, 1);
        assert_true(result.is_fan);
        assert_false(result.allocated);
        test_free(o.xy);
    }
}

TEST(concave_polygons_are_covered_once) {
    assert_int_equal(check_from_every_corner(OUTLINE({0, 0}, {2, 1}, {0, 2}, {1, 1})), 0);
    assert_int_equal(check_from_every_corner(
                         OUTLINE({0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3})),
                     0);
}

TEST(corners_on_a_straight_run_are_all_used) {
    assert_int_equal(check_from_every_corner(OUTLINE({0, 0}, {1, 0}, {2, 0}, {1, 1})), 0);
    assert_int_equal(check_from_every_corner(
                         OUTLINE({0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1})),
                     0);
}

TEST(keyholes_stay_open) {
    assert_int_equal(check_from_every_corner(OUTLINE({0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1},
                                                     {1, 2}, {2, 2}, {2, 1}, {1, 1})),
                     0);
    /* A second hole, reached from the first. */
    assert_int_equal(check_from_every_corner(OUTLINE({0, 0}, {5, 0}, {5, 3}, {0, 3}, {0, 0}, {1, 1},
                                                     {1, 2}, {2, 2}, {3, 2}, {4, 2}, {4, 1}, {3, 1},
                                                     {3, 2}, {2, 2}, {2, 1}, {1, 1})),
                     0);
}

TEST(repeats_spikes_and_pinches_add_nothing) {
    check_from_every_corner(OUTLINE({0, 0}, {0, 0}, {2, 1}, {0, 2}, {1, 1}, {1, 1}, {1, 1}));
    check_from_every_corner(
        OUTLINE({0, 0}, {2, 0}, {3, 1}, {2, 0}, {2, 2}, {1, 1}, {2, 2}, {0, 2}));
    check_from_every_corner(
        OUTLINE({0, 0}, {1, 0}, {1, 1}, {2, 1}, {2, 2}, {1, 2}, {1, 1}, {0, 1}));
    check_from_every_corner(OUTLINE({0, 0}, {4, 0}, {4, 2}, {2, 0}, {0, 2}));
}

enum { CELLS = 7 };

typedef struct maze {
    bool visited[CELLS][CELLS];
    struct {
        int x, y;
    } walk[4 * CELLS * CELLS];
    uint32_t count;
} maze;

/* Pushes a random edge of the outline out round the free cell on its right. */
static void grow(maze *m, uint64_t *seed) {
    const uint32_t i = (uint32_t)random_between(seed, 0, m->count), j = (i + 1) % m->count;
    const int ax = m->walk[i].x, ay = m->walk[i].y, bx = m->walk[j].x, by = m->walk[j].y;
    const int dx = by - ay, dy = ax - bx, x = MIN(ax, bx + dx), y = MIN(ay, by + dy);
    if (x < 0 || y < 0 || x >= CELLS || y >= CELLS || m->visited[x][y])
        return;
    m->visited[x][y] = true;
    memmove(&m->walk[i + 3], &m->walk[i + 1], (m->count - i - 1) * sizeof *m->walk);
    m->walk[i + 1].x = ax + dx;
    m->walk[i + 1].y = ay + dy;
    m->walk[i + 2].x = bx + dx;
    m->walk[i + 2].y = by + dy;
    m->count += 2;
}

/* Trees of grid cells: outlines full of holes, slits, straight runs and repeated corners. */
TEST(random_mazes_are_covered_once) {
    outline o = start();
    for (uint64_t trial = 0; trial < 60; trial++) {
        maze m = {.visited[3][3] = true, .walk = {{3, 3}, {4, 3}, {4, 4}, {3, 4}}, .count = 4};
        uint64_t seed = trial;
        for (uint64_t step = 0; step < 20 + 2 * trial; step++)
            grow(&m, &seed);
        o.count = 0;
        for (uint32_t i = 0; i < m.count; i++)
            add(&o, m.walk[i].x, m.walk[i].y);
        check_from_every_corner(o);
    }
    test_free(o.xy);
}

TEST(crossed_and_degenerate_polygons_still_end) {
    assert_true(cut(OUTLINE({0, 0}, {1, 1}, {1, 0}, {0, 1}), &level, 0).is_fan);
    assert_int_equal(cut(OUTLINE({1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}), &level, 0).flat, 3);
    assert_int_equal(cut(OUTLINE({0, 0}, {2, 0}, {1, 0}, {3, 0}), &level, 0).flat, 2);
    assert_true(cut(OUTLINE({0, 0}, {3e38, 3e38}, {3e38, -3e38}, {0, 1e-38}), &level, 0).area > 0);
    uint64_t seed = 1;
    outline o = start();
    for (uint32_t count = 4; count < MANY / 4; count += count / 4) {
        const double range = count % 2 ? 4 : 1e6;
        for (o.count = 0; o.count < count;)
            add(&o, floor(random_between(&seed, 0, range)), floor(random_between(&seed, 0, range)));
        cut(o, &tilted, 0);
    }
    test_free(o.xy);
}

static void check_large(outline o) {
    const cutting result = cut(o, &level, 0);
    assert_near(result.excess, 0, 1e-9 * result.area);
    test_free(o.xy);
}

TEST(a_large_star) {
    outline o = start();
    while (o.count < MANY)
        add_polar(&o, o.count % 2 ? 1 : 0.3, (double)o.count / MANY);
    check_large(o);
}

TEST(a_large_noisy_circle) {
    outline o = start();
    for (uint64_t seed = 1; o.count < MANY;)
        add_polar(&o, random_between(&seed, 0.9, 1), (double)o.count / MANY);
    check_large(o);
}

TEST(a_large_comb) {
    outline o = start();
    for (int x = MANY / 2; x > 0; x -= 2) {
        add(&o, x, 1);
        add(&o, x, 5000);
        add(&o, x - 1, 5000);
        add(&o, x - 1, 1);
    }
    add(&o, 1, 0);
    add(&o, MANY * 0.5, 0);
    check_large(o);
}

TEST(a_large_spiral) {
    outline o = start();
    for (int i = 0; i < MANY; i++) {
        const double turns = MIN(i, MANY - 1 - i) / 100.0;
        add_polar(&o, turns + (i < MANY / 2 ? 1.5 : 1), turns);
    }
    check_large(o);
}

TEST(many_petals_that_meet_at_one_point) {
    outline o = start();
    while (o.count < MANY - 3)
        add_polar(&o, o.count % 3 ? 1 : 0, (double)o.count / MANY);
    check_large(o);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_polygons_are_fans_and_need_no_memory),
        cmocka_unit_test(concave_polygons_are_covered_once),
        cmocka_unit_test(corners_on_a_straight_run_are_all_used),
        cmocka_unit_test(keyholes_stay_open),
        cmocka_unit_test(repeats_spikes_and_pinches_add_nothing),
        cmocka_unit_test(random_mazes_are_covered_once),
        cmocka_unit_test(crossed_and_degenerate_polygons_still_end),
        cmocka_unit_test(a_large_star),
        cmocka_unit_test(a_large_noisy_circle),
        cmocka_unit_test(a_large_comb),
        cmocka_unit_test(a_large_spiral),
        cmocka_unit_test(many_petals_that_meet_at_one_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
