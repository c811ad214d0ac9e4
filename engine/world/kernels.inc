/* The body of the transform kernels. Each lane of a vector is one entity. The including file
 * defines LANES, KERNEL (a function's attributes), Floats and Ints, square_root, and load and
 * store, which move a row of four floats for each lane to and from four vectors. */

typedef struct Quats {
    Floats x, y, z, w;
} Quats;

KERNEL static inline Floats choose(Ints mask, Floats yes, Floats no) {
    return (Floats)(((Ints)yes & mask) | ((Ints)no & ~mask));
}

KERNEL static inline Floats magnitude(Floats value) {
    return (Floats)((Ints)value & 0x7FFFFFFF);
}

KERNEL static inline Floats larger(Floats a, Floats b) {
    return choose(a > b, a, b);
}

KERNEL static inline bool any(Ints mask) {
    int bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= mask[lane];
    return bits;
}

/* The sine and cosine of half an angle of less than 1e8 degrees. Whole quarter turns are taken out
 * exactly, and what is left is within 45 degrees, where a few terms of the series are enough. */
KERNEL static inline void half_angle(Floats degrees, Floats *sine, Floats *cosine) {
    const float rounder = 0x1.8p23F; /* Adding it leaves a whole number in the low bits. */
    Floats shifted = degrees * (1.0F / 180) + rounder;
    Ints quarter = (Ints)shifted;
    Floats x = (degrees - (shifted - rounder) * 180) * (float)(ORR_PI / 360), xx = x * x;
    Floats s =
        x + x * xx * (-1.0F / 6 + xx * (1.0F / 120 + xx * (-1.0F / 5040 + xx * (1.0F / 362880))));
    Floats c = 1 + xx * (-0.5F + xx * (1.0F / 24 + xx * (-1.0F / 720 + xx * (1.0F / 40320))));
    Ints odd = (quarter & 1) != 0;
    *sine = (Floats)((Ints)choose(odd, c, s) ^ (((quarter & 2) != 0) & INT32_MIN));
    *cosine = (Floats)((Ints)choose(odd, s, c) ^ ((((quarter + 1) & 2) != 0) & INT32_MIN));
}

/* A row of OrrLocal.rotation as a quaternion. */
KERNEL static inline Quats to_quats(const Floats row[4]) {
    Ints is_euler = row[3] == ORR_EULER_MARK;
    if (!any(is_euler))
        return (Quats){row[0], row[1], row[2], row[3]};
    Floats sx, cx, sy, cy, sz, cz;
    half_angle(row[0], &sx, &cx);
    half_angle(row[1], &sy, &cy);
    half_angle(row[2], &sz, &cz);
    Floats sc = sx * cy, cs = cx * sy, cc = cx * cy, ss = sx * sy;
    return (Quats){
        choose(is_euler, sc * cz + cs * sz, row[0]), choose(is_euler, cs * cz - sc * sz, row[1]),
        choose(is_euler, cc * sz - ss * cz, row[2]), choose(is_euler, cc * cz + ss * sz, row[3])};
}

KERNEL static void compose(OrrWorld *world, const uint32_t *indices, size_t count) {
    OrrLocal *locals = world->locals;
    OrrMatrix *matrices = world->matrices;
    for (size_t i = 0; i < count; i += LANES) {
        float *local[LANES], *parent[LANES], *out[LANES];
        for (size_t lane = 0; lane < LANES; lane++) { /* Spare lanes repeat the last entity. */
            uint32_t index = indices[ORR_MIN(i + lane, count - 1)];
            local[lane] = (float *)&locals[index];
            parent[lane] = (float *)&matrices[locals[index].parent];
            out[lane] = (float *)&matrices[index];
        }
        Floats position[4], rotation[4], scale[4];
        load(local, 0, position);
        load(local, 4, rotation);
        load(local, 8, scale);

        Quats q = to_quats(rotation);
        Floats x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
        Floats xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2;
        Floats yz = q.y * z2, wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
        const Floats m[3][4] = {
            {(1 - yy - zz) * scale[0], (xy - wz) * scale[1], (xz + wy) * scale[2], position[0]},
            {(xy + wz) * scale[0], (1 - xx - zz) * scale[1], (yz - wx) * scale[2], position[1]},
            {(xz - wy) * scale[0], (yz + wx) * scale[1], (1 - xx - yy) * scale[2], position[2]},
        };
        for (size_t row = 0; row < 3; row++) {
            Floats p[4], result[4];
            load(parent, row * 4, p);
            for (int c = 0; c < 4; c++)
                result[c] = p[0] * m[0][c] + p[1] * m[1][c] + p[2] * m[2][c];
            result[3] += p[3];
            store(out, row * 4, result);
        }
    }
}

KERNEL static void spin(OrrWorld *world, const uint32_t *indices, const float (*spins)[4],
                        size_t count, float dt) {
    OrrLocal *locals = world->locals;
    for (size_t i = 0; i < count; i += LANES) {
        float *rotations[LANES], *rows[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            size_t at = ORR_MIN(i + lane, count - 1);
            rotations[lane] = locals[indices[at]].rotation;
            rows[lane] = (float *)spins[at];
        }
        Floats old[4], row[4], s, c;
        load(rotations, 0, old);
        load(rows, 0, row);

        /* Dividing by the largest part first keeps the squares of any axis within a float. */
        Floats largest = larger(magnitude(row[0]), larger(magnitude(row[1]), magnitude(row[2])));
        Floats x = row[0] / largest, y = row[1] / largest, z = row[2] / largest;
        Floats degrees = row[3] * dt;
        half_angle(choose(magnitude(degrees) < 1e8F, degrees, (Floats){0}), &s, &c);
        s /= square_root(x * x + y * y + z * z);
        x *= s;
        y *= s;
        z *= s;

        Quats q = to_quats(old);
        Floats turned[4] = {
            q.w * x + q.x * c + q.y * z - q.z * y,
            q.w * y + q.y * c + q.z * x - q.x * z,
            q.w * z + q.z * c + q.x * y - q.y * x,
            q.w * c - q.x * x - q.y * y - q.z * z,
        };
        /* One Newton step towards length 1 stops rounding errors from adding up. */
        Floats correction = 1.5F - 0.5F * (turned[0] * turned[0] + turned[1] * turned[1] +
                                           turned[2] * turned[2] + turned[3] * turned[3]);
        for (int part = 0; part < 4; part++)
            turned[part] = choose(row[3] != 0, turned[part] * correction, old[part]);
        store(rotations, 0, turned);
    }
}
