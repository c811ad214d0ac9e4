local job = require("job")
local stage = require("stage")

stage.camera(0, 6, 16)
stage.ambient(0)

local fountain = AddComponent(CreateEntity(), "Particles")
fountain.rate, fountain.lifetime, fountain.speed, fountain.spread = job.n / 2, 2, 12, 60
fountain.drag, fountain.size, fountain.endSize, fountain.additive = 0.5, 0.08, 0.04, true
fountain.color, fountain.endColor = { 1, 0.8, 0.3, 0.5 }, { 1, 0.2, 0, 0 }

-- The first frame takes two seconds, to fill the fountain.
SetTimeScale(120)
function LateUpdate() SetTimeScale(1) end
