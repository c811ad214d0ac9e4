-- The sound effects, each a formula. Edit one and save, and the next jump has it.

---A note that slides from one pitch to another as it dies away.
---@param seconds number
---@param from number In Hz.
---@param to number
---@return Samples
local function slide(seconds, from, to)
  return CreateSound(seconds, function(t)
    local cycles = (from + (to - from) * t / seconds / 2) * t
    return 0.4 * math.sin(2 * math.pi * cycles) * (1 - t / seconds)
  end)
end

---Bells, one after another.
---@param gap number Seconds.
---@param ... number In Hz.
---@return Samples
local function chime(gap, ...)
  local notes = { ... }
  return CreateSound(gap * #notes + 0.3, function(t)
    local i = math.min(t // gap + 1, #notes)
    local age = t - (i - 1) * gap
    return 0.3 * math.sin(2 * math.pi * notes[i] * age) * math.exp(-12 * age)
  end)
end

return {
  click = slide(0.05, 900, 700),
  jump = slide(0.14, 320, 620),
  fall = slide(0.45, 520, 110),
  spring = slide(0.35, 180, 900),
  stomp = slide(0.16, 300, 70),
  coin = chime(0.06, 988, 1319),
  gate = chime(0.09, 523, 659, 784, 1047),
}
