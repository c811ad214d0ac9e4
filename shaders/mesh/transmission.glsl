// Light that comes through a surface, from the scene behind it or else from the surroundings.
// Needs ambient.glsl.
#ifdef TRANSMISSION
uniform sampler2D transmission_buffer; // Radiance, and how far meshes cover it, with mipmaps.

// `blur` is in pixels. The sharpest level takes one tap, and clear glass needs no other. Any smaller
// would show as squares, so it is read as a cubic B-spline, in four (Sigg and Hadwiger, 2005).
vec4 read_behind(vec2 uv, float blur) {
    float level = log2(1.0 + blur), sharper = floor(level);
    float tap = sharper > 0.0 ? 0.0 : 3.0, taps = level - sharper > 0.002 ? 8.0 : 4.0;
    vec2 whole = vec2(textureSize(transmission_buffer, 0));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    do {
        float lod = sharper + step(4.0, tap);
        vec2 size = max(floor(whole * intBitsToFloat((127 - int(lod)) << 23)), 1.0);
        vec2 place = uv * size - 0.5, t = fract(place), s = 1.0 - t;
        bvec2 is_high = bvec2(int(tap) & 1, int(tap) & 2);
        vec2 outer = mix(s * s * s, t * t * t, is_high) / 6.0;
        vec2 low = s * s * s / 6.0 + 2.0 / 3.0 - 0.5 * t * t * (2.0 - t), share = mix(low, 1.0 - low, is_high);
        vec2 at = (floor(place) + mix(0.5 - outer / share, 1.5 + outer / share, is_high)) / size;
        float weight = (1.0 - abs(level - lod)) * (lod > 0.0 ? share.x * share.y : 1.0);
        sum += textureLod(transmission_buffer, lod > 0.0 ? at : uv, lod) * weight;
        total += weight;
    } while (++tap < taps);
    return sum / total;
}

vec4 refracted_light(Surface s, float ior) {
    vec3 ray = -s.to_eye;
    if (s.thickness > 0.0)
        ray = refract(ray, faceforward(s.normal, ray, s.normal), 1.0 / ior);
    vec4 exit = frame.clip_from_relative * vec4(s.position + ray * s.thickness, 1.0);
    vec2 uv = exit.xy / max(exit.w, 1e-6) * 0.5 + 0.5;

    // Refraction turns a ray by a fraction of what reflection does. How far that moves it depends
    // on how far away the scene behind is, which is taken to be a fifth further than the surface.
    float roughness = refracted_roughness(s), angle = 0.7 * roughness * roughness;
#ifdef ORTHOGRAPHIC
    float pixels_per_radian = frame.picture_size.y;
#else
    float pixels_per_radian = 0.5 * frame.picture_size.y / length(frame.ray_up);
#endif
    vec4 scene = read_behind(clamp(uv, 0.0, 1.0), angle * pixels_per_radian / 6.0);
#ifdef FOG
    // The meshes there are fogged all the way to the eye, and so will this surface be.
    float clear = max(clearness(s.position), 1e-3);
    vec3 fog = frame.fog_color / max(frame.exposure, 1e-4) * (1.0 - clear);
    scene.rgb = mix(scene.rgb, max(scene.rgb - fog, 0.0) / clear, scene.a);
#endif
    vec3 beyond = surroundings(ray + s.to_eye * -1e-6, sqrt(0.5 * angle));
    float gap = (1.0 - scene.a) * frame.background_gap;
    // One alpha cannot tint what is behind, so the colour of the glass is lit by the surroundings.
    vec3 passed = reflectance_of(s).transmitted;
    float clear_share = min(min(passed.r, passed.g), passed.b) * max(1.0 - 2.0 * angle, 0.0);
    return vec4(passed * scene.rgb + (passed - clear_share) * gap * beyond, clear_share * gap);
}

// Its alpha is the share of a transparent background that shows.
vec4 transmitted_light(Surface s) {
    vec4 light = refracted_light(s, s.ior);
#ifdef DISPERSION
    float spread = (s.ior - 1.0) * 0.025 * material.dispersion; // From green to red, and to blue.
    light.r = refracted_light(s, max(s.ior - spread, 1.0)).r;
    light.b = refracted_light(s, s.ior + spread).b;
#endif
    return light;
}
#endif
