-- Carries its deck there and back, with whoever stands on it.
Properties = {
  travel = { default = Vec3(4, 0, 0), doc = "From where it starts to where it turns." },
  period = { default = 5, min = 1, max = 20, doc = "Seconds for there and back." },
}

---@class Ferry
---@field entity Entity
---@field travel Vec3
---@field period number
---@field age number?

---@param self Ferry
---@param dt number
function Update(self, dt)
  self.age = (self.age or 0) + dt
  local share = (1 - math.cos(2 * math.pi * self.age / self.period)) / 2
  assert(self.entity:Find("deck")):SetPosition(self.travel * share)
end
