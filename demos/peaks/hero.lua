-- The panda: it runs, jumps, and is followed by the camera.
local game = require("game")
local sounds = require("sounds")

local SPEED, GRIP = 6, 12
local JUMP, GRAVITY = 9.5, 24
local GRACE = 0.12 -- Seconds by which a jump may be early, or late.
local VIEW, PORTRAIT = Vec3(0, 4.6, 8), Vec3(-0.6, 0.9, 3.6)

---@class Hero
---@field entity Entity
---@field model Entity
---@field camera Entity
---@field velocity Vec3
---@field home Vec3 Where it comes back to after a fall.
---@field focus Vec3 What the camera looks at.
---@field airborne number Seconds since it stood,
---@field asked number and since it was asked to jump.
---@field dazed number Seconds until it can run again.
---@field clip string

-- luacheck: globals Bounce Hurt

---@param self Hero
function Init(self)
  self.model, self.camera = assert(self.entity:Find("model")), CreateCamera("view")
  self.velocity, self.airborne, self.asked, self.clip = Vec3(), 0, GRACE, ""
  self.home, self.dazed = self.entity:GetPosition(), 0
  self.focus = self.home
  LateUpdate(self, 1)
end

---@param less Key
---@param more Key
---@return number
local function keys(less, more)
  return (IsKeyDown(more) and 1 or 0) - (IsKeyDown(less) and 1 or 0)
end

---@return Vec3
local function steering()
  local way = Vec3(keys("a", "d") + keys("left", "right") + GetGamepadAxis("leftx"), 0,
    keys("w", "s") + keys("up", "down") + GetGamepadAxis("lefty"))
  return way / math.max(way:Length(), 1)
end

---@param self Hero
---@param clip string
local function animate(self, clip)
  if clip ~= self.clip then
    self.clip = clip
    self.model:PlayAnimation(clip, { fade = 0.15, loop = clip ~= "Jump",
      time = clip == "Jump" and 0.2 or 0, speed = clip == "Run" and 1.5 or 1 })
  end
end

---@param self Hero
---@param speed number Upwards.
function Bounce(self, speed)
  self.velocity = Vec3(self.velocity.x, speed, self.velocity.z)
  self.airborne, self.asked, self.clip = GRACE, GRACE, ""
  self.entity:Emit(8)
end

---@param self Hero
function Hurt(self)
  PlaySound(sounds.fall)
  self.entity:SetPosition(self.home)
  self.velocity, self.dazed = Vec3(), 0.4
  self.entity:Emit(30)
  LateUpdate(self, 1)
end

---@param self Hero
---@param dt number
function Update(self, dt)
  if game.state == "paused" then return end
  local isPlaying = game.state == "playing"
  self.dazed = self.dazed - dt
  local wanted = isPlaying and self.dazed < 0 and steering() * SPEED or Vec3()
  local run = Vec3(self.velocity.x, 0, self.velocity.z):Lerp(wanted, 1 - math.exp(-GRIP * dt))

  local isAsked = isPlaying and (WasKeyPressed("space") or WasGamepadPressed("a"))
  self.asked = isAsked and 0 or self.asked + dt
  if self.asked < GRACE and self.airborne < GRACE then
    PlaySound(sounds.jump)
    Bounce(self, JUMP)
  end

  -- Half of the frame's fall comes before the move, so a jump is the same at any frame rate.
  local rise, before = self.velocity.y - GRAVITY * dt / 2, self.entity:GetPosition().y
  local isStanding = self.entity:MoveAndSlide((run + Vec3(0, rise, 0)) * dt)
  local hasHitHead = rise > 0 and self.entity:GetPosition().y - before < rise * dt / 2
  self.velocity = run + Vec3(0, (isStanding or hasHitHead) and 0 or rise - GRAVITY * dt / 2, 0)
  self.airborne = isStanding and 0 or self.airborne + dt
  if self.entity:GetPosition().y < self.home.y - 10 then Hurt(self) end

  local facing = isPlaying and run or PORTRAIT
  if facing:Length() > 0.5 then
    local turn = QuatFromEuler(0, math.deg(math.atan(facing.x, facing.z)), 0)
    self.model:SetRotation(QuatFromEuler(self.model:GetRotation()):Lerp(turn, 1 - 0.00001 ^ dt))
  end
  animate(self, game.state == "title" and "Wave" or game.state == "won" and "Dance"
    or self.airborne >= GRACE and "Jump" or run:Length() > 1 and "Run" or "Idle")
end

---@param self Hero
---@param dt number
function LateUpdate(self, dt)
  local isPortrait = game.state == "title" or game.state == "won"
  local aim = isPortrait and Vec3(-1, 0.8, 0) or Vec3(0, 0.8, -1.5)
  local blend = 1 - math.exp(-6 * dt)
  self.focus = self.focus:Lerp(self.entity:GetPosition() + aim, blend)
  local from = self.focus + (isPortrait and PORTRAIT or VIEW)
  self.camera:SetPosition(self.camera:GetPosition():Lerp(from, blend))
  self.camera:LookAt(self.focus)
end
