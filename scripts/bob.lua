-- Floats its entity up and down. If anything else sets its height, it floats about that instead.
Properties = {
  height = { default = 1, min = 0, doc = "How far it rises and sinks, in metres." },
  period = { default = 3, min = 0.01, doc = "Seconds from one top to the next." },
  phase = { default = 0, doc = "Where in its cycle it starts, in degrees." },
}

---@class Bob
---@field entity Entity
---@field height number
---@field period number
---@field phase number
---@field angle number Degrees of the cycle gone.
---@field rest number The height that it floats about.
---@field last number? The height that this script left it at.

---@param self Bob
function Init(self)
  self.angle = 0
end

---@param self Bob
---@param dt number
function Update(self, dt)
  local at = GetPosition(self.entity)
  if at.y ~= self.last then
    self.rest = at.y
  end
  self.angle = self.angle + 360 * dt / self.period
  at = Vec3(at.x, self.rest + self.height * math.sin(math.rad(self.angle + self.phase)), at.z)
  SetPosition(self.entity, at)
  self.last = at.y
end
