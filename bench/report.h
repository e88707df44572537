/* Results, and their Markdown table. A process can load only one Mesa, so runs against several
 * pool their results in a file. */
#ifndef PHONG_BENCH_REPORT_H
#define PHONG_BENCH_REPORT_H

#include "phong.h"

typedef struct result {
    char table[64], name[64], peer[64]; /* peer is empty if phong ran alone */
    double phong_ms, peer_ms;
} result;

typedef struct report {
    result *rows; /* release with free() */
    size_t count, capacity;
} report;

/* Also shows the row on standard error, as progress. */
phong_status report_add(report *results, const result *row, phong_error *error);

/* Appends the rows to a file of tab-separated lines, and then holds all that the file does. */
phong_status report_pool(report *results, const char *path, phong_error *error);

/* A case that ran against several peers is judged by the run in which the peer was fastest. */
void report_print(const report *results);

#endif
