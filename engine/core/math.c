#include "core/math.h"

#include <cglm/cglm.h>
#include <math.h>
#include <string.h>

const OrrMatrix orr_matrix_identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
const OrrBox orr_box_empty = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

void orr_matrix_direction(const OrrMatrix *matrix, const float direction[3], float out[3]) {
    float x = direction[0], y = direction[1], z = direction[2];
    for (int r = 0; r < 3; r++)
        out[r] = matrix->rows[r][0] * x + matrix->rows[r][1] * y + matrix->rows[r][2] * z;
}

void orr_matrix_point(const OrrMatrix *matrix, const float point[3], float out[3]) {
    orr_matrix_direction(matrix, point, out);
    for (int r = 0; r < 3; r++)
        out[r] += matrix->rows[r][3];
}

void orr_matrix_normal(const OrrMatrix *matrix, const float normal[3], float out[3]) {
    double turned[3] = {0}, determinant = 0, length = 0;
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 3; i++) {
            double cofactor = orr_matrix_cofactor(matrix, row, i);
            turned[row] += cofactor * normal[i];
            determinant += cofactor * matrix->rows[row][i];
        }
        length = hypot(length, turned[row]);
    }
    for (int i = 0; i < 3; i++)
        out[i] = length > 0 && isfinite(length)
                     ? (float)(turned[i] / (determinant < 0 ? -length : length))
                     : (float)(i == 1);
}

void orr_matrix_add_scaled(OrrMatrix *sum, const OrrMatrix *matrix, float scale) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            sum->rows[row][column] += matrix->rows[row][column] * scale;
}

void orr_matrix_column(const OrrMatrix *matrix, int column, float out[3]) {
    for (int r = 0; r < 3; r++)
        out[r] = matrix->rows[r][column];
}

static double determinant(const OrrMatrix *matrix) {
    const float *top = matrix->rows[0];
    return top[0] * orr_matrix_cofactor(matrix, 0, 0) + top[1] * orr_matrix_cofactor(matrix, 0, 1) +
           top[2] * orr_matrix_cofactor(matrix, 0, 2);
}

float orr_matrix_determinant(const OrrMatrix *matrix) {
    return (float)determinant(matrix);
}

bool orr_matrix_mirrors(const OrrMatrix *matrix, const float scale[3]) {
    const float(*rows)[4] = matrix->rows;
    double volume = orr_matrix_determinant(matrix), noise = 1e-12;
    for (int i = 0; i < 3; i++)
        noise *= rows[0][i] * rows[0][i] + rows[1][i] * rows[1][i] + rows[2][i] * rows[2][i];
    if (volume * volume > noise)
        return volume < 0;
    return (scale[0] < 0) ^ (scale[1] < 0) ^ (scale[2] < 0);
}

OrrMatrix orr_matrix_multiply(const OrrMatrix *a, const OrrMatrix *b) {
    OrrMatrix out;
    for (int r = 0; r < 3; r++) {
        const float *row = a->rows[r];
        for (int c = 0; c < 4; c++)
            out.rows[r][c] =
                row[0] * b->rows[0][c] + row[1] * b->rows[1][c] + row[2] * b->rows[2][c];
        out.rows[r][3] += row[3];
    }
    return out;
}

bool orr_matrix_invert(const OrrMatrix *matrix, OrrMatrix *out) {
    double volume = determinant(matrix);
    if (volume == 0)
        return false;
    OrrMatrix inverse;
    for (int r = 0; r < 3; r++) {
        double shift = 0;
        for (int c = 0; c < 3; c++) {
            double value = orr_matrix_cofactor(matrix, c, r) / volume;
            inverse.rows[r][c] = (float)value;
            shift -= value * matrix->rows[c][3];
        }
        inverse.rows[r][3] = (float)shift;
        if (!orr_all_finite(inverse.rows[r], 4))
            return false;
    }
    *out = inverse;
    return true;
}

/* Makes `axis` a unit vector at right angles to the unit vector `fixed`. */
static void square_up(vec3 axis, vec3 fixed) {
    glm_vec3_muladds(fixed, -glm_vec3_dot(axis, fixed), axis);
    if (glm_vec3_norm2(axis) < 1e-10F) {
        vec3 other = {0};
        other[fabsf(fixed[1]) < 0.9F ? 1 : 2] = fixed[1] < -0.9F ? -1 : 1;
        glm_vec3_copy(other, axis);
        glm_vec3_muladds(fixed, -glm_vec3_dot(axis, fixed), axis);
    }
    orr_normalize(axis, 3);
}

static void basis_to_quat(mat3 basis, float quat[4]) {
    versor result;
    glm_mat3_quat(basis, result);
    memcpy(quat, result, sizeof result);
    orr_normalize(quat, 4);
}

OrrMatrix orr_matrix_compose(const float position[3], const float quat[4], const float scale[3]) {
    mat3 turn;
    glm_quat_mat3((versor){quat[0], quat[1], quat[2], quat[3]}, turn);
    OrrMatrix matrix;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            matrix.rows[row][column] = turn[column][row] * scale[column];
        matrix.rows[row][3] = position[row];
    }
    return matrix;
}

void orr_matrix_split(const OrrMatrix *matrix, float position[3], float quat[4], float scale[3]) {
    mat3 basis;
    int first = -1, second = -1; /* The axes that have a direction; a zero scale has none. */
    orr_matrix_column(matrix, 3, position);
    for (int c = 0; c < 3; c++) {
        orr_matrix_column(matrix, c, basis[c]);
        scale[c] = hypotf(hypotf(basis[c][0], basis[c][1]), basis[c][2]);
        if (orr_normalize(basis[c], 3) && second < 0)
            *(first < 0 ? &first : &second) = c;
    }
    if (determinant(matrix) < 0) {
        scale[0] = -scale[0];
        glm_vec3_negate(basis[0]);
    }
    if (first < 0)
        basis[first = 0][0] = 1;
    if (second < 0)
        second = (first + 1) % 3;
    int third = 3 - first - second;
    square_up(basis[second], basis[first]);
    glm_vec3_cross(basis[(third + 1) % 3], basis[(third + 2) % 3], basis[third]);
    basis_to_quat(basis, quat);
}

void orr_quat_from_euler(const float degrees[3], float quat[4]) {
    double s[3], c[3];
    for (int i = 0; i < 3; i++) {
        double half = fmod(degrees[i], 720) * (ORR_PI / 360);
        s[i] = sin(half);
        c[i] = cos(half);
    }
    quat[0] = (float)(s[0] * c[1] * c[2] + c[0] * s[1] * s[2]);
    quat[1] = (float)(c[0] * s[1] * c[2] - s[0] * c[1] * s[2]);
    quat[2] = (float)(c[0] * c[1] * s[2] - s[0] * s[1] * c[2]);
    quat[3] = (float)(c[0] * c[1] * c[2] + s[0] * s[1] * s[2]);
}

void orr_quat_to_euler(const float quat[4], float degrees[3]) {
    /* Y - Z and Y + Z each come from one pair of terms, which stays exact near the poles. */
    double x = quat[0], y = quat[1], z = quat[2], w = quat[3];
    double up = hypot(w + x, y - z), down = hypot(w - x, y + z);
    double difference = 2 * atan2(y - z, w + x), sum = 2 * atan2(y + z, w - x);
    if (down < 1e-6)
        sum = difference;
    else if (up < 1e-6)
        difference = sum;
    double angles[3] = {2 * atan2(up, down) - ORR_PI / 2, (sum + difference) / 2,
                        (sum - difference) / 2};
    for (int i = 0; i < 3; i++)
        degrees[i] = (float)(remainder(angles[i], 2 * ORR_PI) * (180 / ORR_PI)) + 0.0F;
}

void orr_quat_normalize(float quat[4]) {
    if (!orr_normalize(quat, 4))
        quat[3] = 1;
}

void orr_quat_look(const float forward[3], const float up[3], float quat[4]) {
    mat3 basis = {{0}, {up[0], up[1], up[2]}, {-forward[0], -forward[1], -forward[2]}};
    orr_normalize(basis[1], 3);
    orr_normalize(basis[2], 3);
    if (fabsf(basis[2][0]) + fabsf(basis[2][2]) < 1e-5F && fabsf(basis[1][1]) > 0.99999F)
        glm_vec3_copy((vec3){0, 0, -basis[2][1]}, basis[1]); /* Straight down: -Z is on top. */
    square_up(basis[1], basis[2]);
    glm_vec3_cross(basis[1], basis[2], basis[0]);
    basis_to_quat(basis, quat);
}

bool orr_normalize(float *vector, int count) {
    double squares = 0;
    for (int i = 0; i < count; i++)
        squares += (double)vector[i] * vector[i];
    if (!(squares > 0))
        return false;
    double length = sqrt(squares);
    for (int i = 0; i < count; i++)
        vector[i] = (float)(vector[i] / length);
    return true;
}

bool orr_all_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

void orr_box_add(OrrBox *box, const float point[3]) {
    for (int i = 0; i < 3; i++) {
        box->min[i] = ORR_MIN(point[i], box->min[i]);
        box->max[i] = ORR_MAX(point[i], box->max[i]);
    }
}

bool orr_box_is_empty(const OrrBox *box) {
    return !(box->min[0] <= box->max[0]);
}

OrrBox orr_box_transform(const OrrBox *box, const OrrMatrix *matrix) {
    OrrBox out;
    for (int r = 0; r < 3; r++) {
        out.min[r] = out.max[r] = matrix->rows[r][3];
        for (int c = 0; c < 3; c++) {
            float a = matrix->rows[r][c] * box->min[c], b = matrix->rows[r][c] * box->max[c];
            out.min[r] += ORR_MIN(a, b);
            out.max[r] += ORR_MAX(a, b);
        }
    }
    return out;
}

double orr_float_widen(float value) {
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    double size = fabsf(value);
    if (!(size > 1e-10 && size < 1e5))
        return value;
    /* The binary exponent gives the count of digits to within one, as 1233 / 4096 is log10(2). */
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    size_t digits = (16 + 127 - (bits >> 23 & 255)) * 1233 / 4096;
    digits += size * powers[digits] < 1e5;
    digits += size * powers[digits] < 1e5;
    double decimal = (double)(int64_t)(size * powers[digits] + 0.5) / powers[digits];
    return (float)decimal == (float)size ? copysign(decimal, value) : value;
}

float orr_srgb_to_linear(float value) {
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

float orr_linear_to_srgb(float value) {
    return value <= 0.0031308F ? value * 12.92F : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
}

float orr_box_sphere(const OrrBox *box, float centre[3]) {
    float square = 0;
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = box->min[axis] / 2 + box->max[axis] / 2;
        square += (box->max[axis] - centre[axis]) * (box->max[axis] - centre[axis]);
    }
    return sqrtf(square);
}
