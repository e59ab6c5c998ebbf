/* The sets of cases, as tables: which inputs each has, and which contenders are called how on each.
 * select.c lists their cases in the tables' order. */
#ifndef BENCH_CASES_SETS_H
#define BENCH_CASES_SETS_H

#include "case.h"

/* Bits, so that a row can be in several. */
typedef enum case_set { SET_QUICK = 1, SET_DEFAULT = 2, SET_FULL = 4, SET_GATE = 8 } case_set;

/* What can leave a row out. */
enum {
    /* The user has chosen this by a flag, and so gets no other. */
    GIVEN_TEXTURE = 1 << 0,
    GIVEN_SCENE = 1 << 1,
    GIVEN_SIZE = 1 << 2,
    GIVEN_KERNEL = 1 << 3,
    GIVEN_SETTING = 1 << 4, /* any of a texture's, the kernel included */
    GIVEN_CALL = 1 << 5,    /* --batch or --uv */
    /* The set is the quick or the default one, and the filter has found cases without the row. */
    SHORT_RUN = 1 << 6,
    SHORT_RUN_OF_GIVEN_TEXTURE = 1 << 7,
    /* The input is not the first in its list of these. */
    LATER_TEXTURE = 1 << 8,
    LATER_SCENE = 1 << 9,
    LATER_KERNEL = 1 << 10,
    /* Its texture is the user's or a mesh's, so no built-in can take its place. */
    FIXED_TEXTURE = 1 << 11,
    /* No texture or scene that the user has given is a cube map's. */
    NO_CUBE_GIVEN = 1 << 12,

    GIVEN_INPUT = GIVEN_TEXTURE | GIVEN_SCENE,
    GIVEN_ANY = GIVEN_INPUT | GIVEN_SETTING | GIVEN_CALL
};

typedef struct contender_list {
    const char *built_in; /* "family/name", each between spaces; NULL for all */
    enum { NO_PLUGINS, LIBRARY_PLUGINS, ALL_PLUGINS } plugins; /* `self` is the library */
    bool every_n;                                              /* or only the largest */
    /* Those of them that also run in the fast layout, without --layout. */
    const struct contender_list *in_both_layouts;
} contender_list;

/* An input with other settings. What it leaves at the default is the texture's own. */
typedef struct variant {
    const char *texture; /* NULL for the input's own, which also stands in if the user gave it */
    graze_texture_desc desc;
} variant;

/* Some contenders, called in one way. */
typedef struct case_row {
    uint32_t sets, unless;
    const contender_list *contenders;
    /* They run on the input itself, or on each of these. */
    const variant *variants;
    size_t variant_count;
    /* Beside a peer that computes its own UVs, these are also timed doing that. */
    const contender_list *with_plane_uvs;
    /* Without --pyramid, the filters that have a dense twin also run that, from this N up. */
    uint32_t least_dense_n;
    /* By default they are given whole frames of arrays. */
    uint32_t batches[4];
    uv_source uv;
    bool is_called_as_given;  /* by --batch and --uv */
    bool on_file_levels;      /* in place of built ones, where the texture's file has any */
    bool plane_uvs_need_srgb; /* those cases are only for 8-bit sRGB */
    bool is_brief;            /* on the best back end and one thread, unless flags name others */
    bool is_asked_for;        /* so a case that cannot run gets a note */
} case_row;

/* Each texture on each scene, under each mip kernel, with the same rows of cases. --texture and
 * --scene replace the lists, which end with NULL. Builds have no scene. */
typedef struct input_row {
    uint32_t sets, unless;
    const char *textures[10], *scenes[4];
    const case_row *cases;
    size_t case_count;
    bench_viewport viewport; /* in place of the usual one */
    bool has_every_scene;    /* that is built in */
    bool too_large_for_truth;
    bool has_cubes; /* it takes only those of the given textures and scenes, and other rows the rest
                     */
} input_row;

extern const input_row INPUT_ROWS[];
extern const size_t INPUT_ROW_COUNT;

#endif
