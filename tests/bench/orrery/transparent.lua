-- Half-clear cubes and cones in turn, which bob, so that their order keeps changing.
local job = require("job")
local stage = require("stage")

stage.overlook(job.n)
for i, cube in ipairs(stage.bobbingCubes(job.n)) do
  local r, g, b = stage.colour(i)
  SetColor(cube, r, g, b, 0.5)
  cube.Material.alphaMode = "blend"
  cube.Mesh.source = i % 2 == 0 and "cube" or "cone"
end
