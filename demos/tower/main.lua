-- A wrecking ball fells a tower. Rewind through the fall, and change it.
--
-- Try editing, and save: with the fall paused half way (F5), BOUNCE or the gravity. Click to throw.
local BOUNCE, FLOORS = 0.1, 13
Physics.gravity = 9.81

Environment.map, Environment.skybox, Environment.intensity = "sky", true, 1.2
Environment.fogColor, Environment.fogDensity, Environment.fogHeight = "#dfe7ee", 0.006, 8
local sun = CreateLight("directional", "sun")
sun:SetRotation(-38, -50, 0)
sun.Light.intensity, sun.Light.shadows = 4, true
Render.focus, Render.focusRadius = { 0, 2.8, 0 }, 5.6

---@param entity Entity
---@param position Vec3Like
---@param size Vec3Like|number
---@param color ColorLike
---@return Entity
local function place(entity, position, size, color)
  entity:SetTransform(position, { 0, 0, 0 }, size)
  entity.Material.color, entity.Material.roughness = color, 0.7
  return entity
end

AddCollider(place(CreatePlane("ground"), { 0, 0, 0 }, 3000, "#e9dcc3"))

local LOW, HIGH = Color("#e8542f"), Color("#ffd66b")
for floor = 0, FLOORS - 1 do
  local turn = QuatFromEuler(0, floor % 2 * 90, 0)
  for side = -1, 1 do
    local plank = place(CreateCube("plank"), turn * Vec3(0, 0.25 + floor * 0.5, side * 0.85),
      { 2.4, 0.5, 0.55 }, LOW:Lerp(HIGH, floor / FLOORS))
    plank:SetRotation(turn)
    AddBody(plank, 4)
    plank.Collider.bounce = BOUNCE
  end
end

-- The ball hangs from a beam by a rod, which is only for show, and waits a second to swing.
local PIVOT, REACH = Vec3(-2, 8, 0), 6
place(CreateCube("beam"), PIVOT, { 0.25, 0.25, 8 }, "#30363f")
for side = -1, 1, 2 do
  AddCollider(place(CreateCube("post"), { PIVOT.x, PIVOT.y / 2, side * 3.9 },
    { 0.25, PIVOT.y, 0.25 }, "#30363f"))
end
local ball = place(CreateSphere("ball"), PIVOT - Vec3(REACH, 0, 0), 1.5, "#39414d")
ball.Material.metallic, ball.Material.roughness = 1, 0.3
place(CreateCube("rod"), { REACH / 3, 0, 0 }, { REACH / 1.5, 0.04, 0.04 },
  "#30363f"):SetParent(ball)
AddBody(ball, 90).sleeping = true
local hinge = AddJoint(ball, "hinge")
hinge.anchor, hinge.axis = { REACH / 1.5, 0, 0 }, { 0, 0, 1 }
After(1, function() ball.Body.sleeping = false end)

---A struck bar: a few partials that die away, the higher ones sooner.
---@param hertz number
---@param decay number
---@return Samples
local function strike(hertz, decay)
  return CreateSound(6 / decay, function(t)
    local sample = 0
    for i, ratio in ipairs { 1, 2.76, 5.4 } do
      sample = sample + math.sin(2 * math.pi * hertz * ratio * t) * math.exp(-t * decay * i) / i
    end
    return sample / 2
  end)
end
local knock, clang = strike(330, 35), strike(95, 6)

function OnCollision(a, b, hit)
  if hit.speed < 0.8 then return end
  PlaySound((a == ball or b == ball) and clang or knock, { at = hit.point, radius = 8,
    volume = math.min(hit.speed / 10, 1), pitch = 0.8 + 0.5 * math.random() })
end

function OnClick(hit)
  local eye = GetMouseRay()
  local way = (hit.point - eye):Normalized()
  local shot = place(CreateSphere("shot"), eye + way * 2, 0.6, "#2f7fe8")
  AddBody(shot, 12).velocity = way * 40
  After(12, function() Destroy(shot) end)
end

function Update()
  DrawText("Click to throw   F5 pause   Shift+F6 back   Drag the bar at the bottom", 16, 14,
    { size = 16, outline = "#10131a" })
end
