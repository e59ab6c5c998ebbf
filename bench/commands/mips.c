/* `bench mips`: a mip chain, exported. */
#include "results/output.h"
#include "run/topology.h"
#include "settings.h"

#include <stdlib.h>

static void write_pngs(const char *folder, const pyramid *chain) {
    for (uint32_t level = 0; level < chain->layout.level_count; level++) {
        g_autofree char *name = g_strdup_printf("level-%u.png", level);
        png_write(stage_file(folder, name), &chain->levels[level]);
    }
    commit_files();
    remove_numbered_files(folder, "level-", chain->layout.level_count);
}

static int export_mips(const flags *given) {
    const char *out = required_out(given, "a folder, or a .ktx2 or .dds file");
    g_autofree char *lower = g_ascii_strdown(out, -1);
    void (*write_container)(FILE *, const pyramid *) = g_str_has_suffix(lower, ".ktx2") ? ktx2_write
                                                       : g_str_has_suffix(lower, ".dds") ? dds_write
                                                                                         : NULL;
    if (!g_file_test(out, G_FILE_TEST_IS_DIR) &&
        g_regex_match_simple("\\.(ktx|tga|tiff?|exr)$", lower, G_REGEX_RAW, 0))
        fail("--out: '%s' is in no format that is written; give a folder, or a .ktx2 or .dds file",
             out);
    if (!write_container)
        require_writable_folder(out);
    graze_texture_desc desc = texture_settings(given, GRAZE_WRAP_CLAMP);
    texture_source *texture = texture_open(given->operands[0]);
    graze_execution execution = execution_for(GRAZE_BACKEND_AUTO, get_topology()->threads);
    pyramid *chain =
        pyramid_build(texture_image(texture, given->format ? desc.format : texture->format), &desc,
                      GRAZE_PYRAMID_MIP, &execution);
    if (write_container) {
        write_container(stage_file(NULL, out), chain);
        commit_files();
    } else {
        write_pngs(out, chain);
    }
    printf("%s: %u levels from %ux%u, %s, %s\n", out, chain->layout.level_count, texture->width,
           texture->height, FORMAT_NAMES[chain->desc.format], COLOR_NAMES[desc.color]);
    pyramid_free(chain);
    texture_free(texture);
    return EXIT_SUCCESS;
}

const command MIPS = {
    .name = "mips",
    .operands = "IMAGE",
    .operand_count = 1,
    .flag_names = TEXTURE_FLAGS "out ",
    .summary =
        "Builds the mip chain of a PNG, a JPEG or a built-in texture, and writes it as "
        "level-0.png,\n"
        "level-1.png, ... in a folder, or as one .ktx2 or .dds file. --wrap defaults to clamp.",
    .examples = "  bench mips photo.jpg --color=srgb --kernel=kaiser --out=photo.ktx2\n"
                "  bench mips leaves.png --alpha=coverage:0.5 --out=leaves\n"
                "  bench mips tiles.png --wrap=repeat --kernel=weights:-1,5,5,-1 --out=tiles.dds\n",
    .run = export_mips};
