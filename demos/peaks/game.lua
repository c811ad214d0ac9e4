-- What the menus and the levels share. A level that runs alone finds the game being played.

---@alias GameState "title"|"playing"|"paused"|"won"

---@class Game
---@field state GameState
---@field seconds number
---@field coins integer
---@field isLevelDone boolean
local game = { state = "playing", seconds = 0, coins = 0, isLevelDone = false }

return game
