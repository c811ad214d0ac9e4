/* The built-in components and settings. Each is declared in the file of its name, and an auxiliary
 * component beside the code that uses it. */
#pragma once
#include "reflect/field.h"
#include "scene/components/camera.h"
#include "scene/components/environment.h"
#include "scene/components/light.h"
#include "scene/components/material.h"
#include "scene/components/mesh.h"
#include "scene/components/net.h"
#include "scene/components/render.h"
#include "scene/components/window.h"
#include "world/components.h"

/* Every world lists these first, in this order, so that their ids are constants. */
#define ORR_BUILTIN_COMPONENTS(X)                                                                  \
    X(TRANSFORM, transform)                                                                        \
    X(MESH, mesh)                                                                                  \
    X(MATERIAL, material)                                                                          \
    X(MATERIAL_LAYERS, material_layers)                                                            \
    X(MATERIAL_MAPPINGS, material_mappings)                                                        \
    X(MATERIAL_SHADER, material_shader)                                                            \
    X(MODEL_LINK, model_link)                                                                      \
    X(MORPH, morph)                                                                                \
    X(LIGHT, light)                                                                                \
    X(CAMERA, camera)                                                                              \
    X(NET, net)                                                                                    \
    X(ENVIRONMENT, environment)                                                                    \
    X(RENDER, render)                                                                              \
    X(CLIENT_SCRIPT, client_script)                                                                \
    X(RENDER_EFFECT, render_effect)                                                                \
    X(VIEW_TEXTURES, view_textures)                                                                \
    X(WINDOW, window)

#define ORR_COMPONENT_ID(ID, name) ORR_COMPONENT_##ID,
enum { ORR_BUILTIN_COMPONENTS(ORR_COMPONENT_ID) ORR_BUILTIN_COMPONENT_COUNT };
#undef ORR_COMPONENT_ID

#define ORR_COMPONENT_EXTERN(ID, name) extern const OrrComponentType orr_##name##_type;
ORR_BUILTIN_COMPONENTS(ORR_COMPONENT_EXTERN)
#undef ORR_COMPONENT_EXTERN

extern const OrrModule orr_components_module;
