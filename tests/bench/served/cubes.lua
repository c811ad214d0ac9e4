-- 901 cubes, each on a circle of its own at 1 m/s, for `job.moving` seconds of the measurement.
local job = require("job")
local cubes = {}

local function place(time)
  for i, cube in ipairs(cubes) do
    local angle = time + i
    cube:SetPosition(i % 30 * 3 - 45 + math.cos(angle), 1, i // 30 * 3 - 45 + math.sin(angle))
    if job.turning then cube:SetRotation(20, math.deg(angle) % 360, 0) end
  end
end

for i = 1, 901 do cubes[i] = CreateCube("cube" .. i) end
place(0)

function Update()
  local start = GetSceneScript().start
  if job.moving > 0 and (not start or GetTime() < start + job.moving) then place(GetTime()) end
end
