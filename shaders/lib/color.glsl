// The sRGB curve. docs/materials.md promises this function to a scene's own shaders.
vec3 srgb_to_linear(vec3 c) {
    return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

// The inverse, from 0 to 1. The fit is within a twentieth of a byte's step.
vec3 linear_to_srgb(vec3 c) {
    vec3 root = sqrt(c);
    vec3 curve = (root * (1.44550933 - 0.28626041 * c) + 4.0716114 * c - 0.04348469) /
                 (1.0 + 4.18807537 * root);
    return mix(curve, c * 12.92, lessThan(c, vec3(0.0031308)));
}
