/* Between our vectors and Bullet's. C++ only. */
#pragma once
#include "features/physics/bullet/bullet.h"

#include <LinearMath/btTransform.h>

inline btVector3 to_bullet(OrrVector v) {
    return {btScalar(v[0]), btScalar(v[1]), btScalar(v[2])};
}

inline btTransform to_bullet(const OrrRigid &rigid, OrrVector origin) {
    const OrrVector &q = rigid.rotation;
    return btTransform(btQuaternion(q[0], q[1], q[2], q[3]), to_bullet(rigid.position - origin));
}

inline OrrVector from_bullet(const btVector3 &v) {
    return OrrVector{v.x(), v.y(), v.z(), 0};
}

inline OrrVector from_bullet(const btMatrix3x3 &rotation) {
    btQuaternion q;
    rotation.getRotation(q);
    return orr_rotation_unit(OrrVector{q.x(), q.y(), q.z(), q.w()});
}
