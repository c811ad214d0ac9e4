// The sky: stars, a full moon, and ridges of far pines. Colours are linear light.
void surface(inout Surface s) {
    vec2 p = -s.to_eye.xy;
    vec3 color = mix(vec3(0.05, 0.2, 0.36), vec3(0.012, 0.014, 0.08), smoothstep(-0.1, 0.18, p.y));

    vec2 cell = floor(p * 40.0);
    vec2 luck = fract(sin(vec2(dot(cell, vec2(12.9, 78.2)), dot(cell, vec2(39.3, 11.1)))) * 437.5);
    float star = 1.0 - smoothstep(0.0, 0.06 * luck.x + 1e-9, length(p * 40.0 - cell - 0.1 - 0.8 * luck));
    color += star * luck.y * smoothstep(0.0, 0.12, p.y);

    vec2 moon = (p - vec2(0.1, 0.045)) / 0.075;
    vec2 seas = sin(moon * 4.0 + 1.4 * sin(moon.yx * 5.3 + 1.0) + 2.0);
    float sea = seas.x + seas.y;
    color += vec3(0.25, 0.36, 0.45) / (1.0 + dot(moon, moon));
    vec3 face = vec3(1.0, 0.94, 0.72) - vec3(0.2, 0.18, 0.07) * smoothstep(0.0, 1.5, sea);
    color = mix(face, color, smoothstep(0.99, 1.01, length(moon)));

    for (float ridge = 0.0; ridge < 2.0; ridge++) {
        float x = p.x * (62.0 - 24.0 * ridge);
        float pines = (1.0 - abs(fract(x) * 2.0 - 1.0)) * (0.75 + 0.25 * sin(floor(x) * 2.4));
        float top = -0.04 - 0.04 * ridge + 0.018 * sin(p.x * 9.0 + 3.0 + 2.0 * ridge) +
                    pines * (0.022 + 0.016 * ridge);
        vec3 shade = mix(vec3(0.04, 0.13, 0.28), vec3(0.018, 0.06, 0.17), ridge);
        color = mix(shade, color, smoothstep(0.0, 0.002, p.y - top));
    }
    s.color = color;
}
