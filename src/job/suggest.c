#include "job/suggest.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 32 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The insertions, deletions, replacements and swaps of neighbours that turn a into b. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            const size_t gap = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            const size_t replacement = edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            edits[i][j] = MIN(gap, replacement);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_length][b_length];
}

void ph_suggestion_consider(suggestion *search, const char *known, size_t length) {
    const char *word = search->word + strspn(search->word, "-");
    const size_t word_length = strlen(word), shorter = MIN(word_length, length);
    if (MAX(word_length, length) > LONGEST_WORD)
        return;
    size_t distance = edit_distance(word, word_length, known, length);
    if (shorter >= 3 && strncasecmp(word, known, shorter) == 0) /* "elev", "orthographic" */
        distance = MIN(distance, 1);
    const bool is_near = distance <= (shorter + 1) / 3;
    if (is_near && (!search->nearest || distance < search->distance))
        *search = (suggestion){search->word, known, length, distance};
}

/* Steps to the start of the next choice, and gives its length, which is 0 after the last. */
static size_t next_choice(const char **choices) {
    *choices += strspn(*choices, "[|]");
    return strcspn(*choices, "|]");
}

void ph_suggestion_consider_all(suggestion *search, const char *choices) {
    for (size_t length; (length = next_choice(&choices)); choices += length)
        ph_suggestion_consider(search, choices, length);
}

void ph_suggestion_report(const suggestion *search, const char *kind, const char *prefix,
                          const char *advice, phong_error *error) {
    if (search->nearest)
        ph_set_error(error, PHONG_ERROR_ARGUMENT, "unknown %s '%s'; did you mean '%s%.*s'?", kind,
                     search->word, prefix, (int)search->nearest_length, search->nearest);
    else
        ph_set_error(error, PHONG_ERROR_ARGUMENT, "unknown %s '%.80s'; %s", kind, search->word,
                     advice);
}

int ph_place_of_choice(const char *word, const char *choices) {
    const size_t wanted = strlen(word);
    int place = 0;
    for (size_t length; (length = next_choice(&choices)); choices += length, place++)
        if (length == wanted && strncmp(word, choices, length) == 0)
            return place;
    return -1;
}

phong_status ph_find_choice(const char *word, const char *choices, const char *kind, int *index,
                            phong_error *error) {
    const int place = ph_place_of_choice(word, choices);
    if (place >= 0) {
        *index = place;
        return PHONG_OK;
    }
    const char *bare = choices + strspn(choices, "[");
    char advice[256];
    (void)snprintf(advice, sizeof advice, "expected %.*s", (int)strcspn(bare, "]"), bare);
    suggestion search = {word};
    ph_suggestion_consider_all(&search, choices);
    ph_suggestion_report(&search, kind, "", advice, error);
    return PHONG_ERROR_ARGUMENT;
}
