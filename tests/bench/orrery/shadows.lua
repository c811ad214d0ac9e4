local job = require("job")
local stage = require("stage")

local camera = stage.camera(0, 8, 22)
stage.sun().Light.shadows = true
Environment.skybox = false
Environment.background = "#000000"

local floor = CreatePlane()
SetScale(floor, 44)
floor.Material.colorMap = CreateTexture(256, 256, function(x, y)
  local grey = (x // 128 + y // 128) % 2 == 1 and 0.8 or 0.4
  return grey, grey, grey
end)
floor.Material.tiling = 10

local things = {}
for i = 0, job.n - 1 do
  local thing = i % 2 == 0 and CreateSphere() or CreateCube()
  SetColor(thing, stage.colour(i))
  SetRoughness(thing, 0.2 + 0.15 * (i % 5))
  SetMetallic(thing, i % 3 == 0 and 1 or 0)
  things[i] = thing
end

function Update()
  local t = GetTime()
  for i = 0, job.n - 1 do
    local x, z = stage.grid(i, job.n, 2)
    SetPosition(things[i], x, 1 + 0.5 * math.sin(t + i), z)
  end
  SetPosition(camera, 22 * math.sin(0.1 * t), 8, 22 * math.cos(0.1 * t))
  LookAt(camera, 0, 0, 0)
end
