// What the island's shaders share. Colours are linear light.
const vec3 HORIZON = vec3(1.0, 0.74, 0.56);
const vec3 HAZE = vec3(0.5, 0.56, 0.76);

// Metres from the eye.
float depth() {
    return 1.0 / gl_FragCoord.w;
}

// Far things turn blue, while near ones keep all of their colour.
void add_haze(inout Surface s) {
    float haze = 0.6 * smoothstep(30.0, 260.0, depth());
    s.color *= 1.0 - haze;
    s.emissive += HAZE * haze * 0.8;
}
