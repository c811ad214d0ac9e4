// The sine and cosine of a scene's own shaders on llvmpipe, whose own take twice as long. They are
// within 1e-6 for angles up to 10,000. engine/render/shader/user_source.c puts them in.
#define SINES(T) \
    T within_a_turn(T x) { \
        T turns = roundEven(x * 0.159154943); \
        precise T angle = x - turns * 6.28125 - turns * 1.93530718e-3; \
        return angle; \
    } \
    T user_sin(T x) { \
        T a = within_a_turn(x), s = a * a; \
        return clamp(a * (1.0 + s * (-1.666661175e-1 + s * (8.332682708e-3 + s * (-1.981437276e-4 + \
                     s * (2.705041434e-6 - s * 2.054575609e-8))))), -1.0, 1.0); \
    } \
    T user_cos(T x) { \
        T a = within_a_turn(x), s = a * a; \
        return clamp(1.0 + s * (-4.999999245e-1 + s * (4.166651722e-2 + s * (-1.388790219e-3 + \
                     s * (2.477155745e-5 + s * (-2.709260890e-7 + s * 1.728732581e-9))))), -1.0, 1.0); \
    }
SINES(float)
SINES(vec2)
SINES(vec3)
SINES(vec4)
