/* A cube map of a cloudy sky over striped ground. */
#ifndef SKY_H
#define SKY_H

#include <graze/graze.h>

graze_status make_sky(graze_texture **cube);

#endif
