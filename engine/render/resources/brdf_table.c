#include "render/resources/brdf_table.h"

#include <math.h>

enum { SAMPLES = 256 };

typedef struct Samples {
    float cosines[SAMPLES], sines[SAMPLES];
} Samples;

/* Samples the normals that the eye can see (Dupuy and Benyoub, 2023), whose weights are all near 1,
 * so that few are needed. The eye is in the XZ plane, and the normal is Z. */
static void integrate(const Samples *samples, float n_dot_v, float alpha, uint16_t out[2]) {
    float alpha2 = alpha * alpha, eye_x = sqrtf(1 - n_dot_v * n_dot_v);
    float stretch = sqrtf(alpha2 * eye_x * eye_x + n_dot_v * n_dot_v);
    float stretched_x = alpha * eye_x / stretch, stretched_z = n_dot_v / stretch;
    float total = 0, offset = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float z = ((float)i + 0.5F) / SAMPLES * (1 + stretched_z) - stretched_z;
        float ring = sqrtf(1 - z * z);
        float x = alpha * (ring * samples->cosines[i] + stretched_x);
        float y = alpha * ring * samples->sines[i];
        z += stretched_z;
        float shrink = 1 / sqrtf(x * x + y * y + z * z);
        float v_dot_h = (eye_x * x + n_dot_v * z) * shrink;
        float n_dot_l = 2 * v_dot_h * z * shrink - n_dot_v;
        if (n_dot_l <= 0)
            continue;
        float light_stretch = sqrtf(alpha2 + (1 - alpha2) * n_dot_l * n_dot_l);
        float weight =
            n_dot_l * (n_dot_v + stretch) / (n_dot_l * stretch + n_dot_v * light_stretch);
        float away = ORR_MAX(1 - v_dot_h, 0);
        total += weight;
        offset += weight * (away * away) * (away * away) * away;
    }
    out[0] = (uint16_t)lrintf(fminf((total - offset) / SAMPLES, 1) * 65535);
    out[1] = (uint16_t)lrintf(fminf(offset / SAMPLES, 1) * 65535);
}

void orr_brdf_table_fill(OrrBrdfTable table) {
    const float golden_angle = 2.39996323F;
    Samples samples;
    for (int i = 0; i < SAMPLES; i++) {
        samples.cosines[i] = cosf((float)i * golden_angle);
        samples.sines[i] = sinf((float)i * golden_angle);
    }
    for (int row = 0; row < ORR_BRDF_TABLE_SIZE; row++) {
        float roughness = (float)row / (ORR_BRDF_TABLE_SIZE - 1);
        for (int column = 0; column < ORR_BRDF_TABLE_SIZE; column++) {
            float root = (float)column / (ORR_BRDF_TABLE_SIZE - 1);
            integrate(&samples, fmaxf(root * root, 1e-4F), roughness * roughness,
                      table[row][column]);
        }
    }
}

static float sheen_fit(float x, float alpha) {
    float t = (1 - alpha) * (1 - alpha), s = 1 - t;
    return (21.5473F * s + 25.3245F * t) /
               (1 + (3.82987F * s + 3.32435F * t) * powf(x, 0.19823F * s + 0.16801F * t)) -
           (1.97760F * s + 1.27393F * t) * x - (4.32054F * s + 4.85967F * t);
}

/* As in shaders/mesh/brdf.glsl. */
static float sheen_shadowing(float cosine, float alpha) {
    return expf(cosine < 0.5F ? sheen_fit(cosine, alpha)
                              : 2 * sheen_fit(0.5F, alpha) - sheen_fit(1 - cosine, alpha));
}

/* Sums over rings of lights, which are closest at the horizon, where a sheen is sharpest. */
static float sheen_albedo(float n_dot_v, float alpha) {
    enum { RINGS = 24, SPOKES = 12 };
    float eye_x = sqrtf(1 - n_dot_v * n_dot_v), seen = 1 + sheen_shadowing(n_dot_v, alpha), sum = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        float root = ((float)ring + 0.5F) / RINGS, n_dot_l = root * root, fibres = 0;
        float across = eye_x * sqrtf(1 - n_dot_l * n_dot_l), up = n_dot_l + n_dot_v;
        for (int spoke = 0; spoke < SPOKES; spoke++) {
            float v_dot_l =
                across * cosf(((float)spoke + 0.5F) * (float)ORR_PI / SPOKES) + n_dot_l * n_dot_v;
            fibres += powf(fmaxf(1 - up * up / (2 + 2 * v_dot_l), 0), 0.5F / alpha);
        }
        sum += 2 * root * fibres / (seen + sheen_shadowing(n_dot_l, alpha));
    }
    return (2 + 1 / alpha) * sum / (4 * n_dot_v * RINGS * SPOKES);
}

void orr_brdf_table_fill_sheen(OrrBrdfTable table) {
    for (int row = 0; row < ORR_BRDF_TABLE_SIZE; row++) {
        float roughness = fmaxf((float)row / (ORR_BRDF_TABLE_SIZE - 1), 0.07F);
        for (int column = 0; column < ORR_BRDF_TABLE_SIZE; column++) {
            float root = (float)column / (ORR_BRDF_TABLE_SIZE - 1);
            float albedo = sheen_albedo(fmaxf(root * root, 1e-3F), roughness * roughness);
            table[ORR_BRDF_TABLE_SIZE + row][column][0] =
                (uint16_t)lrintf(fminf(albedo, 1) * 65535);
        }
    }
}
