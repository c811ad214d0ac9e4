-- A sunlit room to walk through, with a mirror and a sun that moves.
--
-- The only light is the sun and its sky, through the windows. W, A, S and D walk, a drag looks
-- around, and the left and right arrows change the hour. Try painting a wall red in room.lua, and
-- watch the ceiling.
require("room")

Render.occlusion = true -- Try false, to see what the bounces do.
Render.toneMap, Render.exposure, Render.bloom = "agx", 7, 0.03
Environment.map, Environment.skybox = "sky", true

local MINUTES_A_SECOND = 2 -- Try 60.
local hour = 15.2

local sun = CreateLight("directional", "sun")
sun.Light.intensity, sun.Light.shadows = 4, true

local camera = CreateCamera("eye")
camera.Camera.fov = 55
camera:SetTransform({ -2.7, 1.5, 3.1 }, { -6, -33, 0 })
AttachScript(camera, "fly_camera", { speed = 1.5, boost = 2 })

local function placeSun()
  local angle = (hour - 12) / 12 * math.pi -- It rises in -X, and is highest towards +Z.
  sun:SetPosition(math.sin(angle), 0.75 * math.cos(angle), 0.6 * math.cos(angle) - 0.2)
  sun:LookAt(0, 0, 0)
end
placeSun()

---@param dt number
function Update(dt)
  local hurry = (IsKeyDown("right") and 1 or 0) - (IsKeyDown("left") and 1 or 0)
  hour = hour + dt * (MINUTES_A_SECOND / 60 + hurry)
  hour = 9 + (hour - 9) % 9.5
  placeSun()
  local _, height = GetWindowSize()
  DrawText(("%d:%02d"):format(hour // 1, hour % 1 * 60 // 1), 16, height - 36, { size = 20 })
end

function LateUpdate() -- Keeps the eye indoors, at the height of one who stands.
  local at = camera:GetPosition()
  camera:SetPosition(math.max(-3.2, math.min(at.x, 3.2)), 1.5, math.max(-2.6, math.min(at.z, 3.2)))
end
