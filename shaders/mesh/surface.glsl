// A point on a surface: all that lighting needs to know of the material.
struct Surface {
    vec3 position; // Relative to the eye.
    vec3 to_eye;
    vec3 normal;
    vec3 color;
    vec3 emissive;
    float roughness, metallic, occlusion;
    float normal_variance; // Within the pixel.
    vec3 f0;   // What the dielectric reflects face on,
    float f90; // and edge on.
#ifdef CLEARCOAT
    vec3 coat_normal;
    float coat, coat_roughness;
#endif
#ifdef SHEEN
    vec3 sheen;
    float sheen_roughness;
#endif
#ifdef ANISOTROPY
    vec3 grain; // Along which highlights stretch.
    float anisotropy;
#endif
#ifdef IRIDESCENCE
    vec3 metal_f0;
#endif
#ifdef TRANSMISSION
    float transmission, ior;
    float thickness; // In metres.
    vec3 unabsorbed; // What is left of light after that.
#endif
};

const float DIELECTRIC_F0 = 0.04;

// What the metal reflects face on.
vec3 metal_color(Surface s) {
#ifdef IRIDESCENCE
    return s.metal_f0;
#else
    return s.color;
#endif
}

float brightest(vec3 c) {
    return max(max(c.r, c.g), c.b);
}
