/* Turn a fuzzer's input into a model file, so that mutations are not lost on lengths and checksums.
 * An input holds several parts, each after a line of "@@@" and the part's name. */
#ifndef PHONG_TESTS_FUZZ_WRAPPERS_H
#define PHONG_TESTS_FUZZ_WRAPPERS_H

#include "formats/word.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : ((void)fprintf(stderr, "broken: %s\n", #condition), abort()))

/* Side files go in folder, which holds a picture, t.png, from the start. */
typedef void input_wrapper(word input, const char *folder, FILE *model);

input_wrapper wrap_plain;   /* the input itself */
input_wrapper wrap_obj;     /* the model, and then a.mtl */
input_wrapper wrap_glb;     /* the JSON chunk, and then the binary one */
input_wrapper wrap_3mf;     /* the entries of a ZIP archive, to which t.png is added */
input_wrapper wrap_picture; /* the texture of a triangle */

/* A temporary folder, until the second call removes it with its files and frees its name. */
char *make_side_folder(void);
void remove_side_folder(char *folder);

#endif
