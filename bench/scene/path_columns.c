#include "path_columns.h"

#define CAMERA "(?:cam|camera)?"
#define PLACE "(?:pos|position|point|loc|location)?"

/* What goes before or after an axis's letter. Of two points, the earlier here is the eye: `c` is a
 * camera beside a target, and a centre beside an eye. */
static const char *const POINTS[] = {
    CAMERA
    "(?:cam|camera|e|eye|p|pos|position|loc|location|o|origin|from|lookfrom|src|start)" PLACE,
    "",
    "0",
    "1|a",
    "c",
    "2|b",
    CAMERA "(?:t|tgt|tar|targ|target|l|la|look|lookat|looktarget|at|to|aim|focus|focal|center|"
           "centre|interest|poi|dst|end)" PLACE};
enum { POINT_COUNT = G_N_ELEMENTS(POINTS), UNNAMED = 1 };

static const char ANGLES[] = "^" CAMERA "(?:[xyzw]?(?:yaw|pitch|roll|heading|azimuth|tilt|angle|"
                             "euler|quat|orient|theta|phi|rot).*|pan|[rq][xyzw]|q[0-3])$";

static const char DIRECTIONS[] = "^" CAMERA "(?:d|dir|direction|f|fwd|forward|lookdir)[xyz]$";
enum { ANGLE = POINT_COUNT, DIRECTION, PATTERN_COUNT };

/* Once, as a file may have any number of lines before its table. */
static GRegex *const *patterns(void) {
    static GRegex *compiled[PATTERN_COUNT];
    if (compiled[0])
        return compiled;
    for (int point = 0; point < POINT_COUNT; point++) {
        g_autofree char *text = g_strdup_printf("^(?|(?:%s)([xyz])|([xyz])(?:%s))(?:[mck]?m)?$",
                                                POINTS[point], POINTS[point]);
        compiled[point] = g_regex_new(text, 0, 0, NULL);
    }
    compiled[ANGLE] = g_regex_new(ANGLES, 0, 0, NULL);
    compiled[DIRECTION] = g_regex_new(DIRECTIONS, 0, 0, NULL);
    return compiled;
}

/* Its place in POINTS, or -1. */
static int point_named(const char *key, int *axis) {
    for (int point = 0; point < POINT_COUNT; point++) {
        g_autoptr(GMatchInfo) match = NULL;
        int start;
        if (g_regex_match(patterns()[point], key, 0, &match) &&
            g_match_info_fetch_pos(match, 1, &start, NULL)) {
            *axis = key[start] - 'x';
            return point;
        }
    }
    return -1;
}

path_columns columns_named(char *const *names) {
    path_columns columns = {0};
    size_t places[POINT_COUNT][3] = {0}; /* from 1 */
    size_t coordinates = 0;
    for (size_t i = 0; names[i]; i++) {
        g_autofree char *key = column_key(names[i]);
        int axis;
        int point = point_named(key, &axis);
        /* Plain x,y,z twice are in the order of a file with no header. */
        if (point == UNNAMED && places[point][axis])
            point++;
        if (point >= 0) {
            places[point][axis] = i + 1;
            coordinates++;
            columns.recognised++;
        } else if (g_regex_match(patterns()[ANGLE], key, 0, NULL)) {
            columns.angle = columns.angle ? columns.angle : names[i];
            columns.recognised++;
        } else {
            columns.recognised += g_regex_match(patterns()[DIRECTION], key, 0, NULL) ? 1 : 0;
        }
    }
    size_t found = 0;
    for (int point = 0; point < POINT_COUNT && found < KEY_NUMBERS; point++)
        if (places[point][0] && places[point][1] && places[point][2])
            for (int axis = 0; axis < 3; axis++)
                columns.places[found++] = places[point][axis] - 1;
    columns.is_settled = found == KEY_NUMBERS && coordinates == KEY_NUMBERS;
    return columns;
}
