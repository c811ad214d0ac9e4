-- Lorenz's attractor as 60,000 points, with axes, labels and sliders.
--
-- Move a slider, and the cloud is worked out again. Below a rho of 24.7 it winds into a point.
-- Try editing: COLD and HOT, or the three equations in `flow`.
local axes = require("axes")

local COLD, HOT = Color("#2a6cff"), Color("#ffd166")
local rho, sigma, beta = Tweak("rho", 28, 10, 40), Tweak("sigma", 10, 4, 20), Tweak("beta", 2.67,
  1, 4)
local count = Tweak("points", 60000, 1000, 200000)

Environment.background = "#0d1020"
Render.focus, Render.focusRadius = { 0, 17, 0 }, 34

---The velocity at a point. Lorenz's z is up here, and his y is ahead.
---@param p Vec3
---@return Vec3
local function flow(p)
  local x, y, z = p.x, -p.z, p.y
  return Vec3(sigma * (y - x), x * y - beta * z, y - x * (rho - z))
end

---@param p Vec3
---@param dt number
---@return Vec3
local function step(p, dt)
  return p + flow(p + flow(p) * (dt / 2)) * dt
end

local positions, colors, point = {}, {}, Vec3(1, 20, 1)
for i = 1, count do
  point = step(point, 0.006)
  positions[i], colors[i] = point, COLD:Lerp(HOT, math.min(flow(point):Length() / 190, 1))
end
CreatePoints({ positions = positions, colors = colors, size = 1.5 }, "cloud")

axes.add("x", Vec3(0, 0, 30), Vec3(1, 0, 0), -20, 20, Vec3(0, -2, 2))
axes.add("y", Vec3(20, 0, 0), Vec3(0, 0, -1), -30, 30, Vec3(3, -2, 0))
axes.add("z", Vec3(-20, 0, 30), Vec3(0, 1, 0), 0, 50, Vec3(-3, 0, 0))
axes.floor(20, 30)

-- One path through the cloud, as it goes.
local path = { positions[#positions] }
for i = 2, 160 do path[i] = step(path[i - 1], 0.004) end
local trace = CreateLine({ positions = path, width = 3 }, "trace")

---@param dt number
function Update(dt)
  table.remove(path, 1)
  path[#path + 1] = step(path[#path], math.min(dt / 4, 0.01))
  trace:UpdateMesh { positions = path }

  local head, _, height = path[#path], GetWindowSize()
  local x, y = WorldToScreen(head)
  if x and y then
    DrawRect(x - 5, y - 5, 10, 10, { radius = 5 })
    DrawText(("speed %.0f"):format(flow(head):Length()), x + 10, y - 20,
      { size = 16, outline = "#0d1020" })
  end
  DrawText("The Lorenz attractor", 24, height - 92, { size = 20 })
  for i = 0, 49 do
    DrawRect(24 + 4 * i, height - 58, 4, 10, { color = COLD:Lerp(HOT, i / 49) })
  end
  DrawText("slow", 24, height - 44, { size = 14, color = "#9aa4c0" })
  DrawText("fast", 224, height - 44, { size = 14, color = "#9aa4c0", align = "right" })
end
