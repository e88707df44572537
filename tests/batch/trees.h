/* Folders of models, and what batches make of them. */
#ifndef PHONG_TESTS_TREES_H
#define PHONG_TESTS_TREES_H

#include "command/shell.h"

#define BATCH "phong batch -s 32 "

/* A triangle whose shape depends on the number. Makes the path's folders. */
void write_model(const char *path, int number);

/* Models named FOLDER/0.obj and so on. */
void write_models(const char *folder, int count);

/* The status, and totals that start as given, such as "1 drawn, 2 up to date". */
outcome assert_totals(outcome result, int status, const char *totals);
#define RUN_BATCH(status, totals, ...) assert_totals(shell(BATCH __VA_ARGS__), status, totals)

/* The files and empty folders under a folder, sorted and each followed by a space. */
void assert_tree(const char *folder, const char *paths);

/* Apart from manifests, they hold the same files with the same bytes. */
void assert_same_trees(const char *first, const char *second);

/* Checks that every line is whole and strict JSON, and counts those with that string at the key. */
int count_records(const char *manifest, const char *key, const char *value);

/* Starts a command of sh in the background, with its messages going to the file "log". */
pid_t start_command(const char *command);
/* As a shell gives it. */
int wait_for_status(pid_t process);
/* Repeats a line of sh until it succeeds. */
outcome wait_until(const char *line);

#endif
