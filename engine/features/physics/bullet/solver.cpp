/* One island at a time, through Bullet's sequential impulse solver. */
#include "features/physics/bullet/convert.h"

#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace {

using Joint = std::unique_ptr<btTypedConstraint>;

constexpr double UNLIMITED = 1e5; /* Metres. */
constexpr double JOINT_ERP = 0.5; /* The share of a joint's error that a step corrects. */

/* Bullet's hinges turn about Z. */
Joint make_hinge(btRigidBody &a, btRigidBody &b, const btTransform frames[2],
                 const OrrJointSettings &settings, double dt) {
    btTransform to_z(btQuaternion(btVector3(0, 1, 0), SIMD_HALF_PI));
    constexpr double widest = SIMD_2_PI - 0.1; /* Beyond one limit must not be beyond the other. */
    double min = settings.min < -SIMD_2_PI ? settings.max - widest : settings.min;
    double max = settings.max > SIMD_2_PI ? settings.min + widest : settings.max;
    bool is_limited =
        (settings.min >= -SIMD_2_PI || settings.max <= SIMD_2_PI) && max - min < SIMD_2_PI - 1e-3;
    btTransform to_middle(btQuaternion(btVector3(0, 0, 1), is_limited ? (min + max) / 2 : 0));
    auto hinge =
        std::make_unique<btHingeConstraint>(a, b, frames[0] * to_z, frames[1] * to_z * to_middle);
    if (is_limited)
        hinge->setLimit((min - max) / 2, (max - min) / 2);
    hinge->enableAngularMotor(settings.motor_force > 0, settings.motor_speed,
                              settings.motor_force * dt);
    return hinge;
}

/* Bullet's own springs sag by the wrong amount. This one is no stiffer than steps can follow. */
void pull(btRigidBody &a, btRigidBody &b, const OrrSolverJoint &joint, OrrVector origin,
          double dt) {
    btVector3 ends[] = {to_bullet(joint.frames[0].position - origin),
                        to_bullet(joint.frames[1].position - origin)};
    btVector3 arms[] = {ends[0] - a.getCenterOfMassPosition(),
                        ends[1] - b.getCenterOfMassPosition()};
    double mass = 1 / (a.getInvMass() + b.getInvMass()),
           rate = SIMD_2_PI * joint.settings.frequency;
    double yield = 0;
    for (int axis = 0; axis < 3; axis++) {
        btVector3 way = btMatrix3x3::getIdentity()[axis];
        yield = std::max<double>(yield, a.computeImpulseDenominator(ends[0], way) +
                                            b.computeImpulseDenominator(ends[1], way));
    }
    btVector3 impulse =
        (ends[1] - ends[0]) * std::min(mass * rate * rate * dt, 0.4 / (yield * dt)) -
        to_bullet(joint.parting) *
            std::min(2 * mass * rate * joint.settings.damping * dt, 0.3 / yield);
    a.applyImpulse(impulse, arms[0]);
    b.applyImpulse(-impulse, arms[1]);
}

/* With one axis along the longer arm, a small bob on a long string takes few iterations. */
btMatrix3x3 axes_of_ball(const btRigidBody &a, const btRigidBody &b, const btVector3 &anchor) {
    btVector3 x(1, 0, 0), y, z;
    double most = 0;
    for (const btRigidBody *body : {&a, &b}) {
        btVector3 arm = anchor - body->getCenterOfMassPosition();
        double yield = arm.length2() * body->getInvInertiaDiagLocal().length();
        x = yield > most ? arm.normalized() : x;
        most = std::max(most, yield);
    }
    btPlaneSpace1(x, y, z);
    return btMatrix3x3(x, y, z).transpose();
}

class BallJoint final : public btPoint2PointConstraint {
  public:
    BallJoint(btRigidBody &a, btRigidBody &b, const btTransform frames[2])
        : btPoint2PointConstraint(a, b, frames[0].getOrigin(), frames[1].getOrigin()),
          axes(axes_of_ball(a, b, a.getWorldTransform() * frames[0].getOrigin())) {
    }
    void getInfo2(btConstraintInfo2 *info) override {
        btPoint2PointConstraint::getInfo2(info);
        for (btScalar *row : {info->m_J1linearAxis, info->m_J1angularAxis, info->m_J2linearAxis,
                              info->m_J2angularAxis})
            for (int i = 0; i < 3; i++)
                turn(row + i, info->rowskip);
        turn(info->m_constraintError, info->rowskip);
    }

  private:
    btMatrix3x3 axes;

    void turn(btScalar *column, ptrdiff_t skip) const {
        btVector3 turned = btVector3(column[0], column[skip], column[2 * skip]) * axes;
        for (int i = 0; i < 3; i++)
            column[i * skip] = turned[i];
    }
};

Joint make_joint(btRigidBody &a, btRigidBody &b, const OrrSolverJoint &joint, OrrVector origin,
                 double dt) {
    const OrrJointSettings &settings = joint.settings;
    btTransform frames[] = {a.getWorldTransform().inverseTimes(to_bullet(joint.frames[0], origin)),
                            b.getWorldTransform().inverseTimes(to_bullet(joint.frames[1], origin))};
    if (settings.type == ORR_JOINT_BALL)
        return std::make_unique<BallJoint>(a, b, frames);
    if (settings.type == ORR_JOINT_HINGE)
        return make_hinge(a, b, frames, settings, dt);
    auto made = std::make_unique<btGeneric6DofSpring2Constraint>(b, a, frames[1], frames[0]);
    bool is_spring = settings.type == ORR_JOINT_SPRING;
    for (int axis = 0; axis < 6; axis++) {
        made->setLimit(axis, is_spring ? 1 : 0, 0); /* Limits the wrong way round are none. */
        made->setParam(BT_CONSTRAINT_STOP_ERP, JOINT_ERP, axis);
    }
    if (settings.type != ORR_JOINT_FIXED)
        made->setLimit(0, settings.min, settings.max);
    if (settings.min < -UNLIMITED && settings.max > UNLIMITED && settings.type != ORR_JOINT_FIXED)
        made->setLimit(0, 1, 0);
    made->enableMotor(0, settings.type == ORR_JOINT_SLIDER && settings.motor_force > 0);
    made->setTargetVelocity(0, -settings.motor_speed);
    made->setMaxMotorForce(0, settings.motor_force);
    if (is_spring)
        pull(a, b, joint, origin, dt);
    return made;
}

} // namespace

struct OrrSolver final : private btSequentialImpulseConstraintSolver {
    using btSequentialImpulseConstraintSolver::operator new;
    using btSequentialImpulseConstraintSolver::operator delete;

    int solve(const OrrIsland *given) {
        island = given;
        origin = island->bodies[0].pose.position = island->bodies[1].pose.position;
        choose_mass_unit();
        make_bodies();
        std::vector<Joint> joints;
        std::vector<btTypedConstraint *> constraints;
        for (size_t i = 0; i < island->joint_count; i++) {
            OrrSolverJoint joint = island->joints[i];
            joint.settings.motor_force /= mass_unit;
            joints.push_back(make_joint(bodies[joint.bodies[0]], bodies[joint.bodies[1]], joint,
                                        origin, island->dt));
            constraints.push_back(joints.back().get());
        }
        btContactSolverInfo info;
        info.m_timeStep = island->dt;
        info.m_numIterations = island->iterations;
        info.m_leastSquaresResidualThreshold = 1e-10;
        info.m_warmstartingFactor = island->is_thorough ? 1 : 0.85;
        info.m_splitImpulsePenetrationThreshold = 0; /* No overlap is ever turned into speed. */
        info.m_restitutionVelocityThreshold = 0;
        info.m_erp = JOINT_ERP;
        info.m_solverMode |= island->is_thorough ? SOLVER_USE_2_FRICTION_DIRECTIONS : 0;
        btPersistentManifold *manifolds = &manifold;
        solveGroup(objects.data(), int(objects.size()), &manifolds, 1, constraints.data(),
                   int(constraints.size()), info, nullptr, nullptr);
        for (size_t i = 1; i < island->body_count; i++)
            take_changes(island->bodies[i], bodies[i]);
        return m_analyticsData.m_numIterationsUsed;
    }

  private:
    const OrrIsland *island = nullptr;
    OrrVector origin = {};
    float mass_unit = 1;
    std::vector<int> rows; /* By contact: its place in the solver's pool, or -1. */
    std::vector<btRigidBody> bodies;
    std::vector<btCollisionObject *> objects;
    btPersistentManifold manifold; /* Each contact passes through it. */

    /* Only what has changed comes back, so that the rest keeps its precision. */
    void take_changes(OrrSolverBody &to, const btRigidBody &body) const {
        btTransform was = to_bullet(to.pose, origin);
        const btTransform &now = body.getWorldTransform();
        if (!(was == now))
            to.pose = {to.pose.position + from_bullet(now.getOrigin() - was.getOrigin()),
                       from_bullet(now.getBasis())};
        to.velocity += from_bullet(body.getLinearVelocity() - to_bullet(to.velocity));
        to.spin += from_bullet(body.getAngularVelocity() - to_bullet(to.spin));
    }

    /* Bullet takes whatever is over 14,000 tonnes for immovable. */
    void choose_mass_unit() {
        constexpr double heaviest = 1e6;
        mass_unit = 1;
        for (size_t i = 0; i < island->body_count; i++)
            while (island->bodies[i].mass > heaviest * mass_unit)
                mass_unit *= 2;
    }

    void make_bodies() {
        while (bodies.size() < island->body_count)
            bodies.emplace_back(0, nullptr, nullptr);
        objects.clear();
        for (size_t i = 0; i < island->body_count; i++) {
            const OrrSolverBody &from = island->bodies[i];
            const OrrVector &inertia = from.inertia;
            btRigidBody &body = bodies[i];
            body.setMassProps(from.mass / mass_unit, to_bullet(inertia / double(mass_unit)));
            body.setCollisionFlags(from.mass > 0 ? 0
                                   : i > 0       ? btCollisionObject::CF_KINEMATIC_OBJECT
                                                 : btCollisionObject::CF_STATIC_OBJECT);
            body.setFlags(inertia[0] == inertia[1] && inertia[1] == inertia[2]
                              ? 0
                              : BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_BODY);
            body.setWorldTransform(to_bullet(from.pose, origin));
            body.updateInertiaTensor();
            body.setLinearVelocity(to_bullet(from.velocity));
            body.setAngularVelocity(to_bullet(from.spin));
            objects.push_back(&body);
        }
    }

    void convertContacts(btPersistentManifold ** /*manifolds*/, int /*count*/,
                         const btContactSolverInfo &info) override {
        rows.clear();
        manifold.setNumContacts(1);
        manifold.setContactProcessingThreshold(BT_LARGE_FLOAT);
        btManifoldPoint &point = manifold.getContactPoint(0);
        for (size_t i = 0; i < island->contact_count; i++) {
            const OrrSolverContact &contact = island->contacts[i];
            manifold.setBodies(objects[contact.bodies[0]], objects[contact.bodies[1]]);
            point.m_positionWorldOnA = point.m_positionWorldOnB =
                to_bullet(contact.place.point - origin);
            point.m_normalWorldOnB = to_bullet(contact.place.normal);
            point.m_distance1 = contact.place.distance;
            point.m_combinedFriction = contact.friction;
            point.m_combinedRestitution = contact.restitution;
            point.m_appliedImpulse = contact.impulse / mass_unit;
            int row = m_tmpSolverContactConstraintPool.size();
            convertContact(&manifold, info);
            rows.push_back(m_tmpSolverContactConstraintPool.size() > row ? row : -1);
        }
    }

    btScalar solveGroupCacheFriendlyFinish(btCollisionObject **all, int count,
                                           const btContactSolverInfo &info) override {
        for (size_t i = 0; i < island->contact_count; i++)
            island->contacts[i].impulse =
                rows[i] < 0
                    ? 0
                    : m_tmpSolverContactConstraintPool[rows[i]].m_appliedImpulse * mass_unit;
        m_tmpSolverContactConstraintPool.resizeNoInitialize(0); /* None is written back. */
        return btSequentialImpulseConstraintSolver::solveGroupCacheFriendlyFinish(all, count, info);
    }
};

OrrSolver *orr_bullet_create_solver() {
    return new OrrSolver;
}

void orr_bullet_destroy_solver(OrrSolver *solver) {
    delete solver;
}

int orr_bullet_solve(OrrSolver *solver, const OrrIsland *island) {
    return solver->solve(island);
}
