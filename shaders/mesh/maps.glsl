// Reads a texture with anisotropic filtering, the driver's or our own.
#ifdef MANUAL_ANISOTROPY
// Averages taps along the pixel's footprint, each about as wide as that is.
vec4 read_map(sampler2D map, vec2 uv) {
    vec2 size = vec2(textureSize(map, 0));
    vec2 across = dFdx(uv) * size, down = dFdy(uv) * size;
    vec2 along = dot(across, across) > dot(down, down) ? across : down;
    float span = max(length(along), 1.0);
    float width = max(abs(across.x * down.y - across.y * down.x) / span, 1.0);
    float taps = clamp(ceil(span / width - 0.4), 1.0, frame.max_taps);
    float level = log2(max(span / taps, width));
    // Two levels are blended only near the change from one to the next, as graphics cards do.
    level = floor(level) + clamp(fract(level) * 2.5 - 0.75, 0.0, 1.0);

    vec2 stride = along / (size * taps);
    uv -= stride * (taps - 1.0) * 0.5;
    vec4 sum = vec4(0.0);
    float tap = 0.0;
    do
        sum += textureLod(map, uv + stride * tap, level);
    while (++tap < taps);
    return sum / taps;
}
#else
vec4 read_map(sampler2D map, vec2 uv) {
    return texture(map, uv);
}
#endif
