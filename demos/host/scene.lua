-- The scene of host.c, which declares GetSwell, Wave and Cargo.
-- luacheck: globals GetSwell Load speed distance
---@diagnostic disable: undefined-global

speed = 1 -- The host sets this,
distance = 0 -- and reads this.

local swell = GetSwell()
swell.height = swell.height * 1.2

---@type Entity[]
local strips = {}
for i = 1, 40 do
  strips[i] = CreateCube()
  strips[i]:SetScale(0.2, 0.8, 3)
  strips[i]:SetColor(0.1, 0.45, 0.7)
  strips[i]:SetRoughness(0.2)
end

local boat = CreateCube("boat")
boat:SetScale(1.6, 0.35, 0.8)
boat:SetColor("#c8452d")
local cargo = AddComponent(boat, "Cargo")

function Init()
  Update(0)
end

---@param dt number
function Update(dt)
  distance = distance + speed * dt
  for i, strip in ipairs(strips) do
    local x = (i - 20.5) * 0.2
    strip:SetPosition(x, swell:At(x + distance) - 0.4, 0)
  end
  boat:SetPosition(0, swell:At(distance) + 0.1, 0)
end

---The host calls this.
---@param crates integer
---@return Entity
function Load(crates)
  cargo.crates = cargo.crates + crates
  for i = 1, cargo.crates do
    local crate = CreateCube()
    crate:SetTransform(boat:GetPosition() + Vec3((i - 2) * 0.45, 0.35, 0), nil, 0.36)
    crate:SetColor("#d9b36c")
  end
  return boat
end
