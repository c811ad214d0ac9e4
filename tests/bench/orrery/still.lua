-- A field of cubes at rest, of which the camera sees a few hundred, and one that spins.
local job = require("job")
local stage = require("stage")

stage.overlook(100)
stage.cubes(job.n)
SetRotationSpeed(CreateCube(), 30)
