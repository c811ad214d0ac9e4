// Dusk, on the inside of a ball: peach below, violet above, and the first stars.
void surface(inout Surface s) {
    vec3 way = -s.to_eye;
    s.color = mix(vec3(0.95, 0.46, 0.3), vec3(0.36, 0.15, 0.3), smoothstep(-0.75, -0.3, way.y));
    s.color = mix(s.color, vec3(0.045, 0.04, 0.16), smoothstep(-0.5, 0.0, way.y));

    vec3 cell = floor(way * 45.0);
    vec3 chance = fract(sin(cell * mat3(13, 71, 37, 53, 19, 91, 29, 83, 47)) * 437.585);
    float star = 1.0 - smoothstep(0.02, 0.07, distance(fract(way * 45.0), 0.1 + 0.8 * chance));
    s.color += star * smoothstep(-0.35, -0.05, way.y);
}
