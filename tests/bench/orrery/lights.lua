local job = require("job")
local stage = require("stage")

stage.camera(0, 22, 30)
stage.ambient(0.02)

local floor = CreatePlane()
SetScale(floor, 40)
SetColor(floor, 0.8, 0.8, 0.8)

for i = 0, 399 do
  local x, z = stage.grid(i, 400, 2)
  local sphere = CreateSphere()
  SetPosition(sphere, x, 0.5, z)
  SetColor(sphere, 0.8, 0.8, 0.8)
end

local lamps = {}
for j = 0, job.n - 1 do
  local lamp = CreateLight("point")
  lamp.Light.color = { stage.colour(j) }
  lamp.Light.intensity = math.pi
  lamp.Light.range = 4
  lamps[j] = lamp
end

function Update()
  local t, spacing = GetTime(), 40 / math.ceil(math.sqrt(job.n))
  for j = 0, job.n - 1 do
    local x, z = stage.grid(j, job.n, spacing)
    SetPosition(lamps[j], x + math.cos(t + j), 1.5, z + math.sin(t + j))
  end
end
