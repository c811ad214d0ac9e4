local camera, lamp, cube = CreateCamera(), CreateLight("spot", "lamp"), CreateCube("cube")
SetPosition(camera, 0, 0, 5)
lamp.Light.shadows, Render.focus, Environment.fogDensity = true, { 0, 1, 0 }, 0.1
AddComponent(cube, "Net")
cube.Net.priority = 2
SetRotationSpeed(cube, 90)
Every(0.1, function() SetTransform(camera, { GetTime(), 1, 5 }, { 0, GetFrame(), 0 }) end)
After(0.2, function() SetParent(lamp, cube) end)
After(0.3, function() Destroy(cube) end)
