// A late afternoon, with clouds along the horizon.
#include "air.glsl"

void surface(inout Surface s) {
    float height = -s.to_eye.y, around = atan(s.to_eye.x, s.to_eye.z);
    s.color = mix(HORIZON, vec3(0.4, 0.62, 0.8), smoothstep(0.0, 0.2, height));
    s.color = mix(s.color, vec3(0.1, 0.32, 0.7), smoothstep(0.1, 0.5, height));

    for (float bank = 0.0; bank < 2.0; bank++) {
        float x = around + s.time * 0.002 * (bank + 1.0) + bank * 2.3;
        float puffs = 0.02 * abs(sin(x * 23.0)) + 0.008 * abs(sin(x * 59.0));
        float under = 0.085 - 0.05 * bank + 0.055 * sin(x * 8.0 - 2.2) + puffs - height;
        float cover = smoothstep(0.0, 0.002, under) * smoothstep(0.0, 0.1, height);
        s.color = mix(s.color, vec3(1.0, 0.9, 0.8), cover * 0.85);
    }
}
