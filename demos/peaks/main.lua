-- Panda Peaks: a whole game, with menus, three levels, enemies and a best time.
--
-- Try editing while you play, and save: JUMP in hero.lua, or a beetle's colour in its template.
-- F1 opens the editor, where you can drag an island and save the level.
-- `orrery export peaks for-friends` makes a folder to hand over.
local game = require("game")
local sounds = require("sounds")
local ui = require("ui")

local LEVELS = { "meadow.scene.json", "crossing.scene.json", "summit.scene.json" }
local GOLD, INK = "#ffd45e", "#1d2438"

Window.title = "Panda Peaks"
ui.style.color, ui.style.hoverColor, ui.style.accentColor = "#1d2438e0", "#33406a", GOLD
ui.style.radius = 12

local best = LoadData("best")
Audio.volume = LoadData("volume", 0.8)
PlaySound("music.ogg", { loop = true, volume = 0.5 })

local level, number, isRecord = LoadScene(LEVELS[1]), 1, false

---@param state GameState
local function enter(state)
  game.state = state
  SetTimeScale(state == "paused" and 0 or 1)
end

---@param index integer
---@param state GameState
local function load(index, state)
  Destroy(level)
  enter(state)
  level, number, game.isLevelDone = LoadScene(LEVELS[index]), index, false
end

local function start()
  game.seconds, game.coins = 0, 0
  load(1, "playing")
end

---Each coin takes a second off.
---@return number
local function score()
  return math.max(game.seconds - game.coins, 0)
end

local function finishLevel()
  if number < #LEVELS then
    load(number + 1, "playing")
    return
  end
  isRecord = not best or score() < best
  if isRecord then
    best = score()
    SaveData("best", best)
  end
  enter("won")
end

---@param seconds number
---@return string
local function clock(seconds)
  return ("%d:%04.1f"):format(seconds // 60, seconds * 10 % 600 // 1 / 10)
end

-- Screens are laid out in a column, on a grid that is 24 units high.
local unit, middle = 30, 640

---@param text string
---@param row number
---@param size number
---@param color string?
local function label(text, row, size, color)
  DrawText(text, middle, row * unit,
    { size = size * unit, align = "center", color = color or "white", outline = INK })
end

---@param text string
---@param row number
---@param isFirst boolean?
---@return boolean
local function button(text, row, isFirst)
  local isPressed = ui.button(text, middle - 4.5 * unit, row * unit, 9 * unit, 1.8 * unit,
    { autofocus = isFirst })
  if isPressed then PlaySound(sounds.click) end
  return isPressed
end

---@type table<GameState, fun(dt: number)>
local screens = {}

function screens.title()
  label("Panda Peaks", 0.8, 2.6, GOLD)
  if best then label("Best time " .. clock(best), 8, 0.9) end
  if button("Play", 10, true) then start() end
  if button("Quit", 12.3) then Quit() end
  label("Race to the last gate. Each coin saves a second.", 17.5, 0.8, GOLD)
  label("Keys: arrows or WASD run, Space jumps, Esc pauses", 19.5, 0.7)
  label("Gamepad: the stick runs, A jumps, Start pauses", 20.6, 0.7)
end

function screens.playing(dt)
  game.seconds = game.seconds + dt
  DrawText(clock(game.seconds), unit, 0.5 * unit, { size = 1.4 * unit, outline = INK })
  DrawText("● " .. game.coins, unit, 2.3 * unit, { size = unit, color = GOLD, outline = INK })
  DrawText(("Level %d of %d"):format(number, #LEVELS), unit, 3.7 * unit,
    { size = 0.7 * unit, outline = INK })
  if game.isLevelDone then finishLevel() end
end

function screens.paused()
  local width, height = GetWindowSize()
  local left = middle - 4.5 * unit
  DrawRect(0, 0, width, height, { color = "#1d2438a0" })
  label("Paused", 4, 2)
  if button("Resume", 8, true) then enter("playing") end
  if button("Give up", 10.3) then load(1, "title") end
  label("Volume", 13.3, 0.75)
  local volume, hasChanged = ui.slider(Audio.volume, 0, 1, left, 14.3 * unit, 9 * unit, 1.4 * unit)
  if hasChanged then
    Audio.volume = volume
    SaveData("volume", volume)
  end
  Window.fullscreen = ui.checkbox("Full screen", Window.fullscreen, left, 16.4 * unit, 9 * unit,
    1.6 * unit)
end

function screens.won()
  label("You made it!", 3.5, 2.2, GOLD)
  label(("%s, less %d s for coins"):format(clock(game.seconds), game.coins), 7, 0.9)
  label(clock(score()), 8.3, 1.8)
  label(isRecord and "A new best time" or "Best time " .. clock(best), 10.8, 0.9, GOLD)
  if button("Play again", 13.5, true) then start() end
  if button("Title", 15.8) then load(1, "title") end
end

enter("title")

---@param dt number
function Update(dt)
  local width, height = GetWindowSize()
  local isBesideHero = game.state == "title" or game.state == "won"
  unit, middle = math.min(height / 24, width / 36), width * (isBesideHero and 0.3 or 0.5)
  if WasKeyPressed("escape") or WasGamepadPressed("start") then
    enter(({ playing = "paused", paused = "playing" })[game.state] or game.state)
  end
  screens[game.state](dt)
end
