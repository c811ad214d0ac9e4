// Rippling water, for a level surface. Use it as `Material.shader = "shaders/water.glsl"`.
uniform vec3 deep = vec3(0.0, 0.02, 0.04);
uniform vec3 shallow = vec3(0.01, 0.07, 0.1);
uniform float wavelength = 1.5; // Of the longest ripple, in metres.
uniform float speed = 1.0;

void surface(inout Surface s) {
    vec2 slope = vec2(0.0);
    float height = 0.0, frequency = 6.283 / wavelength;
    float lost = 0.0; // Of the ripples that are too fine for a pixel, and become a roughness.
    vec2 across = dFdx(s.position.xz), up = dFdy(s.position.xz);
    for (int i = 0; i < 8; i++) {
        vec2 direction = vec2(cos(2.4 * i), sin(2.4 * i));
        float phase = dot(direction, s.position.xz) * frequency + height * 2.0 +
                      s.time * speed * 0.4 * sqrt(frequency);
        float stride = frequency * length(vec2(dot(across, direction), dot(up, direction)));
        float seen = 1.0 - smoothstep(0.3, 1.6, stride);
        slope += direction * cos(phase) * 0.035 * seen;
        height += sin(phase) * 0.5 / (1.0 + i) * seen;
        lost += (1.0 - seen * seen) * 0.0003;
        frequency *= 1.37;
    }
    s.normal = s.normal - vec3(slope.x, 0.0, slope.y);
    s.color = mix(deep, shallow, 0.5 + 0.35 * height);
    s.roughness = pow(0.00004 + lost, 0.25);
}
