// The sea: turquoise over the sand, with lines of foam that run in to the shore.
uniform sampler2D shallows;

void surface(inout Surface s) {
    vec2 p = s.position.xz;
    float root = texture(shallows, clamp(p / 303.0 + 0.5, 0.01, 0.99)).r;
    float below = 9.0 * root * root - 0.9;
    float swell = sin(p.x * 0.7 + s.time + 2.0 * sin(p.y * 0.5)) * sin(p.y * 1.1 - s.time * 0.8);
    vec3 color = mix(vec3(0.42, 0.78, 0.58), vec3(0.03, 0.48, 0.52), smoothstep(0.0, 2.2, below));
    color = mix(color, vec3(0.01, 0.17, 0.38), smoothstep(1.5, 8.0, below + 0.25 * swell));

    float wave = sin(below * 7.0 + s.time * 1.3 + 0.5 * swell) - 0.3 * below;
    float foam = max(smoothstep(0.3, 0.9, wave), 1.0 - smoothstep(0.0, 0.4, below));
    float glint = smoothstep(0.86, 0.9, swell * sin(p.y * 2.3 + p.x * 0.31 + s.time));
    color = mix(color, vec3(1.0, 0.96, 0.88), max(0.85 * foam, 0.4 * glint));
    s.color = mix(color, vec3(0.1, 0.36, 0.56), smoothstep(30.0, 200.0, 1.0 / gl_FragCoord.w));
}
