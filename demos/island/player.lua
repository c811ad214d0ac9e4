-- Runs on each client: it reads the keys, and follows the player's own robot.
local land = require("land")

local camera = CreateCamera()
SetPosition(camera, 0, 8, 160) -- Off the beach, until it has a robot to follow.
local robot ---@type Entity?
local gems = 0

---@param name string
---@param data any
function OnEvent(name, data)
  if name == "you" then
    robot = data
  elseif name == "gem" then
    gems = gems + 1
  end
end

function OnKey()
  SendEvent("steer", {
    ahead = IsKeyDown("w") or IsKeyDown("up"),
    back = IsKeyDown("s") or IsKeyDown("down"),
    left = IsKeyDown("a") or IsKeyDown("left"),
    right = IsKeyDown("d") or IsKeyDown("right"),
  })
end

---@param dt number
function LateUpdate(dt)
  if robot and IsValid(robot) then
    local place = GetPosition(robot)
    local goal = place - GetForward(robot) * 7 + Vec3(0, 3.4, 0)
    goal = Vec3(goal.x, math.max(goal.y, land.ground(goal.x, goal.z).y + 2.5), goal.z)
    local is_far = (goal - GetPosition(camera)):Length() > 20
    SetPosition(camera, GetPosition(camera):Lerp(goal, is_far and 1 or 1 - math.exp(-5 * dt)))
    LookAt(camera, place + Vec3(0, 2.6, 0))
  end
  local help = "W, A, S and D steer. Entities here: " .. GetEntityCount()
  DrawText("Gems: " .. gems, 20, 16, { size = 26, outline = "#102040" })
  DrawText(help, 20, 52, { outline = "#102040" })
end
