-- Animated models in ranks. Each looks along its rank, while a new texture is painted every frame.
local job = require("job")
local stage = require("stage")

local arms = {}
for i = 1, job.n do
  local x, z = stage.grid(i - 1, job.n, 1.5)
  arms[i] = CreateModel("models/arm.gltf")
  SetPosition(arms[i], x, 0, z)
  PlayAnimation(arms[i], i % 2 + 1)
end
local sign = CreatePlane()

function Update()
  SetTexture(sign, CreateTexture(1, 1, function() return GetFrame() % 256 / 255, 0, 0 end))
  for _, arm in ipairs(arms) do
    Raycast(GetPosition(arm) + Vec3(-0.7, 0.1, 0), { -1, 0, 0 })
  end
end
