/* What the renderer and rays keep from frame to frame changes no result. A scene that is disturbed
 * at random runs twice: as usual, and made to forget everything before each frame. */
#include "core/hash.h"
#include "runtime/engine.h"
#include "scratch_folder.h"

enum { FRAMES = 240, SIDE = 64 };

static const char scene[] =
    "local all, random = {}, math.random\n"
    "local function place(e) SetPosition(e, random() * 30 - 15, random() * 2, random() * 30 - 15) "
    "end\n"
    "local function add()\n"
    "  local e = ({ CreateCube, CreateCube, CreateCube, CreateCube, CreateCone })[random(5)]()\n"
    "  place(e) SetColor(e, random(), random(), random())\n"
    "  return e\n"
    "end\n"
    "local function near() return all[random(12)] end\n"
    "for i = 1, 700 do all[i] = add() end\n"
    "for i = 1, 12 do SetTransform(all[i], { i % 4 * 4 - 6, 4, i // 4 * 4 - 6 }, { 0, 0, 0 }, 3) "
    "end\n"
    "local arm\n"
    "SetScale(CreatePlane(), 40)\n"
    "local camera, sun = CreateCamera(), CreateLight('directional')\n"
    "SetPosition(camera, 0, 20, 16) LookAt(camera, 0, 0, 0) LookAt(sun, 1, -2, 0.5)\n"
    "sun.Light.shadows, Environment.map, Environment.ambient = true, 'none', 0.2\n"
    "local lamp = CreateLight('point')\n"
    "SetPosition(lamp, 1, 9, 2) lamp.Light.shadows, lamp.Light.intensity = true, 60\n"
    "local edits = {\n"
    "  function(e) SetRotation(e, random(360), random(360), 0) end,\n"
    "  function(e) SetPosition(e, GetPosition(e) + Vec3(random() - 0.5, 0, 0.1)) end,\n"
    "  function(e) SetPosition(e, 0, GetPosition(e).y > 50 and 4 or 90, 0) end,\n"
    "  function(e) SetScale(e, ({ -3, 2, 3 })[random(3)], 3, 3) end,\n"
    "  function(e) SetColor(e, random(), random(), random(), 0.3 + random() * 0.7) end,\n"
    "  function(e) e.Material.roughness = random() end,\n"
    "  function(e) e.Material.alphaMode = ({ 'opaque', 'opaque', 'mask', 'blend' })[random(4)] "
    "end,\n"
    "  function(e) SetEmissive(e, random(0, 1), 0, 0) end,\n"
    "  function(e) SetTexture(e, CreateTexture(2, 1, function() return random(), 1, 0 end)) end,\n"
    "  function(e) e.Mesh.visible = random(4) > 1 end,\n"
    "  function(e) e.Mesh.source = ({ 'cube', 'sphere', 'torus' })[random(3)] end,\n"
    "  function(e) e.Mesh.shadows = random(2) == 1 and {} or { 'cast', 'receive' } end,\n"
    "  function(e) RemoveComponent(e, 'Material') SetColor(all[random(700)], 1, 1, 1) end,\n"
    "  function(e) SetRotationSpeed(e, 500) After(0.05, function() SetRotationSpeed(e, 0) end) "
    "end,\n"
    "  function(e) SetParent(all[random(13, 100)], e, true) end,\n"
    "  function() local i = random(101, 700) Destroy(all[i]) all[i] = add() end,\n"
    "  function() SetPosition(camera, random(), 20, 16) end,\n"
    "  function() LookAt(sun, random(), -2, 0.5) end,\n"
    "  function() for i = 101, 700 do SetRotationSpeed(all[i], 900) end\n"
    "    After(0.03, function() for i = 101, 700 do RemoveComponent(all[i], 'Rotator') end end) "
    "end,\n"
    "  function() if IsValid(arm) then return Destroy(arm) end\n"
    "    arm = CreateModel('models/arm.gltf') SetTransform(arm, { 3, 4, 8 }, { 0, 0, 0 }, 6)\n"
    "    PlayAnimation(arm, 1, { speed = 9 }) After(0.1, function() pcall(Destroy, arm) end) end,\n"
    "  function() end,\n"
    "}\n"
    "local function cast(e)\n"
    "  local from = Vec3(random() * 20 - 10, 12, random() * 20 - 10)\n"
    "  local hit = Raycast(from, e and GetWorldPosition(e) - from or Vec3(0, -1, 0))\n"
    "  print(hit and hit.entity, hit and hit.distance)\n"
    "end\n"
    "function Update()\n"
    "  local e = near()\n"
    "  if not e.Material then AddComponent(e, 'Material') end\n"
    "  cast(e) edits[random(#edits)](e) cast(e) cast() cast(all[random(700)])\n"
    "  if IsValid(arm) then cast(arm) end\n"
    "end\n"
    "function LateUpdate() for _ = 1, 4 do cast(near()) cast() end end\n";

typedef struct Film {
    uint64_t pictures[FRAMES], prints[FRAMES], printed;
    uint64_t draw_calls;
    bool has_indexed_rays;
} Film;

static void note_line(void *user, OrrLogKind kind, const char *message) {
    Film *film = user;
    if (kind == ORR_LOG_ERROR)
        fail_msg("%s", message);
    film->printed = orr_hash_bytes(film->printed, message, strlen(message));
}

static void shoot(Film *film, int64_t seed, bool forgets) {
    OrrError err;
    OrrSimulationDesc desc = {.log = {.write = note_line, .user = film},
                              .seed = seed,
                              .time_limit_ms = 60000,
                              .memory_limit = 64 * ORR_MB,
                              .width = SIDE,
                              .height = SIDE};
    OrrEngine *engine = orr_engine_new(&desc, &err);
    assert_true(engine && orr_engine_use_surface(engine, orr_surface_open_headless(&err), &err));
    OrrSimulation *simulation = engine->simulation;
    assert_true(orr_simulation_open(simulation, "main.lua", &err) &&
                orr_engine_restart(engine, true));
    OrrSavedState start = orr_simulation_save(simulation, NULL);
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == FRAMES - 5)
            orr_simulation_restore(simulation, &start);
        if (forgets) {
            orr_changes_note_all(simulation->world);
            orr_scene_bvh_free(&simulation->api.rays);
        }
        OrrImage image = {0};
        orr_engine_run_frame(engine, 1.0 / 60, &(OrrInput){0});
        assert_true(orr_engine_draw(engine, &err) &&
                    orr_render_view_read(engine->view, &image, &err));
        film->pictures[frame] = orr_hash_bytes(0, image.pixels, (size_t)SIDE * SIDE * 4);
        film->prints[frame] = film->printed;
        film->draw_calls += orr_render_view_stats(engine->view)->draw_calls;
        film->has_indexed_rays |= simulation->api.rays.level_count > 0;
        orr_image_free(&image);
    }
    orr_saved_state_free(&start);
    orr_engine_destroy(engine);
}

static void compare(int64_t seed) {
    Film kept = {0}, fresh = {0};
    shoot(&kept, seed, false);
    shoot(&fresh, seed, true);
    for (int frame = 0; frame < FRAMES; frame++)
        if (kept.pictures[frame] != fresh.pictures[frame] ||
            kept.prints[frame] != fresh.prints[frame])
            fail_msg("seed %d: the %s of frame %d differ", (int)seed,
                     kept.prints[frame] != fresh.prints[frame] ? "rays" : "pictures", frame + 1);
    assert_true(kept.has_indexed_rays && !fresh.has_indexed_rays);
    assert_true(kept.draw_calls < fresh.draw_calls); /* Some shadow maps were kept. */
}

static void pictures_and_rays_are_as_if_nothing_were_kept(ORR_UNUSED void **state) {
    const char *seeds = getenv("ORRERY_SEEDS");
    put_file("main.lua", scene);
    for (int64_t seed = 1; seed <= (seeds ? strtol(seeds, NULL, 10) : 1); seed++)
        compare(seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH_FOLDER(pictures_and_rays_are_as_if_nothing_were_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
