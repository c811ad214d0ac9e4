-- Menus, in immediate mode: call a control in every frame in which it is to show.
--
--   local ui = require("ui")
--   function Update()
--     if ui.button("Play", 40, 40, 200, 48) then Play() end
--     volume = ui.slider(volume, 0, 1, 40, 100, 200, 32)
--   end
--
-- Tab and the up and down arrows, or a gamepad, go through the controls in the order of the calls.
-- Enter or Space presses one, and the left and right arrows move a slider.
local ui = {}

---@type { takeMouse: fun(), typed: fun(): string }
local engine = ...

---How controls look. Change a field for all of them, or give one control a table with some fields.
---@class UiStyle
---@field font string? The path of a font.
---@field size number? Of the text, in pixels. Nil suits each control's height.
---@field radius number? Of corners.
---@field color ColorLike? Of a control.
---@field hoverColor ColorLike? Under the mouse.
---@field pressColor ColorLike? While it is held.
---@field borderColor ColorLike?
---@field accentColor ColorLike? Of what is ticked or filled, and of the ring that keys move.
---@field textColor ColorLike?
---@field outline ColorLike? Round a checkbox's label.
---@field keys boolean? False leaves keys and gamepads to the game, as for a button in a HUD.
---@field autofocus boolean? For one control: it has the focus whenever no other has.
ui.style = {
  radius = 8, color = "#242a36f0", hoverColor = "#343d50f8", pressColor = "#171b24",
  borderColor = "#5b667e", accentColor = "#5aa9ff", textColor = "#f3f5fa", outline = "#10131a",
  keys = true, autofocus = false,
}

local REPEAT_DELAY, REPEAT_GAP = 24, 3 -- Frames, which go on when the game's time is stopped.
local PAD_BUTTONS = { up = "dpup", down = "dpdown", left = "dpleft", right = "dpright",
  enter = "a" }
local KEYS = { "tab", "up", "down", "left", "right", "enter", "space", "backspace", "delete",
  "home", "end" }

---A control is known by its kind and its place among the frame's calls.
---@class UiState
---@field frame integer? The last in which there was a control.
---@field count integer Of its controls so far,
---@field keyed string[] and those of them that keys can reach.
---@field labels string[] Of its controls, and
---@field lastLabels string[]? of those that were there when one was last pressed.
---@field boxes number[][] Of its controls.
---@field top integer The place of the last control of the frame before that the mouse is over.
---@field held string? By the mouse,
---@field isLetGo boolean? and whether that is over after this frame.
---@field pushed string? By a key.
---@field focus string?
---@field showsFocus boolean?
---@field cursor integer? The byte of the focused text box before which letters go,
---@field since integer and the frame since which it has been there.
---@field typingAt integer?
---@field frames table<string, integer> For which each key has been down.
local state = { count = 0, keyed = {}, labels = {}, boxes = {}, frames = {}, since = 0,
  top = 0 }

---@param key string
---@return boolean
local function wasPressed(key)
  return state.frames[key] == 1
end

---Also again and again while it is held.
---@param key string
---@return boolean
local function wasRepeated(key)
  local frames = state.frames[key]
  return frames == 1 or frames > REPEAT_DELAY and frames % REPEAT_GAP == 0
end

---@param isFirst boolean Whether there was no control in the frame before.
local function readKeys(isFirst)
  for _, key in ipairs(KEYS) do
    local pad, frames = PAD_BUTTONS[key], state.frames[key] or 0
    local isDown = IsKeyDown(key
      --[[@as Key]]) or pad and IsGamepadDown(pad --[[@as GamepadButton]])
    if isFirst then -- The key that opened a menu does nothing in it.
      state.frames[key] = isDown and -1 or 0
    elseif WasKeyPressed(key --[[@as Key]]) then
      state.frames[key] = 1
    else
      state.frames[key] = not isDown and 0 or frames < 0 and -1 or frames + 1
    end
  end
end

---@param step integer
local function moveFocus(step)
  local count, place = #state.keyed, step > 0 and 0 or 1
  for i, id in ipairs(state.keyed) do
    if id == state.focus then place = i end
  end
  if count > 0 then
    state.focus, state.showsFocus = state.keyed[(place + step - 1) % count + 1], true
    state.cursor, state.pushed = nil, nil
  end
end

---@param box number[]
---@return boolean
local function isUnderMouse(box)
  local x, y = GetMouse()
  return x >= box[1] and x < box[1] + box[3] and y >= box[2] and y < box[2] + box[4]
end

---Whether the last press has led to other controls, rather than changed the label of one.
---@return boolean
local function isNewScreen()
  local changes = #state.labels == #state.lastLabels and 0 or 2
  for i, label in ipairs(state.labels) do
    if label ~= state.lastLabels[i] then changes = changes + 1 end
  end
  return changes >= 2
end

local function beginFrame()
  local isFirst = state.frame ~= GetFrame() - 1
  if isFirst then state.keyed, state.focus, state.held, state.pushed = {}, nil, nil, nil end
  if state.lastLabels and state.lastLabels ~= state.labels then
    if isNewScreen() then state.focus, state.pushed = nil, nil end
    state.lastLabels = nil
  end
  state.top = 0
  for place, box in ipairs(isFirst and {} or state.boxes) do
    if isUnderMouse(box) then state.top = place end
  end
  readKeys(isFirst)
  if wasRepeated("tab") then moveFocus(IsKeyDown("shift") and -1 or 1) end
  if wasRepeated("down") then moveFocus(1) end
  if wasRepeated("up") then moveFocus(-1) end
  if WasMousePressed("left") then state.focus, state.showsFocus, state.held = nil, false, nil end
  if state.isLetGo then state.held = nil end
  state.isLetGo = not IsMouseDown("left")
  state.frame, state.count, state.keyed, state.labels, state.boxes = GetFrame(), 0, {}, {}, {}
end

---@class UiControl
---@field id string
---@field y number
---@field height number
---@field look UiStyle
---@field isOver boolean
---@field isHeld boolean
---@field hasFocus boolean

---@param kind string
---@param names string Of the arguments, for an error.
---@param ... any The arguments but for the style.
local function check(kind, names, ...)
  local place = 0
  for name, wanted in names:gmatch("(%w+):(%w+)") do
    place = place + 1
    local value = select(place, ...)
    if type(value) ~= wanted and not (wanted == "string" and type(value) == "number") then
      error(("ui.%s(%s): %s: expected a %s, got %s"):format(kind,
        names:gsub(":%w+", ""):gsub(" ", ", "), name, wanted, type(value)), 3)
    end
  end
end

local BOX = "x:number y:number width:number height:number"

---@param kind string
---@param x number
---@param y number
---@param width number
---@param height number
---@param style UiStyle?
---@return UiControl
local function control(kind, x, y, width, height, style)
  if state.frame ~= GetFrame() then beginFrame() end
  local id = kind .. state.count
  local look = ui.style ---@type UiStyle
  for name in pairs(style or {}) do
    if ui.style[name] == nil and name ~= "font" and name ~= "size" then
      error(("ui.%s: a style has no field '%s'"):format(kind, name), 3)
    end
  end
  if style then
    look = setmetatable({}, { __index = function(_, name)
      if style[name] == nil then return ui.style[name] end
      return style[name]
    end })
  end
  state.count = state.count + 1
  if look.keys then state.keyed[#state.keyed + 1] = id end
  state.labels[state.count], state.boxes[state.count] = kind, { x, y, width, height }
  local isOver = state.count >= state.top and isUnderMouse(state.boxes[state.count])
  if isOver and WasMousePressed("left") then
    state.held, state.focus = id, kind == "textbox" and id or nil
  end
  if look.autofocus and not state.focus then state.focus, state.showsFocus = id, true end
  if isOver or state.held == id then engine.takeMouse() end
  return { id = id, y = y, height = height, look = look,
    isOver = isOver and (state.held == id or not IsMouseDown("left")),
    isHeld = state.held == id, hasFocus = state.focus == id }
end

---Whether the mouse, or a key, was pressed on it and has now been let go.
---@param c UiControl
---@return boolean
local function wasReleased(c)
  if c.hasFocus and (wasPressed("enter") or wasPressed("space")) then state.pushed = c.id end
  if state.pushed == c.id and not (IsKeyDown("enter") or IsKeyDown("space") or IsGamepadDown("a"))
  then
    state.pushed, state.lastLabels = nil, state.labels
    return true
  end
  return c.isHeld and c.isOver and state.isLetGo
end

---@param c UiControl
---@param x number
---@param y number
---@param width number
---@param height number
---@param radius number
---@param color ColorLike?
local function drawBox(c, x, y, width, height, radius, color)
  local look, isRinged = c.look, c.hasFocus and (state.showsFocus or c.id:find("textbox"))
  local isDown = c.isHeld and c.isOver or state.pushed == c.id
  local ring = isRinged and 2 or 0
  DrawRect(x - ring, y - ring, width + 2 * ring, height + 2 * ring,
    { color = isRinged and look.accentColor or look.borderColor, radius = radius + ring })
  DrawRect(x + 1, y + 1, width - 2, height - 2, { radius = math.max(radius - 1, 0),
    color = color or isDown and look.pressColor or c.isOver and look.hoverColor or look.color })
end

---@param c UiControl
---@return TextStyle style
---@return number top Of a line that is centred in the control.
local function textStyle(c)
  local size = c.look.size or math.max(math.min(c.height * 0.45, 1000), 1)
  return { size = size, font = c.look.font, color = c.look.textColor },
    c.y + (c.height - 1.25 * size) / 2
end

---A button.
---@param text string
---@param x number
---@param y number
---@param width number
---@param height number
---@param style UiStyle?
---@return boolean # True in the frame in which it is released.
function ui.button(text, x, y, width, height, style)
  check("button", "text:string " .. BOX, text, x, y, width, height)
  local c = control("button", x, y, width, height, style)
  local isReleased, written = wasReleased(c), textStyle(c)
  state.labels[state.count] = text
  local room, wanted = width - height * 0.4, MeasureText(text, written)
  if wanted > room and room > 0 then written.size = written.size * room / wanted end
  written.align = "center"
  drawBox(c, x, y, width, height, c.look.radius)
  DrawText(text, x + width / 2, y + (height - select(2, MeasureText(text, written))) / 2, written)
  return isReleased
end

---A box to tick, with a label to its right.
---@param text string
---@param isChecked boolean
---@param x number
---@param y number
---@param width number
---@param height number
---@param style UiStyle?
---@return boolean isChecked
---@return boolean hasChanged
function ui.checkbox(text, isChecked, x, y, width, height, style)
  check("checkbox", "text:string isChecked:boolean " .. BOX, text, isChecked, x, y, width, height)
  local c = control("checkbox", x, y, width, height, style)
  local hasChanged, written, top = wasReleased(c), textStyle(c)
  local side = math.floor(height * 0.65)
  state.labels[state.count] = text
  isChecked = isChecked ~= hasChanged
  drawBox(c, x, y + (height - side) // 2, side, side, c.look.radius * 0.6,
    isChecked and c.look.accentColor or nil)
  if isChecked then
    DrawText("✔", x + side / 2, y + (height - side) // 2,
      { size = math.min(side * 0.8, 1000), align = "center", color = c.look.pressColor })
  end
  written.outline = c.look.outline
  DrawText(text, x + side * 1.45, top, written)
  return isChecked, hasChanged
end

---A number to drag between two others. Keys move it by a twentieth of the way.
---@param value number
---@param min number
---@param max number
---@param x number
---@param y number
---@param width number
---@param height number
---@param style UiStyle?
---@return number value
---@return boolean hasChanged
function ui.slider(value, min, max, x, y, width, height, style)
  check("slider", "value:number min:number max:number " .. BOX, value, min, max, x, y, width,
    height)
  local c = control("slider", x, y, width, height, style)
  local knob, old = math.floor(height * 0.65), value
  local travel = math.max(width - knob, 1)
  local share = max ~= min and (value - min) / (max - min) or 0
  local step = c.hasFocus and (wasRepeated("right") and 1 or wasRepeated("left") and -1)
  if c.isHeld then share = (GetMouse() - x - knob / 2) / travel end
  share = math.max(0, math.min(1, step and math.floor(share * 20 + 0.5 + step) / 20 or share))
  if c.isHeld or step then value = min * (1 - share) + max * share end
  local track = math.max(knob // 3, 2)
  local top = y + (height - track) // 2
  DrawRect(x, top, width, track, { color = c.look.borderColor, radius = track })
  DrawRect(x, top, knob / 2 + travel * share, track, { color = c.look.accentColor, radius = track })
  drawBox(c, x + travel * share, y + (height - knob) // 2, knob, knob, knob,
    (c.isOver or c.isHeld) and c.look.accentColor or c.look.textColor)
  return value, value ~= old
end

---The byte after the letter that `at` is in, or with -1 the one at which the letter before starts.
---@param text string
---@param at integer
---@param step integer
---@return integer
local function stepLetter(text, at, step)
  repeat at = at + step until at <= 1 or at > #text or text:byte(at) & 0xC0 ~= 0x80
  return math.max(1, math.min(at, #text + 1))
end

---@param text string
---@return string
local function edit(text)
  local at, typed = math.min(state.cursor or math.huge, #text + 1) --[[@as integer]], engine.typed()
  local from, to = at, at
  if wasRepeated("backspace") then from = stepLetter(text, at, -1) end
  if wasRepeated("delete") then to = stepLetter(text, at, 1) end
  text, at = text:sub(1, from - 1) .. typed .. text:sub(to), from + #typed
  if wasRepeated("left") then at = stepLetter(text, at, -1) end
  if wasRepeated("right") then at = stepLetter(text, at, 1) end
  at = wasPressed("home") and 1 or wasPressed("end") and #text + 1 or at
  if at ~= state.cursor then state.cursor, state.since = at, GetFrame() end
  return text
end

---The first and last bytes that fit, with the cursor among them.
---@param text string
---@param cursor integer
---@param room number
---@param written TextStyle
---@return integer first
---@return integer last
local function visiblePart(text, cursor, room, written)
  if MeasureText(text, written) <= room then return 1, #text end
  local first, after = cursor, cursor
  while first > 1
    and MeasureText(text:sub(stepLetter(text, first, -1), after - 1), written) <= room do
    first = stepLetter(text, first, -1)
  end
  while after <= #text
    and MeasureText(text:sub(first, stepLetter(text, after, 1) - 1), written) <= room do
    after = stepLetter(text, after, 1)
  end
  return first, after - 1
end

---One line of text to type in.
---@param text string
---@param x number
---@param y number
---@param width number
---@param height number
---@param style UiStyle?
---@return string text
---@return boolean isEntered True in the frame in which Enter is pressed in it.
function ui.textbox(text, x, y, width, height, style)
  check("textbox", "text:string " .. BOX, text, x, y, width, height)
  local c = control("textbox", x, y, width, height, style)
  local written, top = textStyle(c)
  local left, room = x + height * 0.3, width - height * 0.6
  text = tostring(text)
  if c.isHeld then
    local at = visiblePart(text, c.hasFocus and state.cursor or 1, room, written)
    local first = at
    while at <= #text and left + MeasureText(text:sub(first, at - 1), written)
      + written.size * 0.3 < GetMouse() do
      at = stepLetter(text, at, 1)
    end
    state.cursor = at
  end
  if c.hasFocus then text, state.typingAt = edit(text), GetFrame() end
  local first, last = visiblePart(text, c.hasFocus and state.cursor or 1, room, written)
  drawBox(c, x, y, width, height, c.look.radius, c.look.pressColor)
  DrawText(text:sub(first, last), left, top, written)
  if c.hasFocus and (GetFrame() - state.since) % 60 < 36 then
    DrawRect(left + MeasureText(text:sub(first, state.cursor - 1), written) // 1, top, 2,
      1.25 * written.size, { color = c.look.accentColor })
  end
  return text, c.hasFocus and wasPressed("enter")
end

---Whether a text box has the keyboard, so that a game can leave its own keys alone.
---@return boolean
function ui.isTyping()
  return (state.typingAt or -2) >= GetFrame() - 1
end

return ui
