-- The steps, the labels, and a ball for each sample.
local sin, cos, pi = math.sin, math.cos, math.pi

local SPACING, RISE, TREAD = 1.6, 1.1, 1.375

local gallery, labels, ink = {}, {}, "white"

-- A cube with no top, where a tread lies, and no bottom.
local WALLS = { positions = {} }
for angle = 0, 270, 90 do
  for _, corner in ipairs { { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, -1 }, { 1, 1 }, { -1, 1 } } do
    table.insert(WALLS.positions, QuatFromEuler(0, angle, 0) * Vec3(corner[1], corner[2], 1) / 2)
  end
end

---A ball with twisted ridges.
---@param folds integer
---@return MeshData
local function ball(folds)
  local positions, normals, uvs, indices = {}, {}, {}, {}
  local columns, rows, depth = 6 * folds, 24, 0.025
  local function point(u, v)
    local radius = 0.5 + depth * sin(pi * v) * (cos(folds * (2 * pi * u + 1.3 * v)) - 0.5)
    local out = radius * sin(pi * v)
    return Vec3(out * sin(2 * pi * u), radius * cos(pi * v), out * cos(2 * pi * u))
  end
  for row = 0, rows do
    for column = 0, columns do
      local u, v, n = column / columns, 0.001 + 0.998 * row / rows, #positions + 1
      local here = point(u, v)
      positions[n], uvs[n] = here, { u, v }
      normals[n] = (point(u, v + 0.0005) - here):Cross(point(u + 0.0005, v) - here):Normalized()
      if row > 0 and column > 0 then
        local above = n - columns - 1
        table.move({ above - 1, n - 1, n, above - 1, n, above }, 1, 6, #indices + 1, indices)
      end
    end
  end
  return { positions = positions, normals = normals, uvs = uvs, indices = indices }
end

---@param plaster string The colour of the steps.
---@param rows table<string, any>[][] From the top step down. Each sample has a `name`, perhaps
---`folds`, and any fields of a Material.
function gallery.build(plaster, rows)
  local room = CreateEntity("gallery")
  SetRotation(room, 0, 32, 0) -- To face the opening view.
  Render.focus, Render.focusRadius = { 0, 0.27, 0 }, 2.17
  Environment.skybox, Environment.background = false, plaster

  local function place(entity, position, scale)
    SetParent(entity, room)
    SetTransform(entity, position, { 0, 0, 0 }, scale)
    return entity.Material
  end

  local grid = CreateTexture(16, 16, function(x, y)
    return (x // 8 + y // 8) % 2 == 0 and "#e6e1d6" or plaster
  end)
  ink = Color(plaster).g < 0.5 and "#f0e8dc" or "#2b1f1a"

  for i, row in ipairs(rows) do
    local up = (#rows + 1) / 2 - i
    local y, z = up * RISE, -up * TREAD
    local tread = CreatePlane() -- Its pattern gives glass something to bend.
    local tiles = place(tread, { 0, y, z + 0.55 - TREAD / 2 }, { 30, 1, TREAD })
    tiles.colorMap, tiles.roughness = grid, 1
    SetTextureMapping(tread, { scaleU = 30 * 2.5, scaleV = TREAD * 2.5 })

    for j, sample in ipairs(row) do
      local x = (j - (#row + 1) / 2) * SPACING
      local entity = sample.folds and CreateMesh(ball(sample.folds), sample.name)
        or CreateSphere(sample.name)
      local material = place(entity, { x, y + 0.5, z }, 1)
      for field, value in pairs(sample) do
        if field ~= "name" and field ~= "folds" then material[field] = value end
      end
      if sample.folds or sample.colorMap or sample.normalMap then SetRotationSpeed(entity, 14) end

      local label = CreateEntity(sample.name .. " label")
      place(label, { x, y - 0.04, z + 0.555 }, 1)
      labels[label] = sample.name
    end
  end

  for i = #rows + 1, 0, -1 do
    local up = (#rows + 1) / 2 - i
    local height = i == 0 and 8 or RISE -- The last is the wall.
    local step = place(i > 0 and i <= #rows and CreateMesh(WALLS) or CreateCube(),
      { 0, (up - 1) * RISE + height / 2, 0.55 - (up + 0.5) * TREAD }, { 30, height, TREAD })
    step.color, step.roughness = plaster, 1
  end

  local lamp = CreateLight("spot", "lamp")
  place(lamp, { -6.5, 9, 7.5 }, 1)
  LookAt(lamp, 0, 0, 0)
  lamp.Light.color, lamp.Light.intensity = "#ffedd6", 330
  lamp.Light.shadows = true
  lamp.Light.innerAngle, lamp.Light.outerAngle = 4, 30
end

---Names each sample, in letters that are a fifth of a metre high where it stands.
function gallery.drawLabels()
  for label, name in pairs(labels) do
    local x, y = WorldToScreen(label:GetWorldPosition())
    local _, below = WorldToScreen(label:GetWorldPosition() - Vec3(0, 0.22, 0))
    if x and y and below and below - y > 4 then
      DrawText(name, x, y, { size = math.min(below - y, 200), align = "center", color = ink })
    end
  end
end

return gallery
