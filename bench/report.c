#include "report.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static phong_status append(report *results, const result *row, phong_error *error) {
    if (!RESERVE(results->rows, results->capacity, results->count + 1))
        return FAIL_MEMORY(error);
    results->rows[results->count++] = *row;
    return PHONG_OK;
}

phong_status report_add(report *results, const result *row, phong_error *error) {
    (void)fprintf(stderr, "%-44s %8.3f ms", row->name, row->phong_ms);
    if (row->peer[0])
        (void)fprintf(stderr, " against %8.3f ms %6.1fx", row->peer_ms,
                      row->peer_ms / row->phong_ms);
    (void)fputc('\n', stderr);
    return append(results, row, error);
}

static bool read_row(FILE *file, result *row) {
    char line[512], ours[32], theirs[32];
    *row = (result){0};
    if (!fgets(line, sizeof line, file) ||
        sscanf(line, "%63[^\t]\t%63[^\t]\t%31s %31s %63[^\n]", row->table, row->name, ours, theirs,
               row->peer) < 4)
        return false;
    row->phong_ms = strtod(ours, NULL);
    row->peer_ms = strtod(theirs, NULL);
    return true;
}

phong_status report_pool(report *results, const char *path, phong_error *error) {
    FILE *file = fopen(path, "a+");
    if (!file)
        return FAIL(error, PHONG_ERROR_FILE, "%s: %s", path, strerror(errno));
    for (size_t i = 0; i < results->count; i++) {
        const result *row = &results->rows[i];
        (void)fprintf(file, "%s\t%s\t%g\t%g\t%s\n", row->table, row->name, row->phong_ms,
                      row->peer_ms, row->peer);
    }
    phong_status status = PHONG_OK;
    if (fseek(file, 0, SEEK_SET) != 0)
        status = FAIL(error, PHONG_ERROR_FILE, "%s: %s", path, strerror(errno));
    results->count = 0;
    for (result row; status == PHONG_OK && read_row(file, &row);)
        status = append(results, &row, error);
    (void)fclose(file);
    return status;
}

static bool same_table(const result *a, const result *b) { return !strcmp(a->table, b->table); }
static bool same_case(const result *a, const result *b) {
    return same_table(a, b) && !strcmp(a->name, b->name);
}

static bool is_first(const report *results, const result *row,
                     bool (*same)(const result *, const result *)) {
    const result *first = results->rows;
    while (!same(first, row))
        first++;
    return first == row;
}

static const result *fastest_peer(const report *results, const result *row) {
    for (const result *other = results->rows; other < results->rows + results->count; other++)
        if (same_case(other, row) && other->peer[0] &&
            (!row->peer[0] || other->peer_ms < row->peer_ms))
            row = other;
    return row;
}

static void print_table(const report *results, const result *first) {
    const bool rivalled = fastest_peer(results, first)->peer[0];
    printf("\n| %s | phong, ms |%s\n|---|--:|%s\n", first->table,
           rivalled ? " Peer, ms | Faster peer | Ratio |" : "", rivalled ? "--:|---|--:|" : "");
    double cases = 0, log_ours = 0, log_theirs = 0, least = HUGE_VAL;
    for (const result *row = first; row < results->rows + results->count; row++) {
        if (!same_table(row, first) || !is_first(results, row, same_case))
            continue;
        const result *best = fastest_peer(results, row);
        const double ratio = best->peer_ms / best->phong_ms;
        printf("| %s | %.3f |", best->name, best->phong_ms);
        if (rivalled)
            printf(" %.3f | %s | %.1f× |", best->peer_ms, best->peer, ratio);
        putchar('\n');
        cases++;
        log_ours += log(best->phong_ms);
        log_theirs += log(best->peer_ms);
        least = fmin(least, ratio);
    }
    const double ours = exp(log_ours / cases), theirs = exp(log_theirs / cases);
    printf("| **Geometric mean** | %.3f |", ours);
    if (rivalled)
        printf(" %.3f | | **%.2f×** |\n| **Minimum** | | | | **%.2f×** |", theirs, theirs / ours,
               least);
    putchar('\n');
}

void report_print(const report *results) {
    for (size_t i = 0; i < results->count; i++)
        if (is_first(results, &results->rows[i], same_table))
            print_table(results, &results->rows[i]);
}
