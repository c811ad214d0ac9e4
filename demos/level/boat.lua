-- Sails a boat in a circle. Its Properties appear in the inspector, each with a control to suit.
Properties = {
  speed = { default = 0.5, min = 0, max = 5, doc = "Metres a second." },
  radius = { default = 6.1, min = 1, max = 6.5, doc = "Of its circle, in metres." },
  start = { type = "integer", min = 0, max = 360, doc = "Degrees round the circle." },
  course = { choices = { "anticlockwise", "clockwise" }, doc = "As seen from above." },
  sailColor = { default = "#fff8ec", doc = "Of the mainsail." },
  rocks = { default = true, doc = "Whether it rolls with the waves." },
}

---@class Boat
---@field entity Entity The middle of the circle. Only its child moves, so you can still drag it.
---@field body Entity
---@field speed number
---@field radius number
---@field start integer
---@field course string
---@field sailColor Color
---@field rocks boolean
---@field sailed number Radians since the start.

---@param self Boat
function Init(self)
  self.body = assert(Find(self.entity, "body"))
  self.sailed = 0
  SetColor(assert(Find(self.body, "sail")), self.sailColor)
  Update(self, 0)
end

---@param self Boat
---@param dt number
function Update(self, dt)
  local way = self.course == "clockwise" and -1 or 1
  self.sailed = self.sailed + way * self.speed / self.radius * dt
  local angle = math.rad(self.start) + self.sailed
  local roll = self.rocks and 7 * math.sin(1.7 * GetTime() + self.start) or 0
  SetPosition(self.body, self.radius * math.sin(angle), 0, self.radius * math.cos(angle))
  SetRotation(self.body, 0, math.deg(angle) - 90 * way, roll)
end
