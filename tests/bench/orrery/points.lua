local job = require("job")
local stage = require("stage")

stage.camera(0, 8, 14)
stage.ambient(0)

local positions, colors = {}, {}
for i = 0, job.n - 1 do
  local at, radius = 3 * i, 10 * math.sqrt(i / job.n)
  positions[at + 1], positions[at + 2], positions[at + 3] =
    radius * math.cos(2.4 * i), math.sin(0.37 * i), radius * math.sin(2.4 * i)
  colors[at + 1], colors[at + 2], colors[at + 3] = stage.colour(i)
end
CreatePoints { positions = positions, colors = colors, size = 2 }:SetRotationSpeed(10)
