/* What a model's name says of its format, in any letter case. */
#ifndef PHONG_FORMATS_EXTENSIONS_H
#define PHONG_FORMATS_EXTENSIONS_H

#include "formats/word.h"

bool ph_has_model_extension(const char *name);

/* A file whose name tells no format may be of any. */
static inline bool may_be_of_format(const char *name, const char *extension) {
    return word_ends(word_of(name), extension) || (name[0] != '@' && !ph_has_model_extension(name));
}

#endif
