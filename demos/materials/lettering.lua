-- Capitals as flat strokes, for words that are part of the scene.
local lettering = {}

-- Each stroke joins points "xy" on a grid 8 high. A point after a ~ pulls it into a curve.
local LETTERS = {
  A = "003860 1353", B = "000828~5856~5424 0424~6462~602000", C = "6758~0804~005061",
  D = "000828~6864~602000", E = "58080050 0444", F = "580800 0444", G = "6758~0804~0040~606434",
  H = "0008 6068 0464", I = "0008", J = "3832~3010~0001", K = "0008 5803 1450", L = "080050",
  M = "0008428880", N = "00086068", O = "48~0804~0040~8084~8848", P = "000828~5856~532303",
  Q = "48~0804~0040~8084~8848 5280", R = "000828~5856~542404 2450", T = "0868 3830",
  S = "57~4838~0806~0534~5352~5020~1001", U = "0803~0030~606368", V = "083068", W = "0820466088",
  X = "0068 0860", Y = "083468 3430", Z = "08680060",
}

---Breaks a line of text into straight pieces. Letters are 1 high, and centred on the origin.
---@param text string
---@return Vec3[][] # The two ends of each piece, with z = 0.
function lettering.strokes(text)
  local pieces, left = {}, 0
  for letter in text:upper():gmatch(".") do
    local right = LETTERS[letter] and left or left + 2
    for stroke in (LETTERS[letter] or ""):gmatch("%S+") do
      local from, pull
      for mark, x, y in stroke:gmatch("(~?)(%d)(%d)") do
        local to = Vec3(left + tonumber(x), tonumber(y) - 4, 0)
        right = math.max(right, to.x)
        if mark == "~" then
          pull = to
        else
          local last, steps = from, pull and 5 or 1
          for i = 1, from and steps or 0 do
            local t = i / steps
            local point = pull and from:Lerp(pull, t):Lerp(pull:Lerp(to, t), t) or to
            pieces[#pieces + 1], last = { last, point }, point
          end
          from, pull = to, nil
        end
      end
    end
    left = right + 3
  end
  local middle = Vec3((left - 3) / 2, 0, 0)
  for _, piece in ipairs(pieces) do
    piece[1], piece[2] = (piece[1] - middle) / 8, (piece[2] - middle) / 8
  end
  return pieces
end

return lettering
