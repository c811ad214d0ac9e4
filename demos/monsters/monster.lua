-- The base of every kind. It roams the clearing, stops to stare, blinks, and starts when clicked.
-- A kind inherits all that, and overrides what differs: Build, Animate, PickGoal or Startle.
local class = require("class")
local tween = require("tween")

local EYES = 1 -- How large they are, for every kind.

---@class Monster
---@field entity Entity Stays on the ground, and faces along -Z.
---@field color Color
---@field speed number
---@field body Entity What is seen. Animate moves it.
---@field home Vec3 Where it began, and stays near.
---@field goal Vec3
---@field heading number Degrees.
---@field age number Seconds.
---@field rest number Seconds until it walks on.
---@field random RandomStream
local Monster = class()

Monster.Properties = {
  color = "#b0b0b0",
  speed = { default = 0.8, min = 0, max = 10, doc = "Metres a second." },
}

function Monster:Init()
  self.random = Random()
  self.age = self.random:Range(0, 10)
  self.heading = GetRotation(self.entity).y
  self.home = GetPosition(self.entity)
  self.goal = self.home
  self.rest = 0
  self.body = CreateEntity("body")
  SetParent(self.body, self.entity)
  self:Build()
end

---Adds a shape to the body.
---@param shape Entity
---@param position Vec3
---@param scale Vec3|number
---@param color Color|string?
---@return Entity shape
function Monster:Part(shape, position, scale, color)
  SetParent(shape, self.body)
  SetTransform(shape, position, { 0, 0, 0 }, scale)
  SetColor(shape, color or self.color)
  return shape
end

---@param position Vec3
---@param size number
function Monster:Eye(position, size)
  size = size * EYES
  local eye, pupil = self:Part(CreateSphere(), position, size, "#ffffff"), CreateSphere()
  SetEmissive(eye, "#ffffff", 0.3)
  SetParent(pupil, eye)
  SetTransform(pupil, { 0, 0.05, -0.23 }, { 0, 0, 0 }, 0.64)
  SetColor(pupil, "#0c0c18")
  SetRoughness(pupil, 0.25)
  Every(3 + self.age % 2, function()
    tween.run(0.2, function(t) SetScale(eye, size, size * math.abs(1 - 2 * t), size) end)
  end)
end

---A half moon, bent to lie on a round face.
---@param position Vec3
---@param width number
function Monster:Grin(position, width)
  local positions = {}
  for angle = 0, 165, 15 do
    table.insert(positions, Vec3())
    for _, corner in ipairs({ angle, angle + 15 }) do
      local x, y = math.cos(math.rad(corner)) / 2, -math.sin(math.rad(corner)) * 0.42
      table.insert(positions, Vec3(x, y + 0.25 * x * x, 0.3 * x * x))
    end
  end
  local grin = self:Part(CreateMesh({ positions = positions }), position, width, "#40101e")
  grin.Material.unlit, grin.Mesh.shadows = true, {}
end

function Monster:Build()
  self:Part(CreateSphere(), Vec3(0, 0.5, 0), 1)
  self:Eye(Vec3(-0.18, 0.66, -0.37), 0.28)
  self:Eye(Vec3(0.18, 0.66, -0.37), 0.28)
end

---@return Entity[] monsters This one and its siblings.
function Monster:Herd()
  local herd = GetParent(self.entity)
  return herd and GetChildren(herd) or { self.entity }
end

---@return Vec3
function Monster:PickGoal()
  return self.home + QuatFromEuler(0, self.random:Range(0, 360), 0) * Vec3(1.3, 0, 0)
end

---Poses the body for this frame.
---@return number pace How much of its speed it moves at.
function Monster:Animate()
  SetRotation(self.body, 0, 0, 7 * math.sin(self.age * 7))
  return 1
end

function Monster:Startle()
  SetScale(self.entity, 1.5, 0.5, 1.5)
  tween.to(self.entity.Transform, { scale = 1 }, 1, "outElastic")
end

function Monster:OnClick()
  self:Startle()
end

---@param dt number
function Monster:Update(dt)
  self.age = self.age + dt
  local position = GetPosition(self.entity)
  local way = self.goal - position
  self.rest = self.rest - dt
  if self.rest > 0 then
    way = Vec3(0, 0, 12) - position -- Towards the viewer.
  elseif way:Length() < 0.5 or self.rest < -4 then
    self.goal, self.rest = self:PickGoal(), self.random:Range(1.5, 5)
  end
  local turn = (math.deg(math.atan(-way.x, -way.z)) - self.heading + 180) % 360 - 180
  self.heading = self.heading + turn * math.min(1, 4 * dt)
  SetRotation(self.entity, 0, self.heading, 0)
  local pace = self:Animate() * (self.rest > 0 and 0 or self.speed)
  position = position + GetForward(self.entity) * pace * dt

  for _, other in ipairs(self:Herd()) do
    local apart = position - GetPosition(other)
    if other ~= self.entity and apart:Length() < 1.4 then
      position = position + apart:Normalized() * (1.4 - apart:Length()) * math.min(1, 6 * dt)
    end
  end
  SetPosition(self.entity, position)
end

return Monster
