// Needs frame.glsl.
uniform sampler2D sky; // Equirectangular, with +X at its centre.

vec3 read_sky(vec3 ray) {
    float level_length = length(ray.xz);
    float longitude = level_length > 0.0 ? atan(ray.z, ray.x) : 0.0;
    return textureLod(sky, vec2(0.5 + longitude / (2.0 * PI), atan(level_length, ray.y) / PI), 0.0).rgb;
}
