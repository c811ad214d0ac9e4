// The thin lens. Needs pixel.glsl.
uniform vec3 lens; // Its radius in pixels at one metre, its focus, and the widest blur.
uniform sampler2D light, rest;

// The radius in pixels of the disc into which a point is spread. It is negative before the focus.
float blur_at(float depth) {
    return clamp(lens.x * (depth - lens.y) / (lens.y * spread_at(depth)), -lens.z, lens.z);
}
