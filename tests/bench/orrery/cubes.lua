local job = require("job")
local stage = require("stage")

stage.camera(0, 90, 110)
stage.sun()
stage.ambient(0.2)

local cubes = stage.bobbingCubes(job.n)
for i, cube in ipairs(cubes) do
  SetColor(cube, stage.colour(i - 1))
end

LateUpdate = stage.probe(cubes[#cubes])
