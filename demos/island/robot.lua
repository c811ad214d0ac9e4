-- Moves a robot on the server, as its player steers.
-- luacheck: globals Steer
local land = require("land")

Properties = {
  speed = { default = 11, min = 0, doc = "Metres a second." },
  turning = { default = 130, min = 0, doc = "Degrees a second." },
}

---@class Robot
---@field entity Entity
---@field speed number
---@field turning number
---@field ahead number From -1 to 1, as is `left`.
---@field left number
---@field heading number Degrees.
---@field pace number

---@param self Robot
function Init(self)
  self.ahead, self.left, self.heading, self.pace = 0, 0, 0, 0
end

---@param more any
---@param less any
---@return number
local function axis(more, less)
  return (more and 1 or 0) - (less and 1 or 0)
end

---@param self Robot
---@param keys table From a client, so it may hold anything.
function Steer(self, keys)
  self.ahead, self.left = axis(keys.ahead, keys.back), axis(keys.left, keys.right)
end

---@param self Robot
---@param dt number
function Update(self, dt)
  self.heading = self.heading + self.left * self.turning * dt
  self.pace = self.pace + (self.ahead * self.speed - self.pace) * math.min(1, 5 * dt)
  SetRotation(self.entity, 0, self.heading, 0)
  local place = GetPosition(self.entity) + GetForward(self.entity) * (self.pace * dt)
  SetPosition(self.entity, place.x, math.max(land.ground(place.x, place.z).y, 0), place.z)
end
