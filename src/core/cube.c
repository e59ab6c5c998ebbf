#include "cube.h"

static const uint8_t CUBE_EDGES[GRAZE_CUBE_FACES * FACE_EDGES] = {EDGES_OF_X_AND_Y, EDGES_OF_Z};

cube_point graze_fold_point(cube_point point, int side) {
    int x = clamp_int(point.x, -FACES_AROUND * side, (1 + FACES_AROUND) * side);
    int y = clamp_int(point.y, -FACES_AROUND * side, (1 + FACES_AROUND) * side);
    for (int face = point.face;;) {
        int past_x = max_int(-x, x - side), past_y = max_int(-y, y - side);
        int depth = max_int(past_x, past_y);
        if (depth <= 0)
            return (cube_point){face, x, y};
        bool crosses_v = past_y > past_x;
        int met =
            CUBE_EDGES[face * FACE_EDGES + (crosses_v ? TOP_EDGE + (y > 0) : LEFT_EDGE + (x > 0))];
        int along = clamp_int(crosses_v ? x : y, 0, side);
        along = met & EDGE_REVERSED ? side - along : along;
        int across = met & RIGHT_EDGE ? side - depth : depth;
        face = met >> NEIGHBOUR_SHIFT;
        x = met & TOP_EDGE ? along : across;
        y = met & TOP_EDGE ? across : along;
    }
}
