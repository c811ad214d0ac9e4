-- Every cube looks others up in its Update: by name, by path, and below their common parent.
local job = require("job")

local swarm = CreateEntity("swarm")
for i = 1, job.n do
  local cube = CreateCube("cube" .. i)
  SetParent(cube, swarm)
  AttachScript(cube, "seeker.lua", { friend = "cube" .. (i % job.n + 1) })
end
SetParent(CreateSphere("queen"), swarm)
