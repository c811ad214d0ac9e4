-- The base of every kind. It roams the clearing, blinks, and starts when clicked. A kind inherits
-- all that, and overrides what it does differently: Build, Animate, PickGoal or Startle.
local class = require("class")
local tween = require("tween")

---@class Monster
---@field entity Entity Stays on the ground, and faces along -Z.
---@field color Color
---@field speed number
---@field body Entity What is seen. Animate moves it.
---@field goal Vec3
---@field heading number Degrees.
---@field age number Seconds.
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
  self.goal = GetPosition(self.entity) + GetForward(self.entity)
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
  local eye, pupil = self:Part(CreateSphere(), position, size, "#ffffff"), CreateSphere()
  SetEmissive(eye, "#ffffff", 0.3)
  SetParent(pupil, eye)
  SetTransform(pupil, { 0, 0.08, -0.3 }, { 0, 0, 0 }, 0.52)
  SetColor(pupil, "#0c0c18")
  SetRoughness(pupil, 0.15)
  Every(3 + self.age % 2, function()
    tween.run(0.2, function(t) SetScale(eye, size, size * math.abs(1 - 2 * t), size) end)
  end)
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
  return QuatFromEuler(0, self.random:Range(0, 360), 0) * Vec3(self.random:Range(1, 4), 0, 0)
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
  if way:Length() < 0.7 then
    self.goal = self:PickGoal()
  end
  local turn = (math.deg(math.atan(-way.x, -way.z)) - self.heading + 180) % 360 - 180
  self.heading = self.heading + turn * math.min(1, 2.5 * dt)
  SetRotation(self.entity, 0, self.heading, 0)
  position = position + GetForward(self.entity) * self.speed * self:Animate() * dt

  for _, other in ipairs(self:Herd()) do
    local apart = position - GetPosition(other)
    if other ~= self.entity and apart:Length() < 1.4 then
      position = position + apart:Normalized() * (1.4 - apart:Length()) * math.min(1, 6 * dt)
    end
  end
  SetPosition(self.entity, position)
end

return Monster
