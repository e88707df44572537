/* Writing JSON, with each member of an object or a list on a line of its own. */
#ifndef PHONG_JOB_JSON_H
#define PHONG_JOB_JSON_H

#include "phong.h"

#include <stdio.h>

/* Starts as zero but for the stream. */
typedef struct json_writer {
    FILE *stream;
    int depth;
    bool is_empty; /* the innermost object or list has no member yet */
} json_writer;

/* Starts a member, and gives the stream for its value. In a list, key is NULL. */
FILE *ph_json_next(json_writer *self, const char *key);

/* Round an object or a list, which is a member unless it is the whole text. */
void ph_json_open(json_writer *self, const char *key, char bracket);
void ph_json_close(json_writer *self, char bracket);

/* Values, each on one line. Bytes that are not UTF-8 become U+FFFD. */
void ph_write_json_string(FILE *stream, const char *text);
void ph_write_json_names(FILE *stream, phong_names names);
void ph_write_json_vector(FILE *stream, phong_vec3 v);

#endif
