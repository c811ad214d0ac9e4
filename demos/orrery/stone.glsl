// Polished stone, for a sphere. If the material glows, it is mottled like the face of the sun.
uniform vec3 veins = vec3(1.0);
uniform float bands = 0.0; // 0 is marbled, and 1 is striped.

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

void surface(inout Surface s) {
    vec3 p = s.local_position;
    float cloud = noise(3.5 * p), latitude = p.y + 0.025 * cloud;
    float marble = smoothstep(0.0, 0.6, cloud);
    float stripe = 0.5 + 0.35 * sin(24.0 * latitude) + 0.2 * sin(61.0 * latitude + 1.0);
    s.color = mix(s.color, veins, mix(marble, smoothstep(0.1, 1.0, stripe), bands));

    float facing = max(dot(s.normal, s.to_eye), 0.0);
    s.emissive *= 0.2 + 1.6 * pow(facing, 3.0) * (1.0 + 0.4 * cloud);
}
