-- Each frame, every cube passes to the next of many spinning carriers, and keeps its place.
local job = require("job")
local stage = require("stage")

local carriers, cubes = {}, stage.cubes(job.n)
for i = 1, job.n // 10 do
  carriers[i] = CreateEntity()
  SetRotationSpeed(carriers[i], 10 + i % 50)
end

function Update()
  local frame = GetFrame()
  for i, cube in ipairs(cubes) do
    SetParent(cube, carriers[(i + frame) % #carriers + 1], true)
  end
end
