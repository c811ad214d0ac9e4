-- A golden monkey with a cube in orbit: the smallest scene worth editing.
local monkey = CreateMonkey("monkey")
SetColor(monkey, "#ffd27a") -- Try "#f5ab88" for copper, and save: the monkey keeps turning.
SetMetallic(monkey, 1) -- Try 0 for plastic.
SetRoughness(monkey, 0.2) -- From 0, a mirror, to 1.
SetRotationSpeed(monkey, 18) -- Degrees a second. Try 200.

local cube = CreateCube("cube")
SetParent(cube, monkey) -- A child turns with its parent.
SetTransform(cube, { 0.95, 0.1, 0 }, { 45, 0, 35 }, 0.24) -- Position, rotation and size.
SetColor(cube, "#1668d9")

Environment.map = "environments/studio.hdr" -- The light. Try "environments/sunset.hdr".
Environment.background = "#14283c"
Render.toneMap = "aces"
Render.focusRadius = 0.68 -- How much the view takes in. Drag to look around.
