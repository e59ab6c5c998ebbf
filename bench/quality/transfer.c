#include "transfer.h"

#include "image/formats.h"

#include <math.h>

double *linear_table(graze_format format, graze_color color) {
    unsigned top = largest_code(format);
    double *table = g_new(double, top + 1);
    for (unsigned code = 0; code <= top; code++) {
        double unit = (double)code / top;
        table[code] = color == GRAZE_COLOR_LINEAR ? code / (top / 255.0)
                      : unit <= 0.04045           ? 255 * unit / 12.92
                                                  : 255 * pow((unit + 0.055) / 1.055, 2.4);
    }
    return table;
}

double encode_linear(double linear, graze_color color) {
    if (color == GRAZE_COLOR_LINEAR)
        return linear;
    return linear <= 255 * 0.0031308 ? 12.92 * linear
                                     : 255 * (1.055 * pow(linear / 255, 1 / 2.4) - 0.055);
}
