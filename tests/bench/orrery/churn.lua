-- Each frame destroys all the scripted cubes of the last, and makes as many new ones.
local job = require("job")
local stage = require("stage")

local cubes = {}

function Update()
  for _, cube in ipairs(cubes) do
    Destroy(cube)
  end
  cubes = stage.bobbingCubes(job.n)
end
