/* `bench mips`: a mip chain, exported. */
#include "results/output.h"
#include "run/topology.h"
#include "settings.h"

#include <stdlib.h>

static void stage_pngs(output_folder *folder, const pyramid *chain) {
    for (uint32_t level = 0; level < chain->layout.level_count; level++) {
        g_autofree char *name = numbered_file(RESULT_MIP_CHAIN, level);
        png_write(stage_file(folder, name), &chain->levels[level]);
    }
}

static output_folder *folder_for_levels(const char *out, const texture_source *texture) {
    bool is_folder = g_file_test(out, G_FILE_TEST_IS_DIR);
    if (!is_folder && has_suffix(out, UNWRITTEN_TEXTURES))
        fail("--out: '%s' is in no format that is written; give a folder, or a .ktx2 or .dds file",
             out);
    output_folder *folder = output_folder_new(out, RESULT_MIP_CHAIN,
                                              g_bit_storage(MAX(texture->width, texture->height)));
    if (has_suffix(out, "png|" UNWRITTEN_PICTURES))
        warn("%s will be a folder, with a PNG for each level; for one file, end --out in .ktx2 or "
             ".dds",
             out);
    return folder;
}

static int export_mips(const flags *given) {
    const char *out = required_out(given, "a folder, or a .ktx2 or .dds file");
    void (*write_container)(FILE *, const pyramid *) = has_suffix(out, "ktx2")  ? ktx2_write
                                                       : has_suffix(out, "dds") ? dds_write
                                                                                : NULL;
    graze_texture_desc desc = texture_settings(given, GRAZE_WRAP_CLAMP);
    texture_source *texture = texture_open(given->operands[0]);
    output_folder *folder = write_container ? NULL : folder_for_levels(out, texture);
    if (write_container)
        check_named_file(out);
    graze_execution execution = execution_for(GRAZE_BACKEND_AUTO, get_topology()->threads);
    pyramid *chain =
        pyramid_build(texture_image(texture, given->format ? desc.format : texture->format), &desc,
                      GRAZE_PYRAMID_MIP, &execution);
    if (write_container)
        write_container(stage_named_file(out), chain);
    else
        stage_pngs(folder, chain);
    commit_files(folder);
    g_clear_pointer(&folder, output_folder_free);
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
