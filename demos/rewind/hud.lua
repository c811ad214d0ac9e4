-- The words over the picture, laid out for a height of 720 pixels and scaled to the window.
local WHITE, GOLD = "#fff6ee", "#ffd479"

local hud = {}

---@param text string
---@param x number
---@param y number
---@param size number
---@param color string
local function write(text, x, y, size, color)
  local scale = select(2, GetWindowSize()) / 720
  DrawText(text, x * scale, y * scale, { size = size * scale, color = color })
end

---@param y number
---@param key string
---@param meaning string
---@param size number
local function hint(y, key, meaning, size)
  write(key, 44, y, size, GOLD)
  write(meaning, 44 + 5.2 * size, y, size, WHITE)
end

---@param game Game
---@param goal integer
function hud.draw(game, goal)
  if game.isLost then
    write("Missed! Take it back.", 42, 32, 44, WHITE)
    hint(104, "Shift+F6", "rewinds: press until the tower stands", 26)
    hint(142, "F9", "plays on from there", 26)
  elseif not game.slider then
    write("You reached the stars.", 42, 32, 44, WHITE)
    hint(104, "Enter", "builds another", 26)
  else
    write(game.floors .. " / " .. goal, 42, 32, 44, WHITE)
    local scale = select(2, GetWindowSize()) / 720
    local x, y, width, height = 44 * scale, 87 * scale, 240 * scale, 5 * scale
    DrawRect(x, y, width, height, { color = "#fff3", radius = height })
    DrawRect(x, y, width * game.floors / goal, height, { color = GOLD, radius = height })
    hint(100, "Space", "drops the floor", 19)
    hint(128, "Shift+F6", "rewinds time", 19)
    hint(156, "F9", "plays on from there", 19)
    hint(184, "Enter", "starts again", 19)
    if game.streak > 0 then
      write("Perfect × " .. game.streak, 240, 47, 26, GOLD)
    end
  end
end

return hud
