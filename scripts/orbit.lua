-- Carries its entity round a level circle, anticlockwise seen from above.
Properties = {
  target = { type = "entity", doc = "What to circle. Absent: the origin of its parent." },
  radius = { default = 3, min = 0, doc = "In metres." },
  height = { default = 0, doc = "Of the circle, above its centre." },
  speed = { default = 30, doc = "Degrees a second." },
  phase = { default = 0, doc = "Where it starts, in degrees from +X." },
  face = { default = false, doc = "Whether it looks at the centre, as a camera should." },
}

---@class Orbit
---@field entity Entity
---@field target Entity?
---@field radius number
---@field height number
---@field speed number
---@field phase number
---@field face boolean
---@field angle number Degrees gone.

---@param self Orbit
local function place(self)
  local angle = math.rad(self.angle + self.phase)
  local offset = Vec3(self.radius * math.cos(angle), self.height, -self.radius * math.sin(angle))
  if not self.target then
    SetPosition(self.entity, offset)
  elseif IsValid(self.target) then
    SetWorldPosition(self.entity, GetWorldPosition(self.target) + offset)
  else
    return -- It stays where it was when its target was destroyed.
  end
  if self.face then
    local centre = self.target or GetParent(self.entity)
    LookAt(self.entity, centre and GetWorldPosition(centre) or Vec3())
  end
end

---@param self Orbit
function Init(self)
  self.angle = 0
  place(self)
end

---@param self Orbit
---@param dt number
function Update(self, dt)
  self.angle = self.angle + self.speed * dt
  place(self)
end
