-- Every cube looks down for the ground in its Update, and moves.
local job = require("job")
local stage = require("stage")

local ground = CreatePlane()
SetTransform(ground, { 0, -3, 0 }, { 0, 0, 0 }, 2 * math.sqrt(job.n))
for _, cube in ipairs(stage.cubes(job.n)) do
  AttachScript(cube, "hoverer.lua")
end
