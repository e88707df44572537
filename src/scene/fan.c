#include "scene/fan.h"

#include "base/memory.h"

enum {
    EXACT_LIMIT = 64, /* wedges; beyond it, those with like normals are tested as one */
    CELLS_ACROSS = 8, /* a side of the cube that sorts normals into cells */
    CELLS = 6 * CELLS_ACROSS * CELLS_ACROSS
};

static const uint32_t NO_SHEET = UINT32_MAX;

crease_test ph_crease_test(double degrees) {
    const double slack = 1e-6; /* normals are floats, and a crease of 90 must take in a cube's */
    return (crease_test){cos(radians(degrees)) - slack, cos(radians(fmin(degrees, 40) / 2))};
}

/* The one other wedge on the edge toward a vertex, or NULL if there is none or several. */
static wedge *across_edge(wedge *wedges, size_t count, const wedge *from, uint32_t vertex) {
    wedge *found = NULL;
    for (wedge *other = wedges; other < wedges + count; other++) {
        if (other == from || (other->previous != vertex && other->next != vertex))
            continue;
        if (found)
            return NULL;
        found = other;
    }
    return found;
}

/* Spreads a wedge's sheet round the vertex, starting across its edge toward another vertex. */
static void walk_sheet(wedge *wedges, size_t count, const wedge *from, uint32_t vertex) {
    for (;;) {
        wedge *to = across_edge(wedges, count, from, vertex);
        if (!to || to->sheet != NO_SHEET)
            return;
        const bool runs_the_same_way = (from->next == vertex) == (to->next == vertex);
        to->sheet = from->sheet;
        to->reversed = from->reversed != runs_the_same_way;
        vertex = to->next == vertex ? to->previous : to->next;
        from = to;
    }
}

static void find_sheets(wedge *wedges, size_t count) {
    for (size_t i = 0; i < count; i++)
        wedges[i].sheet = NO_SHEET;
    for (size_t i = 0; i < count; i++) {
        if (wedges[i].sheet != NO_SHEET)
            continue;
        wedges[i].sheet = (uint32_t)i;
        wedges[i].reversed = false;
        walk_sheet(wedges, count, &wedges[i], wedges[i].next);
        walk_sheet(wedges, count, &wedges[i], wedges[i].previous);
    }
}

/* Where no edge tells how two polygons are wound, the way their normals point does. */
static dvec3 sum_within_crease(const wedge *own, const wedge *others, size_t count,
                               crease_test crease) {
    dvec3 sum = {0};
    double total = 0;
    for (const wedge *other = others; other < others + count; other++) {
        const double cosine = ddot(own->normal, other->normal);
        const bool negate =
            own->sheet == other->sheet ? own->reversed != other->reversed : cosine < 0;
        if ((negate ? -cosine : cosine) >= crease.cosine) {
            sum = dstep(sum, other->normal, negate ? -other->weight : other->weight);
            total += other->weight;
        }
    }
    return dlength(sum) > 1e-6 * total ? dnormalize(sum) : own->normal;
}

static size_t cell_of(dvec3 normal) {
    const double xyz[3] = {normal.x, normal.y, normal.z};
    size_t major = fabs(xyz[1]) > fabs(xyz[0]);
    major = fabs(xyz[2]) > fabs(xyz[major]) ? 2 : major;
    size_t cell = 2 * major + (xyz[major] < 0);
    for (size_t minor = 1; minor < 3; minor++) {
        const double across = xyz[(major + minor) % 3] / fmax(fabs(xyz[major]), 0.5); /* -1 to 1 */
        cell = cell * CELLS_ACROSS + (size_t)((across + 1) * (CELLS_ACROSS / 2.0 - 1e-3));
    }
    return cell;
}

/* In a closed fan that is wound one way, each neighbour comes once before and once after. */
static bool is_wound_one_way(const wedge *wedges, size_t count) {
    uint64_t balance = 0;
    for (const wedge *each = wedges; each < wedges + count; each++)
        balance += (uint64_t)each->next * each->next - (uint64_t)each->previous * each->previous;
    return balance == 0;
}

static void smooth_by_cells(wedge *wedges, size_t count, crease_test crease) {
    dvec3 sums[CELLS] = {0};
    for (size_t i = 0; i < count; i++) {
        dvec3 *sum = &sums[cell_of(wedges[i].normal)];
        *sum = dstep(*sum, wedges[i].normal, wedges[i].weight);
    }
    wedge cells[CELLS];
    size_t used = 0;
    for (size_t cell = 0; cell < CELLS; cell++)
        if (!dzero(sums[cell]))
            cells[used++] =
                (wedge){.normal = dnormalize(sums[cell]), .weight = dlength(sums[cell])};
    const uint32_t sheet = is_wound_one_way(wedges, count) ? 0 : NO_SHEET;
    for (size_t i = 0; i < count; i++) {
        const wedge own = {.normal = wedges[i].normal, .sheet = sheet};
        wedges[i].smoothed = sum_within_crease(&own, cells, used, crease);
    }
}

void ph_smooth_fan(wedge *wedges, size_t count, crease_test crease) {
    if (count > EXACT_LIMIT) {
        smooth_by_cells(wedges, count, crease);
        return;
    }
    find_sheets(wedges, count);
    for (size_t i = 0; i < count; i++)
        wedges[i].smoothed = sum_within_crease(&wedges[i], wedges, count, crease);
}
