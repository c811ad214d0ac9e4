-- Typed at the console of the peaks demo by record.py. Pilot() says how to hold the gamepad.
-- luacheck: globals Pilot
local ROUTES = {
  meadow = { "island-2", "island-3", "lantern", "spring", "island-5", "island-7", "gate" },
  crossing = { "ferry/deck", "island-2", "ferry-2/deck", "island-3", "ferry-3/deck", "island-4",
    "gate" },
  summit = { "island-2", "island-3", "lantern", "spring", "island-5", "ferry/deck", "island-6",
    "spring-2", "island-7", "gate" },
}
local level, step, goals

local function flat(v) return Vec3(v.x, 0, v.z) end

local function hasGround(at, hero)
  return Raycast(at + Vec3(0, 0.5, 0), { 0, -1, 0 }, 1.2, { colliders = true, ignore = hero })
end

local function isNearBeetle(at)
  for _, body in ipairs(FindAll("body")) do
    if (body:GetWorldPosition() - at):Length() < 1.3 then return true end
  end
  return false
end

local function begin(root)
  level, step, goals = root, 1, {}
  for i, path in ipairs(ROUTES[root:GetName()]) do goals[i] = root:Find(path) end
end

function Pilot()
  local hero = Find("hero")
  if hero:GetParent() ~= level then begin(hero:GetParent()) end
  local at, state, goal = hero:GetPosition(), GetScript(hero), goals[math.min(step, #goals)]
  local name, isStanding = goal:GetName():match("%a+"), state.airborne == 0
  local gap = goal:GetWorldPosition() + Vec3(name == "lantern" and 1.2 or 0, 0, 0) - at
  local distance = flat(gap):Length()
  local isFarFerry = name == "deck" and isStanding and distance > 3.6
  local way = flat(isFarFerry and goal:GetParent():GetPosition() - at or gap):Normalized()
  if name == "spring" and state.velocity.y > 10 or name ~= "spring" and isStanding and distance <
    0.5
  then
    step = step + 1
  end
  local isAtEdge = isStanding and not hasGround(at + way * 0.7, hero)
  local reach = name == "island" and goal:GetScale().x / 2 + 2.4 or name == "deck" and 3.6 or 9
  if isAtEdge and (distance > reach or gap.y > 1.1 or gap.y < -1) then return 0, 0, 0 end
  way = way * math.min(distance, 1)
  return way.x, way.z, (isAtEdge or isStanding and isNearBeetle(at + way)) and 1 or 0
end
