-- What the workloads share. ../peers/README.md defines each term.
local job = require("job")

local stage = {}

function stage.grid(i, n, spacing)
  local side = math.ceil(math.sqrt(n))
  local half = (side - 1) / 2
  return (i % side - half) * spacing, (i // side - half) * spacing
end

function stage.colour(i)
  local a = 2.4 * i
  return 0.5 + 0.5 * math.cos(a), 0.5 + 0.5 * math.cos(a + 2), 0.5 + 0.5 * math.cos(a + 4)
end

function stage.camera(x, y, z)
  local camera = CreateCamera()
  camera.Camera.fov, camera.Camera.near, camera.Camera.far = 60, 0.1, 500
  SetPosition(camera, x, y, z)
  LookAt(camera, 0, 0, 0)
  return camera
end

function stage.sun()
  local sun = CreateLight("directional")
  sun.Light.intensity = math.pi
  LookAt(sun, -1, -3, -2)
  return sun
end

-- Flat light on black, with no tone mapping, as the peers draw.
function stage.ambient(level)
  Environment.map = "none"
  Environment.ambient = level
  Environment.skybox = false
  Environment.background = "#000000"
  Render.toneMap = "none"
end

-- Daylight, and a camera that takes in a grid of n.
function stage.overlook(n)
  local side = 1.5 * math.sqrt(n)
  stage.camera(0, side, 0.5 * side)
  stage.sun()
  stage.ambient(0.2)
end

function stage.cubes(n)
  local cubes = {}
  for i = 0, n - 1 do
    local x, z = stage.grid(i, n, 1.5)
    cubes[i + 1] = CreateCube()
    SetPosition(cubes[i + 1], x, 0, z)
  end
  return cubes
end

function stage.bobbingCubes(n)
  local cubes = {}
  for i = 0, n - 1 do
    local x, z = stage.grid(i, n, 1.5)
    local cube = CreateCube()
    AttachScript(cube, "bob.lua", { x0 = x, z0 = z, phase = 0.001 * i })
    cubes[i + 1] = cube
  end
  return cubes
end

-- Returns a LateUpdate that prints where the entity ends up, for compare.py to check.
function stage.probe(entity)
  return function()
    if GetFrame() == job.frames then
      local position = GetWorldPosition(entity)
      print(position.x, position.y, position.z)
    end
  end
end

return stage
