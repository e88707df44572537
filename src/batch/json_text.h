/* File names as JSON strings. JSON is UTF-8 and names need not be, so in a name that is not, each
 * byte B from 128 up is written as the private character U+10FF00 + B. */
#ifndef PHONG_BATCH_JSON_TEXT_H
#define PHONG_BATCH_JSON_TEXT_H

#include <cJSON.h>

/* NULL when memory runs out. */
cJSON *ph_json_of_text(const char *text);

/* For free(). NULL if it is no string, or memory runs out. */
char *ph_text_of_json(const cJSON *string);

#endif
