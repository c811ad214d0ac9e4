// A point on a surface: all that lighting needs to know of the material.
struct Surface {
    vec3 position; // Relative to the eye.
    vec3 to_eye;
    vec3 normal;
    vec3 color;
    vec3 emissive;
    float roughness, metallic, occlusion;
};
