-- An entity script: floats its entity up and down. Each entity gets a `self` of its own.

Properties = {
  height = { default = 0.12, min = 0, max = 10, doc = "How far it rises, in metres." },
  period = { default = 3, min = 0.1, doc = "Seconds for one rise and fall." },
  phase = 0,
}

---With this, an editor completes `self.` and flags a misspelt field.
---@class Hover
---@field entity Entity
---@field height number
---@field period number
---@field phase number Where in the cycle it starts, from 0 to 1.
---@field home Vec3

---@param self Hover
function Init(self)
  self.home = self.entity:GetPosition()
end

---@param self Hover
---@param dt number
function Update(self, dt)
  self.phase = self.phase + dt / self.period
  local rise = self.height * math.sin(2 * math.pi * self.phase)
  self.entity:SetPosition(self.home + Vec3(0, rise, 0))
end
