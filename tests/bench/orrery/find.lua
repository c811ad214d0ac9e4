-- Every cube looks others up in its Update: by name, by path, and below their common parent.
local job = require("job")

local swarm = CreateEntity("swarm")
for i = 1, job.n do
  local cube = CreateCube("cube" .. i)
  SetParent(cube, swarm)
  SetParent(CreateEntity("gun"), cube)
  local friend = "cube" .. (i % job.n + 1)
  AttachScript(cube, "seeker.lua", { friend = friend, gun = "swarm/" .. friend .. "/gun" })
end
SetParent(CreateSphere("queen"), swarm)
