-- Meshes. Every one is an outline swept along a path: round an axis, or down a spoke.
local sin, cos, pi = math.sin, math.cos, math.pi

local shapes = {}

shapes.PITCH = 0.013 -- A gear's radius for each tooth. Any two gears that share it mesh.

---Adds a swept outline to a mesh. Gentle bends are shaded smoothly, and corners stay sharp.
---@param mesh MeshData
---@param outline number[] Pairs of x and y, anticlockwise.
---@param steps integer
---@param closed boolean Whether the last step joins the first.
---@param place fun(x: number, y: number, step: integer): number, number, number
local function sweep(mesh, outline, steps, closed, place)
  local positions, indices = mesh.positions, mesh.indices --[[@as integer[] ]]
  local count = closed and steps or steps + 1
  local function row(x, y)
    for step = 0, count - 1 do
      local n = #positions
      positions[n + 1], positions[n + 2], positions[n + 3] = place(x, y, step)
    end
  end
  local heading = Vec3(0, 0, 0)
  for i = 1, #outline - 3, 2 do
    local x, y, nextX, nextY = table.unpack(outline, i, i + 3)
    local edge = Vec3(nextX - x, nextY - y, 0):Normalized()
    if edge:Dot(heading) < 0.75 then row(x, y) end
    row(nextX, nextY)
    heading = edge
    local first = #positions // 3 - 2 * count + 1
    for step = 0, steps - 1 do
      local a, b, n = first + step, first + (step + 1) % count, #indices
      indices[n + 1], indices[n + 2], indices[n + 3] = a, b, b + count
      indices[n + 4], indices[n + 5], indices[n + 6] = a, b + count, a + count
    end
  end
end

---@param mesh MeshData
---@param outline number[]
---@param sides integer
local function revolve(mesh, outline, sides)
  sweep(mesh, outline, sides, true, function(radius, y, step)
    return radius * cos(2 * pi * step / sides), y, -radius * sin(2 * pi * step / sides)
  end)
end

---Turns a piece on the lathe.
---@param outline number[] Pairs of radius and height, from the bottom up.
---@param sides integer?
---@return Entity
function shapes.lathe(outline, sides)
  local mesh = { positions = {}, indices = {} }
  revolve(mesh, outline, sides or 20)
  return CreateMesh(mesh)
end

---A flat gear with bevelled edges and curved spokes. Its first tooth points along +X.
---@param teeth integer
---@return Entity
function shapes.gear(teeth)
  local mesh = { positions = {}, indices = {} }
  local radius, half, bevel = teeth * shapes.PITCH, 0.018, 0.007
  local spokes = teeth < 18 and 0 or 4 + teeth // 26
  local inner = spokes == 0 and 0.02 or radius * 0.93 - 0.06

  local rim = { inner, -half, radius, -half, radius, half - bevel, radius - bevel, half,
    inner + bevel, half, inner, half - bevel, inner, -half }
  local along, out = { -0.13, 0.13, 0.33, 0.67 }, { 0.024, 0.024, -0.028, -0.028 } -- One tooth.
  sweep(mesh, rim, 4 * teeth, true, function(r, y, step)
    local angle = 2 * pi * (step // 4 + along[step % 4 + 1]) / teeth
    r = r > inner + 2 * bevel and r + out[step % 4 + 1] or r
    return r * cos(angle), y, -r * sin(angle)
  end)

  local section = { 1, -0.014, 1, 0.006, 0.5, 0.016, -0.5, 0.016, -1, 0.006, -1, -0.014, 1, -0.014 }
  for spoke = 1, spokes do
    sweep(mesh, section, 8, false, function(side, y, step)
      local t = step / 8
      local r = 0.06 + (inner - 0.05) * t
      local width = (0.011 + 0.016 * radius) * (1 + 3 * (t - 0.55) ^ 2)
      local angle = 2 * pi * spoke / spokes + 0.5 * t * t - side * width / r
      return r * cos(angle), y, -r * sin(angle)
    end)
  end
  local hub = 0.07 + 0.07 * radius
  revolve(mesh, { 0, -0.03, hub, -0.03, hub, 0.025, hub - 0.015, 0.038, 0, 0.038 }, 20)

  mesh.colors = {} -- The faces are polished, and the flanks have tarnished.
  for i = 1, #mesh.positions, 3 do
    local shade = math.max(0.5, math.min(1, 0.62 + 21 * mesh.positions[i + 1]))
    mesh.colors[i], mesh.colors[i + 1], mesh.colors[i + 2] = shade, shade ^ 1.1, shade ^ 1.2
  end
  return CreateMesh(mesh)
end

---A round rod that runs along +X, and then bends upwards.
---@param length number
---@param height number
---@param radius number
---@return Entity
function shapes.arm(length, height, radius)
  local mesh, circle, bend = { positions = {}, indices = {} }, {}, math.min(length, height) * 0.45
  for i = 0, 10 do
    circle[2 * i + 1], circle[2 * i + 2] = radius * sin(i * pi / 5), -radius * cos(i * pi / 5)
  end
  sweep(mesh, circle, 12, false, function(z, y, step)
    local angle = math.max(0, math.min(10, step - 1)) * pi / 20
    return step == 0 and 0 or length - bend + (bend - y) * sin(angle),
      step == 12 and height or bend - (bend - y) * cos(angle), z
  end)
  return CreateMesh(mesh)
end

return shapes
