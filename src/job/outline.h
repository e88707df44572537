/* Nested fields that serve people, as an outline with notes, and programs, as JSON. */
#ifndef PHONG_JOB_OUTLINE_H
#define PHONG_JOB_OUTLINE_H

#include "job/json.h"

enum { ANY_SIZE = -1 }; /* instead of a number of decimals: six digits */

typedef struct outline {
    FILE *stream;
    json_writer *json;   /* on that stream; NULL for people */
    int depth;           /* of headings */
    int length_decimals; /* that suit the scene's size */
    phong_scene_info scene;
} outline;

/* A field's name in JSON and for people, and what people are told of it. With no label, only JSON
 * has it. */
typedef struct field {
    const char *key, *label, *note;
    bool is_list; /* even of one number */
} field;

/* bracket is { or [. People get the heading, if there is one, and an indent under it. */
void ph_outline_open(outline *out, const char *key, char bracket, const char *heading);
void ph_outline_close(outline *out, char bracket, bool had_heading);

/* In JSON, several are a list, and what is not finite is null. */
void ph_outline_numbers(outline *out, field name, const double *values, size_t count, int decimals);
void ph_outline_word(outline *out, field name, const char *text);
/* Only for people. */
void ph_outline_remark(const outline *out, const char *text);

#endif
