// The environment's image, behind the scene.
#include "lib/frame.glsl"
#include "lib/display.glsl"

uniform sampler2D sky; // Equirectangular, with +X at its centre.

in vec3 v_ray;
layout(location = 0) out vec4 result;
#ifdef BLOOM
layout(location = 1) out vec4 glare;
#endif

void main() {
    float level_length = length(v_ray.xz);
    float longitude = level_length > 0.0 ? atan(v_ray.z, v_ray.x) : 0.0;
    vec2 uv = vec2(0.5 + longitude / (2.0 * PI), atan(level_length, v_ray.y) / PI);
    vec3 light = textureLod(sky, uv, 0.0).rgb * frame.sky_scale;
    result = encoded(vec4(display(light), 1.0));
#ifdef RADIANCE
    result.a = 0.0; // In the transmission buffer, that is how far meshes cover it.
#endif
#ifdef BLOOM
    glare = vec4(glare_of(light), 1.0);
#endif
}
