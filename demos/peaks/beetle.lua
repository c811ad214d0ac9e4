-- Walks to and fro. Land on it, and it is squashed; meet it any other way, and you go back.
local sounds = require("sounds")

Properties = {
  range = { default = 2, min = 0, max = 10, doc = "How far it goes to each side, in metres." },
  period = { default = 4, min = 1, max = 20, doc = "Seconds for there and back." },
}

---@class Beetle
---@field entity Entity The middle of its beat. Only its body moves, so you can still drag it.
---@field range number
---@field period number
---@field age number?

---@param self Beetle
---@param dt number
function Update(self, dt)
  self.age = (self.age or 0) + dt
  local body, angle = assert(self.entity:Find("body")), 2 * math.pi * self.age / self.period
  body:SetPosition(self.range * math.sin(angle), 0, 0)
  body:SetRotation(0, 90 * math.max(-1, math.min(1, 4 * math.cos(angle))),
    6 * math.sin(18 * self.age))

  local middle = body:GetWorldPosition() + Vec3(0, 0.25, 0)
  for _, other in ipairs(Overlap(middle, 0.45, { layer = "hero" })) do
    if GetScript(other).velocity.y < -1 then
      PlaySound(sounds.stomp, { at = middle, radius = 12 })
      Send(other, "Bounce", 9)
      body:Emit(40)
      Destroy(self.entity)
    else
      Send(other, "Hurt")
    end
  end
end
