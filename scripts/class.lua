-- Classes with single inheritance. An entity script may return one.
--
--   local Ghost = require("class")(Monster)
--   function Ghost:Init()
--     Ghost.super.Init(self)
--   end
--   local ghost = Ghost() -- Makes an instance, and passes the arguments to Init.

---@class Class
---@field super any Its parent. Name the class, not self: `Ghost.super.Update(self, dt)`.
---@field Init function?
---@overload fun(...): any

-- The engine notes the arguments, so that a save can run Init again. A copy of this file gets none.
local engine = ...
local constructing = engine and engine.constructing or function() end ---@type function

---@param Class Class
---@param ... any
---@return table
local function construct(Class, ...)
  local self = setmetatable({}, Class --[[@as table]])
  local _ <close> = constructing(self, ...)
  if Class.Init then
    Class.Init(self, ...)
  end
  return self
end

---Whether it is an instance of the class, or of one that inherits from it.
---@param self table
---@param Class table
---@return boolean
local function isA(self, Class)
  local own = getmetatable(self)
  while own and own ~= Class do
    own = rawget(own, "super")
  end
  return own ~= nil
end

---Makes a class.
---@param ... table The class to inherit from, if any.
---@return any
local function class(...)
  local parent = ...
  if select("#", ...) > 0 and type(parent) ~= "table" then
    error("class: argument 1 (parent): expected a class or nothing, got " .. type(parent), 2)
  end
  local Class = { super = parent, IsA = not parent and isA or nil }
  -- Lua does not look for operators through __index, so they are copied.
  for key, value in pairs(parent or {}) do
    if type(key) == "string" and key:sub(1, 2) == "__" then
      Class[key] = value
    end
  end
  Class.__index = Class
  return setmetatable(Class, { __index = parent, __call = construct })
end

return class
