-- A multiplayer island, where each player is sent only what is near them.
--
--   orrery serve island     and then, once for each player,     orrery join localhost
--
-- Try editing while people play, and every window follows:
--   SIGHT to 25, and watch the trees come and go as you drive.
--   The colour in gem.template.json. land.lua, land.glsl and scenery.lua have more to try.
local land = require("land")
require("scenery")

local SIGHT = 85 -- Metres.
local COLORS = { "#ff5d5d", "#ffc23c", "#4db5ff", "#c77dff", "#ffffff", "#ff8a3d" }

SetClientScript("player.lua")

local random = Random(8)
local gems = {}
for i = 1, 150 do
  gems[i] = Spawn("gem.template.json")
  SetPosition(gems[i], land.pick(random))
end

-- Three robots that nobody plays drive in circles off the beach.
for i, place in ipairs({ { -1, 131 }, { 11, 123 }, { -11, 120 } }) do
  local robot = Spawn("robot.template.json", "islander " .. i)
  SetPosition(robot, place[1], 0, place[2])
  SetScale(robot, 1.3)
  SetColor(assert(Find(robot, "body")), COLORS[i + 1])
  local driver = assert(GetScript(robot, "robot"))
  driver.speed, driver.turning, driver.heading = 2.5, 40, 130 + 12 * i
  Send(robot, "Steer", { ahead = true, left = true })
end

-- What is seen with no players: by `orrery run`, and until a client has its own camera.
local camera = CreateCamera("overview")
camera.Camera.fov = 42
SetPosition(camera, 0, 8, 160)
LookAt(camera, 6, 10, 100)

local robots = {} ---@type table<integer, Entity>

---@param client integer
function OnConnect(client)
  local robot = Spawn("robot.template.json", "player " .. client)
  robots[client] = robot
  SetPosition(robot, land.ground(client % 4 * 3, 114))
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
  DrawText("To play: orrery serve island, then orrery join localhost", 20, 16,
    { size = 16, outline = "#102040" })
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
