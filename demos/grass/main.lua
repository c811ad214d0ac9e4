-- A field of grass in the wind: a vertex shader bends every blade, and its shadow.
--
-- Try editing, and save: the waves in wind.glsl, or ROOT and TIP for late summer.
local ROOT, TIP = Color("#1f4a1a"), Color("#b9d85a")
local wind = Tweak("wind", 0.5, 0, 1.2)

Environment.map, Environment.skybox, Environment.intensity = "sky", true, 2
Environment.fogColor, Environment.fogDensity, Environment.fogHeight = "#dce8ea", 0.008, 5
local sun = CreateLight("directional", "sun")
sun:SetRotation(-24, -62, 0)
sun.Light.intensity, sun.Light.shadows = 4.5, true

local camera = CreateCamera()
camera.Camera.fov = 45
camera:SetPosition(0, 1.7, 3)
camera:LookAt(0, 0.9, -8)

local ground = CreatePlane("ground")
ground:SetScale(2000)
ground.Material.color, ground.Material.roughness, ground.Material.specular = "#4c7429", 1, 0

---A square of blades, each of three triangles. Its UVs hold a blade's phase, and the way up it.
---@param count integer
---@param side number
---@param width number Of a blade.
---@return Entity
local function patch(count, side, width)
  local data = { positions = {}, normals = {}, uvs = {}, colors = {}, indices = {} }
  local random = Random(count)
  for blade = 1, count do -- From front to back, so that hidden pixels need no colour.
    local foot = Vec3(random:Range(-0.5, 0.5), 0, 0.5 - blade / count) * side
    local across = QuatFromEuler(0, random:Range(-50, 50), 0) * Vec3(width / 2, 0, 0)
    local lean = Vec3(random:Range(-0.2, 0.2), 0, random:Range(-0.2, 0.2))
    local height, phase, n = random:Range(0.45, 0.85), random:Float(), #data.positions
    for i, corner in ipairs { { -1, 0 }, { 1, 0 }, { -0.8, 0.55 }, { 0.8, 0.55 }, { 0, 1 } } do
      local up = corner[2]
      data.positions[n + i] = foot + across * corner[1] + Vec3(0, height * up, 0) + lean * up * up
      data.normals[n + i], data.uvs[n + i] = Vec3(0, 1, 0) + lean, { phase, up }
      data.colors[n + i] = ROOT:Lerp(TIP, up * (0.6 + 0.4 * phase))
    end
    table.move({ n + 1, n + 2, n + 4, n + 1, n + 4, n + 3, n + 3, n + 4, n + 5 }, 1, 9,
      #data.indices + 1, data.indices)
  end
  return CreateMesh(data, "grass")
end

-- Farther rows have fewer and wider blades, in larger squares.
local z, side = 2, 2.5
for row = 1, 6 do
  local first = patch(740 - 60 * row, side, 0.013 * side)
  for column = -2, 2 do
    local square = column == 0 and first or CreateCube("grass")
    square.Mesh.source, square.Mesh.margin = first.Mesh.source, 1
    local isNear = row < 3 and math.abs(column) < 2
    square.Mesh.shadows = isNear and { "cast", "receive" } or { "receive" }
    square:SetPosition(column * side, 0, z - side / 2)
    square.Material.shader, square.Material.roughness, square.Material.specular = "wind.glsl", 1, 0
    square:SetUniform("wind", wind)
  end
  z, side = z - side, side * 1.55
end

local word = CreateText("wind", "word")
word.Text.size, word.Text.depth = 2.6, 0.35
word:SetTransform({ 0.6, 1.45, -7 }, { 0, -16, 0 })
word:SetColor("#fff4e0")

local seeds = CreateEntity("seeds")
seeds:SetPosition(-4, 1, -3)
local drift = AddComponent(seeds, "Particles")
drift.rate, drift.lifetime, drift.speed, drift.area = 50, 6, 0.5, { 10, 1.5, 9 }
drift.gravity, drift.drag = { 4 * wind, 0.15, 0 }, 1
drift.size, drift.endSize, drift.color, drift.endColor = 0.02, 0.035, "#fffbe8", "#fffbe800"
