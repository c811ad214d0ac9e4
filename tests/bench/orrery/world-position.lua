-- Every cube rides on one turntable, moves, and asks where that has left it.
local job = require("job")
local stage = require("stage")

local turntable = CreateEntity()
SetRotationSpeed(turntable, 20)
for _, cube in ipairs(stage.cubes(job.n)) do
  SetParent(cube, turntable)
  AttachScript(cube, "rider.lua")
end
