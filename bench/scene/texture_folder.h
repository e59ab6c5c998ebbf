/* A folder given as a texture stands for the images in it. */
#ifndef BENCH_SCENE_TEXTURE_FOLDER_H
#define BENCH_SCENE_TEXTURE_FOLDER_H

/* The specs, with each folder replaced by the images in and below it, in order of their paths. */
char **list_texture_folders(char **specs);

#endif
