-- Every cube has a texture of its own, and spins.
local job = require("job")
local stage = require("stage")

stage.overlook(job.n)
for i, cube in ipairs(stage.cubes(job.n)) do
  SetRotationSpeed(cube, 30)
  SetTexture(cube, CreateTexture(16, 16, function(x, y)
    return stage.colour(i + (x // 4 + y // 4) % 2)
  end))
end
