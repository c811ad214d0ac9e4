-- Runs on each client: it reads the keys, and follows the player's own robot.
local camera = CreateCamera()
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
    local goal = place - GetForward(robot) * 7 + Vec3(0, 4, 0)
    local is_far = (goal - GetPosition(camera)):Length() > 20
    SetPosition(camera, GetPosition(camera):Lerp(goal, is_far and 1 or 1 - math.exp(-5 * dt)))
    LookAt(camera, place + Vec3(0, 2, 0))
  end
  local ink = "#ffffff"
  DrawText("Gems: " .. gems, 20, 16, { size = 26, color = ink })
  DrawText("W, A, S and D steer. Entities here: " .. GetEntityCount(), 20, 52, { color = ink })
end
