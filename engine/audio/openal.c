#include "audio/openal.h"
#include "audio/clip.h"
#include "platform/process.h"
#include "platform/streams.h"

bool orr_openal_open(OrrOpenAl *al, const char *config, OrrError *err) {
    static const ALCint for_file[] = {ALC_FREQUENCY,
                                      ORR_MIX_RATE,
                                      ALC_FORMAT_CHANNELS_SOFT,
                                      ALC_STEREO_SOFT,
                                      ALC_FORMAT_TYPE_SOFT,
                                      ALC_SHORT_SOFT,
                                      0};
    if (config)
        orr_environment_set("ALSOFT_CONF", config);
    if (!ORR_LIBRARY_BIND(al, ORR_OPENAL_FUNCTIONS, "openal", 1, err))
        return false;
    int muted = orr_streams_mute_errors(); /* Each sound server that is not there complains. */
    al->device = config ? al->alcLoopbackOpenDeviceSOFT(NULL) : al->alcOpenDevice(NULL);
    al->context = al->device ? al->alcCreateContext(al->device, config ? for_file : NULL) : NULL;
    orr_streams_unmute_errors(muted);
    return al->context || ORR_FAIL(err, ORR_ERROR_SYSTEM, "no audio device can be opened");
}

void orr_openal_close(OrrOpenAl *al) {
    if (al->context) {
        al->alcSetThreadContext(NULL);
        al->alcDestroyContext(al->context);
    }
    if (al->device)
        al->alcCloseDevice(al->device);
}
