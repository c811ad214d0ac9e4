// A dim room, with a pool of light on the wall behind the table.
void surface(inout Surface s) {
    float pool = pow(max(-normalize(s.local_position).z, 0.0), 7.0);
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5; // Against banding.
    s.color = s.color * (0.06 + 0.55 * pool) + 0.0006 * dither;
}
