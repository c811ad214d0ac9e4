local job = require("job")
local stage = require("stage")

local cubes = stage.bobbingCubes(job.n)

LateUpdate = stage.probe(cubes[#cubes])
