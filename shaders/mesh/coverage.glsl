// Cuts out what has less alpha than the cut-off, with antialiased edges. Needs material.glsl.
#ifdef ALPHA_MASK
uniform float solid_alpha; // As orr_cache_premultiplied gives it.

void cut_out(float alpha) {
    float cutoff = v_alpha_cutoff.x, slope = fwidth(alpha), threshold = 0.5;
    float coverage = slope > 1e-6 ? (alpha - cutoff) / slope + 0.5 : step(cutoff, alpha);
    coverage = min(max(coverage, 1.0 - (1.0 - alpha) / max(1.0 - cutoff, 1e-6)), alpha / max(cutoff, 1e-30));
    coverage = cutoff > 0.0 ? clamp(coverage, 0.0, 1.0) : 1.0;
    float noise = fract(pixel_noise() + v_alpha_cutoff.y);
#ifdef PREMULTIPLIED
    // Where a pixel holds many texels of a cut-out, their mean alpha is the share that is solid.
    vec2 texel = slot_uv(0) * vec2(textureSize(color_map, 0));
    float texels = max(length(dFdx(texel)), length(dFdy(texel)));
    float farness = solid_alpha > 0.0 ? clamp(texels - 1.0, 0.0, 1.0) : 0.0;
    float share = min(map_alpha / max(solid_alpha, 1e-6), 1.0) * step(cutoff, untextured_color().a * solid_alpha);
    coverage = mix(coverage, share, farness);
    threshold = mix(threshold, 0.02 + 0.96 * noise, farness);
#endif
#if defined(DEPTH_ONLY) || defined(GBUFFER) || defined(RADIANCE)
    if (coverage + threshold < 1.0)
        discard;
#else
    int samples = clamp(gl_NumSamples, 1, 16), count = int(coverage * float(samples) + threshold);
    if (count == 0)
        discard;
    int mask = (1 << count) - 1 << int(fract(7.0 * noise) * float(samples));
    mask |= mask >> samples;
    gl_SampleMask[0] = mask | mask << 16;
#endif
}
#endif
