// From 0 to 1, and unlike its neighbours': interleaved gradient noise (Jimenez, 2014).
float pixel_noise() {
    return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
}

// One of `count` points that cover the unit disc evenly (Vogel, 1979). `way` steps from each to the
// next; start it as any unit vector.
vec2 disc_point(float index, float count, inout vec2 way) {
    way = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * way;
    return way * sqrt((index + 0.5) / count);
}

vec2 noisy_way() {
    float angle = 6.2831853 * pixel_noise();
    return vec2(cos(angle), sin(angle));
}
