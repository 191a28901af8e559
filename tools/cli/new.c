#include "box2d/base/error.h"
#include "box2d/base/memory.h"
#include "server/cli/game_files.h"
#include "server/pages/embed.h"
#include "tools/cli/commands.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The starter works as it stands, so what is replaced in it are real values. */
#define STARTER_NAME "mygame"
#define STARTER_PREFIX "/usr/local"

EMBED_TEXT(STARTER_README, "tools/starter/README.md");
EMBED_TEXT(STARTER_GAME_H, "tools/starter/game.h");
EMBED_TEXT(STARTER_GAME, "tools/starter/game.c");
EMBED_TEXT(STARTER_SCENE, "tools/starter/scene.json");
EMBED_TEXT(STARTER_CLIENT, "tools/starter/client.c");
EMBED_TEXT(STARTER_SCREEN_H, "tools/starter/screen.h");
EMBED_TEXT(STARTER_SCREEN, "tools/starter/screen.c");
EMBED_TEXT(STARTER_MAKEFILE, "tools/starter/Makefile");
EMBED_TEXT(STARTER_CMAKE, "tools/starter/CMakeLists.txt");
EMBED_TEXT(STARTER_IGNORE, "tools/starter/.gitignore");

static const struct {
    const char *name, *text;
} FILES[] = {
    { "README.md", STARTER_README },
    { "game.h", STARTER_GAME_H },
    { "game.c", STARTER_GAME },
    { "scene.json", STARTER_SCENE },
    { "client.c", STARTER_CLIENT },
    { "screen.h", STARTER_SCREEN_H },
    { "screen.c", STARTER_SCREEN },
    { "Makefile", STARTER_MAKEFILE },
    { "CMakeLists.txt", STARTER_CMAKE },
    { ".gitignore", STARTER_IGNORE },
};

typedef struct {
    const char* name;
    char prefix[PATH_MAX];
} Project;

typedef struct {
    char text[RTK_MAX_NAME_BYTES + 32];
} ProjectPath;

static bool check_name(const char* name, rtk_error* error)
{
    return (name[0] >= 'a' && name[0] <= 'z' && is_plain_game_name(name) && strlen(name) <= RTK_MAX_NAME_BYTES)
        || FAIL(error, RTK_ERROR_ARGUMENT,
            "\"%.80s\" cannot name a game: start with a small letter, and use up to %d of a-z, 0-9, _ and -", name,
            RTK_MAX_NAME_BYTES);
}

/* No one spelling of these would get through make, the shell, pkg-config, CMake and the linker. */
static bool check_prefix(char* prefix, rtk_error* error)
{
    return (text_make_printable(prefix) && !strpbrk(prefix, "\"'`$#\\;:,()&|<>*?"))
        || FAIL(error, RTK_ERROR_ARGUMENT,
            "a build file cannot name the folder that retick is in, %s: move it to one without punctuation", prefix);
}

static ProjectPath path_of(const Project* project, size_t file)
{
    ProjectPath path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s", project->name, FILES[file].name);
    return path;
}

static bool skip(const char** text, const char* word)
{
    bool is_there = strncmp(*text, word, strlen(word)) == 0;
    *text += is_there ? strlen(word) : 0;
    return is_there;
}

static bool write_file(const Project* project, const char* path, const char* text, rtk_error* error)
{
    FILE* file = fopen(path, "wx");
    while (file && *text) {
        if (skip(&text, STARTER_NAME))
            (void)fputs(project->name, file);
        else if (skip(&text, STARTER_PREFIX))
            (void)fputs(project->prefix, file);
        else
            (void)fputc(*text++, file);
    }
    bool is_written = file && !ferror(file);
    return (file && fclose(file) == 0 && is_written)
        || FAIL(error, RTK_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

static bool write_project(const Project* project, rtk_error* error)
{
    if (mkdir(project->name, 0777) != 0)
        return errno == EEXIST
            ? FAIL(error, RTK_ERROR_ARGUMENT, "%s is already here, and was left as it is", project->name)
            : FAIL(error, RTK_ERROR_SYSTEM, "cannot make the folder %s: %s", project->name, strerror(errno));
    bool is_written = true;
    for (size_t i = 0; is_written && i < COUNT_OF(FILES); i++)
        is_written = write_file(project, path_of(project, i).text, FILES[i].text, error);
    if (is_written)
        return true;
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        unlink(path_of(project, i).text);
    rmdir(project->name);
    return false;
}

int command_new(int argc, char** argv)
{
    Project project = { 0 };
    const CommandLine command = { "retick new",
        "Writes a small game into a new folder NAME: rules with a bot, a scene, a client, and build files that test, "
        "serve and play it with this copy of retick.\vExample: retick new sumo && make -C sumo test",
        "NAME", .operand = &project.name };
    options_parse(&command, argc, argv);

    rtk_error error;
    if (!check_name(project.name, &error) || !find_prefix(project.prefix, sizeof project.prefix, &error)
        || !check_prefix(project.prefix, &error) || !write_project(&project, &error))
        return report_error(command.name, &error);
    printf("Your game is in %s/, and its rules in game.c. Next:\n\n"
           "  cd %s\n"
           "  make play     # against bots, in a window\n"
           "  make serve    # or on a server, with ./client in another terminal\n"
           "  make test     # check that it rolls back exactly\n",
        project.name, project.name);
    return 0;
}
