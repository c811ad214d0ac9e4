-- Trails another entity, as a chase camera does. It rests while it has no living target.
Properties = {
  target = { type = "entity", doc = "What to follow." },
  offset = { default = Vec3(0, 2, 5), doc = "Where to be, from the target, in the world's axes." },
  lag = { default = 0.25, min = 0, doc = "Seconds that it trails by. 0 is rigid." },
  face = { default = true, doc = "Whether it looks at the target." },
}

---@class Follow
---@field entity Entity
---@field target Entity?
---@field offset Vec3
---@field lag number
---@field face boolean

---@param self Follow
---@param fraction number Of the way that is left.
local function approach(self, fraction)
  if not self.target or not IsValid(self.target) then
    return
  end
  local target = GetWorldPosition(self.target)
  SetWorldPosition(self.entity, GetWorldPosition(self.entity):Lerp(target + self.offset, fraction))
  if self.face then
    LookAt(self.entity, target)
  end
end

---@param self Follow
function Init(self)
  approach(self, 1)
end

---@param self Follow
---@param dt number
function LateUpdate(self, dt)
  approach(self, self.lag > 0 and 1 - math.exp(-dt / self.lag) or 1) -- Alike at any frame rate.
end
