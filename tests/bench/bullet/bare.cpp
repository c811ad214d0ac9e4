/* usage: bench-bullet pile|asleep COUNT STEPS
 * The scenes of tests/bench/orrery/bodies.lua in Bullet's own world, with its default settings.
 * Prints the median step, in milliseconds. */
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <string>
#include <vector>

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    bool is_pile = std::string(argv[1]) == "pile";
    long count = std::strtol(argv[2], nullptr, 10), steps = std::strtol(argv[3], nullptr, 10);
    btBoxShape cube(btVector3(0.5, 0.5, 0.5)), slab(btVector3(500, 0.5, 500));
    std::deque<btRigidBody> bodies;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broad_phase, &solver, &configuration);
    world.setGravity(btVector3(0, -9.81F, 0));
    auto add = [&](btBoxShape &shape, float mass, const btVector3 &position) {
        btVector3 inertia;
        shape.calculateLocalInertia(mass, inertia);
        btRigidBody &body = bodies.emplace_back(mass, nullptr, &shape, inertia);
        body.getWorldTransform().setOrigin(position);
        body.setFriction(btSqrt(0.5F)); /* Bullet multiplies the two. */
        world.addRigidBody(&body);
    };
    add(slab, 0, btVector3(0, -0.5, 0));
    long side = is_pile ? 16 : 100;
    for (long i = 0; i < count; i++) {
        long x = i % side, z = i / side % side, y = i / side / side;
        float gap = is_pile ? 1.1F : 2, shift = float(y % 3) * 0.3F;
        add(cube, 1,
            btVector3(float(x) * gap + shift, 0.5F + float(y) * 1.1F, float(z) * gap + shift));
    }
    std::vector<double> times;
    for (long i = 0; i < steps; i++) {
        auto start = std::chrono::steady_clock::now();
        bodies[1].activate();
        world.stepSimulation(1.0F / 60, 0);
        times.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                .count());
    }
    std::sort(times.begin(), times.end());
    std::printf("%f\n", times[times.size() / 2]);
}
