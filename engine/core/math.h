/* The matrices, quaternions and boxes that the engine stores, and the sums on them that cglm lacks
 * or does too roughly. Vectors and quaternions are plain arrays, which need no special alignment.
 */
#pragma once
#include "core/base.h"

/* A rotation and scale (three columns) beside a translation (the fourth), stored by rows. */
typedef struct OrrMatrix {
    _Alignas(16) float rows[3][4];
} OrrMatrix;

typedef struct OrrBox {
    float min[3], max[3];
} OrrBox;

extern const OrrMatrix orr_matrix_identity;

void orr_matrix_point(const OrrMatrix *matrix, const float point[3], float out[3]);
void orr_matrix_direction(const OrrMatrix *matrix, const float direction[3], float out[3]);
/* Where a surface's normal then points, with length 1. The matrix need not have an inverse. */
void orr_matrix_normal(const OrrMatrix *matrix, const float normal[3], float out[3]);
void orr_matrix_add_scaled(OrrMatrix *sum, const OrrMatrix *matrix, float scale);
void orr_matrix_column(const OrrMatrix *matrix, int column, float out[3]);
/* In double precision, since the products of three small scales underflow a float. */
static inline double orr_matrix_cofactor(const OrrMatrix *matrix, int row, int column) {
    const float *a = matrix->rows[(row + 1) % 3], *b = matrix->rows[(row + 2) % 3];
    int i = (column + 1) % 3, j = (column + 2) % 3;
    return (double)a[i] * b[j] - (double)a[j] * b[i];
}
float orr_matrix_determinant(const OrrMatrix *matrix); /* Negative: it mirrors. */
/* The determinant of a matrix that flattens is zero or rounding error, so its own scale decides. */
bool orr_matrix_mirrors(const OrrMatrix *matrix, const float scale[3]);
OrrMatrix orr_matrix_multiply(const OrrMatrix *a, const OrrMatrix *b);
/* False if the matrix flattens space. */
bool orr_matrix_invert(const OrrMatrix *matrix, OrrMatrix *out);
OrrMatrix orr_matrix_compose(const float position[3], const float quat[4], const float scale[3]);
/* The nearest position, rotation and scale. Shear is lost; a mirror makes scale[0] negative. */
void orr_matrix_split(const OrrMatrix *matrix, float position[3], float quat[4], float scale[3]);

/* Quaternions are x, y, z, w. Euler angles are degrees, applied Z, then X, then Y. */
void orr_quat_from_euler(const float degrees[3], float quat[4]);
void orr_quat_to_euler(const float quat[4], float degrees[3]);
void orr_quat_normalize(float quat[4]); /* Zero becomes no rotation. */
/* The rotation that turns -Z to `forward` (not zero), with +Y as near to `up` as it can be. */
void orr_quat_look(const float forward[3], const float up[3], float quat[4]);

/* Scales `vector` to length 1, whatever its size. False, changing nothing, if it is zero. */
bool orr_normalize(float *vector, int count);
bool orr_all_finite(const float *values, size_t count);

extern const OrrBox orr_box_empty;

void orr_box_add(OrrBox *box, const float point[3]);
bool orr_box_is_empty(const OrrBox *box);
/* A box around the transformed box. */
OrrBox orr_box_transform(const OrrBox *box, const OrrMatrix *matrix);
/* Returns the radius of the sphere around it. */
float orr_box_sphere(const OrrBox *box, float centre[3]);

/* The number of at most six digits that a float stands for, if there is one: 0.1 for 0.1F, which
 * is really 0.100000001490116. So what a script wrote reads back equal. */
double orr_float_widen(float value);

float orr_srgb_to_linear(float value);
float orr_linear_to_srgb(float value);
