// The banks of cloud, which are painted on the sky, and which the far towers sink behind.

// Where a pixel is in the camera's view: to the right, and up.
vec2 in_view(Surface s) {
    return vec2((s.to_eye.z - s.to_eye.x) * 0.707, -s.to_eye.y);
}

// The height that a bank's crests are about. Bank 0 is the farthest.
float level(float bank) {
    return -0.35 - 0.042 * bank;
}

// How far `p` is below a bank's crest.
float depth_in(float bank, vec2 p, float time) {
    float x = p.x * (1.0 - 0.17 * bank) + time * 0.003 + bank * 1.7;
    vec3 waves = abs(fract(x * vec3(14.0, 33.0, 3.1)) * 2.0 - 1.0);
    return level(bank) + dot(vec3(0.7) - waves * waves, vec3(0.012, 0.005, 0.018)) - p.y;
}
