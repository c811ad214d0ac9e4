// Skins and morph targets. engine/render/geometry/pose_buffer.h describes what is read here.
#if defined(SKINNED) || defined(MORPHED)
uniform isamplerBuffer poses;
uniform samplerBuffer morph_targets; // What each adds to the positions, normals and tangents.

layout(location = 6) in vec4 joints;
layout(location = 7) in vec4 weights;

void morph(int pose, inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    ivec4 header = texelFetch(poses, pose);
    for (int i = 1; i <= header.x; i++) {
        ivec4 target = texelFetch(poses, pose + i);
        float weight = intBitsToFloat(target.y);
        int at = target.x + gl_VertexID;
        position += weight * texelFetch(morph_targets, at).xyz;
        if (header.y > 0)
            normal += weight * texelFetch(morph_targets, at + header.y).xyz;
        if (header.z > 0)
            tangent += weight * texelFetch(morph_targets, at + header.z).xyz;
    }
}

// The rows of the vertex's matrix, into the world relative to the eye. The eye goes first, since
// weights that add up to 1 only roughly would shake a mesh far from the origin.
mat3x4 skin(int pose) {
    int first = pose + 1 + texelFetch(poses, pose).x;
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        for (int row = 0; row < 3; row++) {
            vec4 joint = intBitsToFloat(texelFetch(poses, first + int(joints[i]) * 3 + row));
            rows[row] += weights[i] * vec4(joint.xyz, joint.w - frame.eye[row]);
        }
    }
    return rows;
}
#endif
