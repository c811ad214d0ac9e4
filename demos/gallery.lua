-- The gallery, which `orrery` shows when it is given no scene. To open a demo, it leaves the name
-- in `Demo` and quits. On the way back, the program calls `ComeBackFrom`.

-- luacheck: globals Demo ComeBackFrom

-- The first gets four places in the grid.
local NAMES = {
    "orrery", "hello", "peaks", "tour", "materials", "lights", "flock", "character", "monsters",
      "rewind",
    "level", "shader", "island", "solar-system", "interior", "product", "data", "grass",
    "tower",
}
local BRIGHT, DIM, BRASS = "#f4f1ea", "#8d94a3", "#ffc45c"
local CELL_SHAPE = 1.7 -- Less its gap, a card is then as wide as its picture.

---@class GalleryCard
---@field name string
---@field description string
---@field picture Texture
---@field lift number From 0 to 1, as it comes to be the chosen one.
---@field x number Its middle and its size, in pixels.
---@field y number
---@field width number
---@field height number

---@type string?
Demo = nil

---@type GalleryCard[]
local cards = {}
local chosen = 1
local mouseX, mouseY

Environment.map, Environment.skybox, Environment.background = "none", false, "#101219"

for i, name in ipairs(NAMES) do
    local description = ReadText(name .. "/main.lua"):match("^[- ]*([^\r\n]*)")
    cards[i] = { name = name, description = description, lift = 0,
        picture = CreateTexture("thumbnails/" .. name .. ".jpg"), x = 0, y = 0, width = 0,
          height = 0 }
end

---The grid that gives the largest cards.
---@param width number
---@param height number
---@return integer columns, integer rows, number cellWidth, number cellHeight
local function chooseGrid(width, height)
    local best = { 2, 2, 0, 0 }
    for columns = 2, 8 do
        local rows = math.max(2, math.ceil((#cards + 3) / columns))
        local cellWidth = math.min(width / columns, height / rows * CELL_SHAPE)
        local cellHeight = cellWidth / CELL_SHAPE
        if cellWidth * cellHeight > best[3] * best[4] then
            best = { columns, rows, cellWidth, cellHeight }
        end
    end
    return best[1], best[2], best[3], best[4]
end

---@param width number The window's.
---@param height number
---@param unit number
---@return number left, number top, number bottom
local function layOut(width, height, unit)
    local columns, rows, cellWidth, cellHeight =
        chooseGrid(math.max(width - 4 * unit, 1), math.max(height - 9 * unit, 1))
    local left, top = (width - columns * cellWidth) / 2, (height - rows * cellHeight) / 2
    local gap, place = math.min(0.8 * unit, cellHeight / 4), 0
    for i, card in ipairs(cards) do
        local span = i == 1 and 2 or 1
        while i > 1 and place % columns < 2 and place // columns < 2 do
            place = place + 1
        end
        card.x = left + (place % columns + span / 2) * cellWidth
        card.y = top + (place // columns + span / 2) * cellHeight
        card.width, card.height = span * cellWidth - gap, span * cellHeight - gap
        place = place + 1
    end
    return left + gap / 2, top, top + rows * cellHeight
end

---@return integer?
local function cardUnderMouse()
    local x, y = GetMouse()
    for i, card in ipairs(cards) do
        if math.abs(x - card.x) < card.width / 2 and math.abs(y - card.y) < card.height / 2 then
            return i
        end
    end
end

---Chooses the nearest card that lies wholly in a direction.
---@param dx number
---@param dy number
local function step(dx, dy)
    local from, least = cards[chosen], math.huge
    local reach = math.abs(dx * from.width + dy * from.height) / 2
    for i, card in ipairs(cards) do
        local x, y = card.x - from.x, card.y - from.y
        local along, aside = x * dx + y * dy, math.abs(x * dy + y * dx)
        if along > reach and along + aside < least - 1 then
            chosen, least = i, along + aside
        end
    end
end

local function open()
    Demo = cards[chosen].name
    Quit()
end

local STEPS = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }

function OnKey(key, isDown)
    if isDown and STEPS[key] then
        step(table.unpack(STEPS[key]))
    elseif isDown and (key == "enter" or key == "space") then
        open()
    end
end

---@param card GalleryCard
---@param unit number
local function drawCard(card, unit)
    local swell = 0.4 * unit * card.lift
    local width, height = card.width + swell, card.height + swell
    local x, y, rim = card.x - width / 2, card.y - height / 2, 1 + 0.16 * unit * card.lift
    local size, light = (card == cards[1] and 1.5 or 1) * unit, 0.9 + 0.1 * card.lift
    DrawRect(x, y, width, height, { color = Color("#30343c"):Lerp(BRASS, card.lift), radius = rim })
    x, y, width, height = x + rim, y + rim, width - 2 * rim, height - 2 * rim
    DrawImage(card.picture, x, y, { width = width, height = height, color = { light, light,
      light } })
    DrawRect(x, y + height - 1.7 * size, width, 1.7 * size, { color = "#0c0e14c0" })
    DrawText(card.name, x + 0.6 * size, y + height - 1.5 * size, { size = size, color = BRIGHT })
end

---@param dt number
local function draw(dt)
    local width, height = GetWindowSize()
    local unit = math.max(math.min(width / 52, height / 45), 1)
    local left, top, bottom = layOut(width, height, unit)
    for i, card in ipairs(cards) do
        card.lift = card.lift + ((i == chosen and 1 or 0) - card.lift) * math.min(dt * 16, 1)
        drawCard(card, unit)
    end

    local card = cards[chosen]
    DrawText("Orrery", left, top - 3.2 * unit, { size = 2 * unit, color = BRASS })
    DrawText("Click a demo, or use the arrow keys and Enter. F3 comes back here.",
        left + 8 * unit, top - 2.15 * unit, { size = 0.9 * unit, color = DIM })
    DrawText(Demo and ("Opening " .. Demo .. "…") or card.description, left, bottom + 0.5 * unit,
        { size = 1.1 * unit, color = Demo and BRASS or BRIGHT })
    DrawText("To edit a copy:   orrery new my-scene --from " .. card.name, left,
        bottom + 2.2 * unit, { size = 0.85 * unit, color = DIM })
end

---@param name string
function ComeBackFrom(name)
    for i, card in ipairs(cards) do
        chosen = card.name == name and i or chosen
    end
    draw(1)
end

function Init()
    draw(1)
end

function Update(dt)
    local x, y = GetMouse()
    if mouseX and (x ~= mouseX or y ~= mouseY) then
        chosen = cardUnderMouse() or chosen
    end
    mouseX, mouseY = x, y
    if WasMousePressed("left") and cardUnderMouse() then
        chosen = cardUnderMouse() or chosen
        open()
    end
    draw(dt)
end
