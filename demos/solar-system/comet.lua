-- An entity script. Each entity that it is attached to gets a `self` of its own.
local shapes = require("shapes")

Properties = { period = 30.0, eccentricity = 0.6, size = 7.5 }

---@class Comet
---@field entity Entity
---@field period number Seconds for one orbit.
---@field eccentricity number 0 is a circle.
---@field size number Half the orbit's length.
---@field angle number The eccentric anomaly, in radians.

---@param self Comet
function Init(self)
  self.angle = 1.55
  for i = 1, 12 do
    local wisp, length = CreateSphere(), 0.12 + 0.018 * i * i
    SetParent(wisp, self.entity)
    SetPosition(wisp, 0, 0, length / 2 - 0.05 - 0.004 * i)
    SetScale(wisp, 0.09 + 0.018 * i, 0.09 + 0.018 * i, length)
    shapes.tint(wisp, { 0.65, 0.9, 1, 1 / i ^ 2 })
  end
end

---@param self Comet
---@param dt number
function Update(self, dt)
  local e = self.eccentricity
  self.angle = self.angle + dt * 2 * math.pi / self.period / (1 - e * math.cos(self.angle))
  local along = self.size * (math.cos(self.angle) - e)
  local across = self.size * math.sqrt(1 - e * e) * math.sin(self.angle)
  SetPosition(self.entity, -along, -0.4 * across, across)
  LookAt(self.entity, 0, 0, 0) -- So the tail streams away from the sun.
end
