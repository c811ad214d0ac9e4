// Octahedral maps (Engelhardt and Dachsbacher, 2008), from 0 to 1 across, with +Y in the middle.
vec2 octahedral(vec3 direction) {
    vec2 place = direction.xz / dot(abs(direction), vec3(1.0));
    vec2 folded = (1.0 - abs(place.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(place, vec2(0.0)));
    return (direction.y < 0.0 ? folded : place) * 0.5 + 0.5;
}

vec3 from_octahedral(vec2 place) {
    vec2 p = place * 2.0 - 1.0;
    float y = 1.0 - abs(p.x) - abs(p.y);
    p -= max(-y, 0.0) * mix(vec2(1.0), vec2(-1.0), lessThan(p, vec2(0.0)));
    return normalize(vec3(p.x, y, p.y));
}
