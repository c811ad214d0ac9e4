// Smooth blotches from about -1 to 1: waves bent by other waves, at ever finer scales.
float noise(vec3 p) {
    float sum = 0.0, weight = 0.5;
    for (int i = 0; i < 4; i++) {
        p = 1.9 * p.yzx + sin(1.3 * p.zxy) + vec3(1.0, 2.0, 4.0);
        sum += weight * dot(sin(p), cos(p.yzx));
        weight *= 0.55;
    }
    return sum;
}
