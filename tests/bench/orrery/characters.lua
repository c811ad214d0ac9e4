-- Skinned models, each at its own point of an animation.
local job = require("job")
local stage = require("stage")

stage.overlook(job.n)
for i = 0, job.n - 1 do
  local x, z = stage.grid(i, job.n, 1.5)
  local arm = CreateModel("models/arm.gltf")
  SetPosition(arm, x, 0, z)
  PlayAnimation(arm, i % 2 + 1)
  arm.Animation.time = 0.01 * i
end
