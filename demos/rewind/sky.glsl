// A setting sun over a sea of cloud, and the stars that come out as the tower grows.
#include "clouds.glsl"

uniform float night = 0.0;

void surface(inout Surface s) {
    vec2 p = in_view(s);
    float dusk = p.y + 0.2 * night;
    vec3 color = mix(vec3(1.0, 0.52, 0.26), vec3(0.6, 0.17, 0.3), smoothstep(-0.36, -0.2, dusk));
    color = mix(color, vec3(0.07, 0.05, 0.24), smoothstep(-0.29, -0.02, dusk));
    color = mix(color, vec3(0.012, 0.014, 0.07), smoothstep(-0.08, 0.16, dusk));

    vec2 cell = floor(p * 45.0);
    vec2 luck = fract(sin(vec2(dot(cell, vec2(12.9, 78.2)), dot(cell, vec2(39.3, 11.1)))) * 437.5);
    float star = 1.0 - smoothstep(0.0, 0.07 * luck.x + 1e-9, length(p * 45.0 - cell - 0.1 - 0.8 * luck));
    color += star * luck.y * smoothstep(-0.14, 0.1, dusk);

    float sun = length(p - vec2(-0.17, -0.3 - 0.14 * night));
    color += vec3(0.5, 0.24, 0.07) * (1.0 - night) / (1.0 + 120.0 * sun * sun);
    color = mix(vec3(1.0, 0.88, 0.6), color, smoothstep(0.062, 0.063, sun));

    float dark = night * (2.0 - night);
    for (float bank = 0.0; bank < 4.0; bank++) {
        float depth = depth_in(bank, p, s.time);
        vec3 crest = mix(mix(vec3(1.0, 0.56, 0.4), vec3(0.72, 0.27, 0.42), bank / 3.0),
                         mix(vec3(0.18, 0.1, 0.4), vec3(0.08, 0.06, 0.26), bank / 3.0), dark);
        float shade = clamp((level(bank) + 0.012 - p.y) * 13.0 + min(depth * 25.0, 0.3), 0.0, 1.0);
        color = mix(color, crest * mix(vec3(1.0), vec3(0.42, 0.36, 0.72), shade),
                    clamp(depth * 1200.0, 0.0, 1.0));
    }
    s.color = color;
}
