-- Hops, and so moves only while it is in the air.
--
-- Try editing: the 0.55 in Animate to 2, and the slimes leap while the other kinds carry on.
local Monster = require("monster")

---@class Slime: Monster
local Slime = require("class")(Monster)

Slime.Properties = { color = "#62d84e", speed = 1.6 }

function Slime:Build()
  Monster.Build(self)
  SetRoughness(GetChildren(self.body)[1], 0.25)
  self:Grin(Vec3(0, 0.47, -0.51), 0.28)
  self:Part(CreateSphere(), Vec3(0, 1.02, 0.05), 0.2)
end

---@return number
function Slime:Animate()
  local lift = math.sin(self.age * 5)
  local stretch = 0.92 + 0.14 * lift
  SetPosition(self.body, 0, 0.55 * math.max(lift, 0) - 0.06, 0)
  SetScale(self.body, stretch ^ -0.5, stretch, stretch ^ -0.5)
  return math.max(lift, 0)
end

return Slime
