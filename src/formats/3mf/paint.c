#include "formats/3mf/paint.h"

#include "formats/escapes.h"
#include "scene/builder.h"

enum { MAX_PENDING = 256, NEXT_DIGIT_FOLLOWS = 3, LARGEST_DIGIT = 15 };

/* A split triangle's points are its corners, starting at the one that the code names, and then the
 * middles of the sides that follow each of them. */
enum { A, B, C, AB, BC, CA, POINTS };

/* For one, two and three halved sides. The code lists the children from the last to the first. */
static const uint8_t CHILDREN[3][4][3] = {{{A, B, BC}, {BC, C, A}},
                                          {{A, AB, CA}, {AB, B, CA}, {B, C, CA}},
                                          {{A, AB, CA}, {AB, B, BC}, {BC, C, CA}, {AB, BC, CA}}};

/* -1 if there is none. */
static int take_digit(word *code) {
    return code->length ? hex_digit(code->at[--code->length]) : -1;
}

static bool take_filament(word *code, uint32_t *filament) {
    if (*filament < NEXT_DIGIT_FOLLOWS)
        return true;
    for (int digit; (digit = take_digit(code)) >= 0;) {
        *filament += (uint32_t)digit;
        if (digit < LARGEST_DIGIT)
            return true;
    }
    return false;
}

static phong_status add_middle(double_list *positions, uint32_t from, uint32_t to,
                               uint32_t *middle) {
    if (positions->count / 3 >= MAX_CORNERS)
        return PHONG_ERROR_LIMIT;
    NEED(MAKE_ROOM(*positions, 3));
    *middle = (uint32_t)(positions->count / 3);
    double *xyz = positions->items;
    for (size_t axis = 0; axis < 3; axis++)
        xyz[positions->count++] = (xyz[3 * (size_t)from + axis] + xyz[3 * (size_t)to + axis]) / 2;
    return PHONG_OK;
}

static phong_status split(painted_piece whole, int sides, int first, double_list *positions,
                          painted_piece *children) {
    uint32_t points[POINTS] = {0};
    for (int k = 0; k < 3; k++)
        points[k] = whole.corners[(first + k) % 3];
    if (sides != 2)
        TRY(add_middle(positions, points[B], points[C], &points[BC]));
    if (sides != 1) {
        TRY(add_middle(positions, points[A], points[B], &points[AB]));
        TRY(add_middle(positions, points[C], points[A], &points[CA]));
    }
    for (int child = 0; child <= sides; child++)
        for (int k = 0; k < 3; k++)
            children[child].corners[k] = points[CHILDREN[sides - 1][child][k]];
    return PHONG_OK;
}

phong_status ph_paint_split(word code, const uint32_t corners[3], double_list *positions,
                            piece_list *pieces) {
    painted_piece pending[MAX_PENDING];
    pending[0] = (painted_piece){{corners[0], corners[1], corners[2]}};
    pieces->count = 0;
    for (int count = 1; count > 0;) {
        painted_piece piece = pending[--count];
        const int digit = take_digit(&code), sides = digit % 4;
        if (digit < 0 || count + sides >= MAX_PENDING)
            return PHONG_ERROR_FORMAT;
        if (sides > 0) {
            TRY(split(piece, sides, digit / 4, positions, &pending[count]));
            count += sides + 1;
            continue;
        }
        piece.filament = (uint32_t)digit / 4;
        if (!take_filament(&code, &piece.filament))
            return PHONG_ERROR_FORMAT;
        NEED(PUSH(*pieces, piece));
    }
    return code.length == 0 ? PHONG_OK : PHONG_ERROR_FORMAT;
}
