// The thin lens. Needs pixel.glsl.
uniform vec3 lens; // Its radius in pixels at one metre, its focus, and the widest blur.
uniform sampler2D light, rest;

// The radius in pixels of the disc into which a point is spread. It is negative before the focus.
float blur_at(float levelled_depth) {
    return clamp(lens.x * (levelled_depth - levelled(lens.y)) * (spread_at(lens.y) / lens.y), -lens.z, lens.z);
}
