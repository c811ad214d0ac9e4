// From places in the picture back to the scene. Needs frame.glsl.

// How many times larger the picture is at a depth than one metre away.
float spread_at(float depth) {
#ifdef ORTHOGRAPHIC
    return 1.0;
#else
    return depth;
#endif
}

// What is at a depth behind a place that runs from 0 to 1 across the picture.
vec3 position_at(vec2 place, float depth) {
    vec2 clip = place * 2.0 - 1.0;
    return frame.ray_forward * depth + (clip.x * frame.ray_right + clip.y * frame.ray_up) * spread_at(depth);
}

// Of this pixel, which is at `position`.
float depth_of(vec3 position) {
#if defined(ORTHOGRAPHIC) || defined(VERTEX_STAGE)
    return dot(position, cross(normalize(frame.ray_up), normalize(frame.ray_right)));
#else
    return 1.0 / gl_FragCoord.w;
#endif
}

// The way that light takes from there to the camera, reversed.
vec3 sight_line(vec3 position) {
#ifdef ORTHOGRAPHIC
    return frame.ray_forward * depth_of(position);
#else
    return position;
#endif
}

// The share of the colour there that fog leaves.
float clearness(vec3 position) {
    vec3 line = sight_line(position);
    float thickness = frame.fog_density * length(line);
#if defined(FOG) && FOG > 1
    float height = frame.eye.y + position.y, climb = abs(line.y) * frame.fog_falloff + 1e-3;
    float lowest = min(height, height - line.y) * frame.fog_falloff;
    thickness *= exp(min(-lowest, 40.0)) * (1.0 - exp(-climb)) / climb;
#endif
    return exp(-thickness);
}

#ifndef VERTEX_STAGE
// The normal of this pixel's triangle, on the eye's side. It needs derivatives.
vec3 find_face_normal(vec3 position) {
#ifdef ORTHOGRAPHIC
    float scale = 1.0 / length(frame.ray_up);
    return normalize(cross(dFdx(position) * scale, dFdy(position) * scale) - frame.ray_forward * 1e-18);
#else
    vec3 normal = cross(dFdx(position) * gl_FragCoord.w, dFdy(position) * gl_FragCoord.w);
    return normalize(normal - position * (gl_FragCoord.w * 1e-18));
#endif
}

vec3 face_normal; // Set first by main, where an effect needs it.
#endif
