#include "frame.glsl"
#include "display.glsl"

uniform sampler2D sky; // Equirectangular, with +X at its centre.

in vec3 v_ray;
out vec4 result;

void main() {
    float level_length = length(v_ray.xz);
    float longitude = level_length > 0.0 ? atan(v_ray.z, v_ray.x) : 0.0;
    vec2 uv = vec2(0.5 + longitude / (2.0 * PI), atan(level_length, v_ray.y) / PI);
    result = vec4(display(textureLod(sky, uv, 0.0).rgb * frame.sky_scale), 1.0);
}
