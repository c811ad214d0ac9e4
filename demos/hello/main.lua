-- A golden monkey with a cube in orbit: the smallest scene worth editing.
local monkey = CreateMonkey("monkey")
SetColor(monkey, "#ffc856")
SetMetallic(monkey, 1)
SetRoughness(monkey, 0.25)
SetRotationSpeed(monkey, 30) -- Degrees a second. Change it and save.

local cube = CreateCube("cube")
SetParent(cube, monkey) -- A child turns with its parent.
SetTransform(cube, { 1.2, 0, 0 }, { 45, 0, 35 }, 0.3)
SetColor(cube, "#2f7fe0")
