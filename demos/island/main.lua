-- Each player steers a robot round an island that is larger than anyone is sent.
--
--   orrery serve island     and then, once for each player,     orrery join localhost
--
-- Save any file here while people play: lower SIGHT to watch the trees come and go, or recolour
-- tree.template.json.
local land = require("land")

local SIGHT = 70 -- Metres. The fog hides what comes and goes at that distance.
local COLORS = { "#ff5d5d", "#ffc23c", "#4db5ff", "#c77dff", "#ffffff", "#ff8a3d" }

SetClientScript("player.lua")

Environment.skybox = false
Environment.background = "#3f5f96"
Environment.fogColor = Environment.background
Environment.fogDensity = 0.022
Environment.intensity = 0.3

local sun = CreateLight("directional", "sun")
SetRotation(sun, -24, 115, 0)
sun.Light.color = "#ffd09a"
sun.Light.intensity = 4.5
sun.Light.shadows = true

local sea = CreatePlane("sea")
SetScale(sea, 1200)
SetColor(sea, "#14617f")
SetRoughness(sea, 0.25)

for _, entity in ipairs({ sun, sea, land.build() }) do
  AddComponent(entity, "Net").scope = "always"
end

local random = Random(7)
for _ = 1, 1400 do
  SetTransform(Spawn("tree.template.json"), land.pick(random), { 0, 0, 0 }, random:Range(0.7, 1.5))
end

local gems = {}
for i = 1, 150 do
  gems[i] = Spawn("gem.template.json")
  SetPosition(gems[i], land.pick(random))
end

-- What is seen with no players: by `orrery run`, and until a client has its own camera.
local camera = CreateCamera("overview")
SetPosition(camera, 84, 9, 68)
LookAt(camera, 58, 3, 52)

local robots = {} ---@type table<integer, Entity>

---@param client integer
function OnConnect(client)
  local robot = Spawn("robot.template.json", "player " .. client)
  robots[client] = robot
  SetPosition(robot, land.ground(62 + client % 4 * 2, 56))
  SetColor(assert(Find(robot, "body")), COLORS[(client - 1) % #COLORS + 1])
  SetScopeObject(client, robot, SIGHT)
  SendEvent("you", robot, { to = client })
end

---@param client integer
function OnDisconnect(client)
  Destroy(robots[client])
  robots[client] = nil
end

---A client says only which keys are down; the server decides what comes of that.
---@param name string
---@param data any
---@param client integer
function OnEvent(name, data, client)
  if name == "steer" and type(data) == "table" then
    Send(robots[client], "Steer", data)
  end
end

function Update()
  for client, robot in pairs(robots) do
    local place = GetPosition(robot)
    for i, gem in ipairs(gems) do
      if (GetPosition(gem) - place):Length() < 1.6 then
        Destroy(gem)
        gems[i] = Spawn("gem.template.json")
        SetPosition(gems[i], land.pick(random))
        SendEvent("gem", nil, { to = client })
      end
    end
  end
end

function OnReload()
  for client, robot in pairs(robots) do
    SetScopeObject(client, robot, SIGHT)
  end
end
