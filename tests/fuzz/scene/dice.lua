-- Random choices from a stream that no fuzzed call can disturb (SplitMix64).
-- luacheck: read_globals FuzzEditionPath
local dice = {}
local state = math.random(0) + tonumber(ReadText(FuzzEditionPath()))

function dice.below(n)
  state = state + 0x9E3779B97F4A7C15
  local z = (state ~ (state >> 30)) * 0xBF58476D1CE4E5B9
  z = (z ~ (z >> 27)) * 0x94D049BB133111EB
  return ((z ~ (z >> 31)) >> 1) % n
end

function dice.one_in(n) return dice.below(n) == 0 end
function dice.unit() return dice.below(1 << 24) / (1 << 24) end
function dice.pick(list) return list[dice.below(math.max(#list, 1)) + 1] end

return dice
