// Points and lines that are some pixels thick. Each is a capsule in the picture: a point is drawn as
// one, and a piece of a line as a quad. Needs frame.glsl and varyings.glsl.
#if !defined(FRAGMENT_STAGE) && (defined(POINTS) || defined(STROKED))
uniform float stroke_thickness;

vec2 pixel_of(vec4 clip) {
    return (clip.xy / clip.w * 0.5 + 0.5) * frame.picture_size;
}

// Moves an end that is behind the near plane on to it.
vec4 clipped(vec4 end, vec4 other) {
    float own = end.w - end.z, beyond = other.w - other.z;
    return own < 0.0 && beyond > 0.0 ? mix(end, other, own / (own - beyond)) : end;
}

// `corner` says which side of the line, and which end, each as 1 or -1.
vec4 widen(vec4 own, vec4 other, vec2 corner) {
#ifdef STROKED
    vec4 near_own = clipped(own, other);
    vec2 here = pixel_of(near_own), there = pixel_of(clipped(other, own));
    v_stroke = corner.y < 0.0 ? vec4(here, there) : vec4(there, here);
    v_stroke_radius = stroke_thickness / 2.0;
#endif
#ifdef POINTS
    gl_PointSize = stroke_thickness;
    return own;
#else
    vec2 way = v_stroke.zw - v_stroke.xy;
    way = dot(way, way) > 1e-12 ? normalize(way) : vec2(1.0, 0.0);
    vec2 shift = (way * corner.y + vec2(-way.y, way.x) * corner.x) * stroke_thickness;
    return near_own + vec4(shift / frame.picture_size * near_own.w, 0.0, 0.0);
#endif
}
#elif defined(STROKED)
// Rounds off what is beyond the ends.
void cut_stroke() {
    vec2 way = v_stroke.zw - v_stroke.xy, from_start = gl_FragCoord.xy - v_stroke.xy;
    float along = dot(from_start, way) / max(dot(way, way), 1e-12);
    float gap = length(from_start - way * clamp(along, 0.0, 1.0));
    float coverage = along > 0.0 && along < 1.0 ? 1.0 : clamp(v_stroke_radius - gap + 0.5, 0.0, 1.0);
    int count = int(coverage * float(max(gl_NumSamples, 1)) + 0.5);
    if (count == 0)
        discard;
#ifndef ALPHA_MASK
    gl_SampleMask[0] = coverage < 1.0 ? (1 << count) - 1 : -1;
#endif
}
#endif
