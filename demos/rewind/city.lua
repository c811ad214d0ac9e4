-- All that is seen: the floors, their fall, the far towers, the lanterns and the camera.
--
-- Try editing: the colours of WALLS, and the floors that you start with are repainted.
local tween = require("tween")

local WALLS = { "#7a68d8", "#b862c0", "#f2677a", "#ffa868", "#ffe9c4", "#6fe0c8", "#38b0e0" }
local BASE = 14 -- Floors that stand at the start.

local city = {}
local standing, flying, lanterns = {}, {}, {} ---@type Entity[], table[], Entity[]
local random = Random(5)
local flow = 1 -- How fast the pieces' time runs.
local focus, night, distance = Vec3(), 0, 25

Environment.map = "none" -- The shaders paint their own light, which is quick even with no GPU.
local camera = CreateCamera("camera")
camera.Camera.fov = 32

---@param entity Entity
---@param shader string
---@return Entity entity
local function paint(entity, shader)
  entity.Material.shader, entity.Material.unlit = shader, true
  return entity
end

local sky = paint(CreateCube("sky"), "sky.glsl")
sky.Material.doubleSided = true
sky:SetScale(400)

---@param y number
---@return Color
local function wall(y)
  local at = (y / 3.2 + 5) % #WALLS
  return Color(WALLS[math.floor(at) + 1]):Lerp(WALLS[math.floor(at + 1) % #WALLS + 1], at % 1)
end

---@param block Entity
---@param place Vec3
---@param size Vec3
function city.fit(block, place, size)
  block:SetTransform(place, { 0, 0, 0 }, size)
  block:SetUniform("size", size)
end

---@param place Vec3
---@param size Vec3
---@param color Color|string
---@return Entity
local function block(place, size, color)
  local cube = paint(CreateCube(), "facade.glsl")
  cube:SetColor(color)
  city.fit(cube, place, size)
  return cube
end

---@param place Vec3
---@param size Vec3
---@return Entity
function city.floor(place, size)
  table.insert(standing, block(place, size, wall(place.y)))
  return standing[#standing]
end

---Puts a dome and a spire on a tower.
---@param place Vec3 The middle of its top floor.
---@param size Vec3
---@param color string
---@return Entity dome
---@return Entity spire
function city.crown(place, size, color)
  local width = 0.8 * math.min(size.x, size.z)
  local dome, spire = paint(CreateSphere(), "facade.glsl"), paint(CreateCone(), "facade.glsl")
  dome:SetTransform(place + Vec3(0, 0.5 + 0.08 * width, 0), { 0, 0, 0 }, width)
  spire:SetTransform(place + Vec3(0, 0.5 + 0.8 * width, 0), { 0, 0, 0 },
    Vec3(0.16, 0.7, 0.16) * width)
  dome:SetColor(color)
  spire:SetColor(color)
  return dome, spire
end

---@param piece Entity
---@param push Vec3 Metres a second.
function city.toss(piece, push)
  for i = #standing, 1, -1 do
    if standing[i] == piece then
      table.remove(standing, i)
    end
  end
  local spin = Vec3(push.z, 0, -push.x) + random:Direction() * 0.6
  table.insert(flying, { entity = piece, velocity = push * 2, spin = spin:Normalized(), angle = 0 })
end

---Bursts the tower into quarters of floors. Time slows for them, so that they hang in the air.
---@param height number
function city.shatter(height)
  for _, floor in ipairs(table.move(standing, 1, #standing, 1, {})) do
    local place, size = floor:GetPosition(), floor:GetScale()
    local force = 1 - (height - place.y) / 8
    if force > 0 then
      floor.Mesh.visible = false
      for angle = 45, 359, 90 do
        local out = QuatFromEuler(0, angle, 0) * Vec3(math.sqrt(2), 0, 0)
        local piece = block(place + Vec3(out.x * size.x, 0, out.z * size.z) / 4,
          Vec3(size.x / 2, 1, size.z / 2), floor.Material.color)
        city.toss(piece, (out * 2.6 + random:Direction() * 1.5) * force ^ 0.7 + Vec3(0, 2, 0))
      end
    end
  end
  tween.run(2, function(t) flow = 0.75 * (1 - t) ^ 3 + 0.04 end, "linear")
end

---A square of light that spreads from a perfect drop.
---@param place Vec3
---@param size Vec3
function city.ripple(place, size)
  local square = CreatePlane()
  square.Material.unlit, square.Material.alphaMode = true, "blend"
  square:SetPosition(place - Vec3(0, 0.48, 0))
  tween.run(0.7, function(t)
    square:SetScale(size + Vec3(3, 0, 3) * t)
    square:SetColor(1, 0.95, 0.8, 1 - t)
  end, "outCubic", function() square:Destroy() end)
end

for y = -BASE, 0 do
  city.floor(Vec3(0, y, 0), Vec3(3, 1, 3))
end

-- The far towers, as the camera sees them: metres to the right, metres behind, and height.
local skyline = CreateEntity("skyline")
for _, far in ipairs({ { -15, 16, -9 }, { 7.5, 30, -16 }, { -25, 38, -12 }, { 12.5, 12, -5 },
  { 21, 26, -7 }, { 13, 46, -16 }, { 31, 48, -15 }, { -12.5, 50, -17 } }) do
  local place = QuatFromEuler(0, 45, 0) * Vec3(far[1], far[3], -far[2])
  local color = random:Pick({ "#b07ac0", "#d884a8", "#8f7fd0" })
  local dome, spire = city.crown(place + Vec3(0, 1, 0), Vec3(2, 1, 2), "#ffd9a8")
  local shaft = block(place - Vec3(0, 9.5, 0), Vec3(3, 16, 3), color)
  for _, part in ipairs({ block(place, Vec3(2, 3, 2), color), shaft, dome, spire }) do
    part:SetParent(skyline)
    part.Material.alphaMode = "mask"
    part:SetUniform("bank", far[2] < 20 and 3 or far[2] < 35 and 2 or 1)
  end
end

for i = 1, 50 do
  lanterns[i] = paint(CreateCylinder(), "lantern.glsl")
  local place = Vec3(random:Range(-26, 26), random:Range(-26, 0), random:Range(-30, -5))
  lanterns[i]:SetPosition(QuatFromEuler(0, 45, 0) * place)
end

---@param dt number
---@param top Vec3 The middle of the tower's top floor.
---@param progress number From 0, at dusk, to 1, at night.
function city.update(dt, top, progress)
  local ease = 1 - math.exp(-2.5 * dt)
  focus, night = focus:Lerp(top, ease), night + (progress - night) * ease
  distance = distance + ((flow < 1 and 31 or 25) - distance) * ease
  local turn = QuatFromEuler(-17, 45 + 3 * math.sin(GetTime() * 0.25), 0)
  camera:SetTransform(focus + turn * Vec3(0, -0.6, distance), turn)
  sky:SetUniform("night", night)
  skyline:SetPosition(0, 0.6 * focus.y, 0) -- It sinks slowly, as if it were farther off.

  for i, lantern in ipairs(lanterns) do
    local at = lantern:GetPosition()
    local y = (at.y + (0.25 + i % 4 * 0.08) * dt - focus.y + 26) % 26 + focus.y - 26
    lantern:SetPosition(at.x + 0.2 * math.sin(GetTime() + i) * dt, y, at.z)
    lantern:SetScale(Vec3(0.22, 0.3, 0.22) * math.min(1, (focus.y - y) / 3)) -- They burn out.
  end

  for i = #flying, 1, -1 do
    local piece, step = flying[i], dt * flow
    piece.velocity, piece.angle = piece.velocity - Vec3(0, 14 * step, 0), piece.angle + 110 * step
    local place = piece.entity:GetPosition() + piece.velocity * step
    piece.entity:SetTransform(place, QuatFromAxis(piece.spin, piece.angle))
    if place.y < focus.y - 30 then
      table.remove(flying, i).entity:Destroy()
    end
  end
end

city.update(0, Vec3(), 0)

return city
