// A morning sky, blue above and peach below, with banks of cloud. Colours are linear light.
void surface(inout Surface s) {
    float height = -s.to_eye.y, around = atan(s.to_eye.x, s.to_eye.z) / 6.2832;
    s.color = mix(vec3(1.0, 0.66, 0.5), vec3(0.52, 0.66, 0.84), smoothstep(-0.62, -0.34, height));
    s.color = mix(s.color, vec3(0.09, 0.3, 0.68), smoothstep(-0.44, 0.0, height));

    for (float bank = 0.0; bank < 3.0; bank++) {
        float x = (around + s.time * 0.0004 * (bank + 1.0)) * 6.2832 + bank * 2.0;
        float puffs = 0.024 * abs(sin(x * 19.0)) + 0.012 * abs(sin(x * 43.0 + 1.0));
        float depth = -0.44 - 0.075 * bank + 0.045 * sin(x * 7.0) + puffs - height;
        float cover = smoothstep(0.0, 0.003, depth) * exp(-9.0 * abs(depth));
        s.color = mix(s.color, vec3(1.0, 0.9, 0.84), cover * (0.45 + 0.2 * bank));
    }
}
