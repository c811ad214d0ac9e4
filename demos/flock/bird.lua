-- An entity script: this file runs once, and each bird gets a `self` of its own.
local sin, cos, pi, random = math.sin, math.cos, math.pi, math.random

local LOOPS = 2 -- Times round the island before the route repeats. TRY 1, and 3.
local SPREAD = 5.5 -- Metres to either side of the route. TRY 1: they fly in a rope.
local SPEED = 0.07 -- TRY 0.3, and 0: they hover, wings still beating.

Properties = { pace = { default = 1, min = 0, doc = "Its speed, as a share of the flock's." } }

---@class Bird
---@field entity Entity
---@field pace number
---@field along number How far round the route it is, in radians.
---@field lane number From -1 at the inside of the stream to 1 at the outside.
---@field lift number Metres above the stream.
---@field beat number How far through a wingbeat it is, in radians.

---Where this bird is when it is `along` the way round.
---@param self Bird
---@param along number
---@return number x, number y, number z
local function route(self, along)
  local aside = SPREAD * self.lane
  local radius = 28 + 11 * cos(along + 2.6) + aside * (1 + 0.4 * sin(3 * along))
  local height = 10 + 5 * sin(along + 2.6) + self.lift - 0.3 * aside * (0.4 + sin(4 * along))
  return radius * cos(LOOPS * along), height, radius * sin(LOOPS * along)
end

---@param self Bird
function Init(self)
  self.along = 2 * pi * random()
  self.lane = random() - random()
  self.lift = 1.5 * (random() - random())
  self.beat = 2 * pi * random()
  Update(self, 0) -- So that it is in place before the first frame.
end

---@param self Bird
---@param dt number
function Update(self, dt)
  self.along = self.along + SPEED * self.pace * dt
  self.beat = self.beat + 9 * self.pace * dt
  SetPosition(self.entity, route(self, self.along))
  LookAt(self.entity, route(self, self.along + 0.01))
  SetScale(self.entity, 1, sin(self.beat), 1)
end
