-- Cubes 2 m apart, in rows of 320. Of the first 100,000, a tenth move, each by its own script.
-- Every client has a part of those to itself, and walks about in it.
local job = require("job")

for i = 0, job.entities - 1 do
  local cube = CreateCube()
  cube:SetPosition(i % 320 * 2, 0, i // 320 * 2)
  if i < 100000 and math.random(10) == 1 then cube:AttachScript("wander.lua") end
end

function OnConnect(client)
  local avatar = CreateSphere()
  avatar:SetPosition(40 + (client - 1) % 8 * 78, 0, 40 + (client - 1) // 8 * 78)
  avatar:AttachScript("wander.lua", { radius = 5 })
  SetScopeObject(client, avatar, 23.5)
end
