// From places in the picture back to the scene. Needs frame.glsl.

// What is at a depth behind a place that runs from 0 to 1 across the picture.
vec3 position_at(vec2 place, float depth) {
    vec2 clip = place * 2.0 - 1.0;
    return (frame.ray_forward + clip.x * frame.ray_right + clip.y * frame.ray_up) * depth;
}

vec3 pixel_position() {
    return position_at(gl_FragCoord.xy / frame.picture_size, 1.0 / gl_FragCoord.w);
}

// The share of the colour there that fog leaves.
float clearness(vec3 position) {
    return exp(-frame.fog_density * max(length(position) - frame.fog_start, 0.0));
}

// The normal of this pixel's triangle, on the eye's side. It needs derivatives.
vec3 find_face_normal(vec3 position) {
    vec3 normal = cross(dFdx(position) * gl_FragCoord.w, dFdy(position) * gl_FragCoord.w);
    return normalize(normal - position * (gl_FragCoord.w * 1e-18));
}

// The height, at a depth, of a pixel of an image of the view that has so many rows.
float pixel_height(float depth, float rows) {
    return depth * 2.0 * length(frame.ray_up) / rows;
}

// Two unit vectors square to a third and to each other (Duff and others, 2017).
mat2x3 tangents_of(vec3 n) {
    float side = n.z < 0.0 ? -1.0 : 1.0, a = -1.0 / (side + n.z), b = n.x * n.y * a;
    return mat2x3(1.0 + side * n.x * n.x * a, side * b, -side * n.x, b, side + n.y * n.y * a, -n.y);
}

vec3 face_normal; // Set first by main, where an effect needs it.
