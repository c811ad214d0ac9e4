/* Private to audio/. An OpenAL device and its context. */
#pragma once
#include "platform/library.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>

/* clang-format off */
#define ORR_OPENAL_FUNCTIONS(X)                                                                    \
    X(alcOpenDevice) X(alcCloseDevice) X(alcCreateContext) X(alcDestroyContext)                    \
    X(alcSetThreadContext) X(alcLoopbackOpenDeviceSOFT) X(alcRenderSamplesSOFT) X(alListenerfv)    \
    X(alGenSources) X(alDeleteSources) X(alSourcei) X(alSourcef) X(alSourcefv) X(alGetSourcei)     \
    X(alSourcePlay) X(alSourceStop) X(alSourceQueueBuffers) X(alSourceUnqueueBuffers)              \
    X(alGenBuffers) X(alDeleteBuffers) X(alBufferData)
/* clang-format on */

typedef struct OrrOpenAl {
    struct {
        ORR_OPENAL_FUNCTIONS(ORR_LIBRARY_MEMBER)
    };
    ALCdevice *device;
    ALCcontext *context;
} OrrOpenAl;

/* `config` is as for orr_mixer_create. Close it even if this fails. */
bool orr_openal_open(OrrOpenAl *al, const char *config, OrrError *err);
void orr_openal_close(OrrOpenAl *al);
