/* Listing and fetching recordings and incidents. */
#include "server/admin/admin.h"
#include "server/archive/retention.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    uv_work_t work;
    Call* call;
    json_t* list;
} Survey;

static bool is_for_incidents(const Call* call)
{
    return strstr(call->route->path, INCIDENTS_FOLDER) != NULL;
}

/* There may be a million, and hellos must not wait for them. */
static void list_on_a_thread(uv_work_t* work)
{
    Survey* survey = work->data;
    ArchivedFiles files = { 0 };
    list_archive(
        survey->call->supervisor->folder.text, is_for_incidents(survey->call) ? FILE_INCIDENT : FILE_RECORDING, &files);
    FOR_EACH (file, files)
        json_array_append_new(survey->list,
            json_pack("{s:s, s:I, s:I}", "name", file->name.text, "bytes", (json_int_t)file->size, "written",
                (json_int_t)(file->written_ns / 1000000000)));
    ARRAY_FREE(files);
}

static void on_listed(uv_work_t* work, int status)
{
    (void)status;
    Survey* survey = work->data;
    call_answer(survey->call, 200,
        json_pack("{s:o}", is_for_incidents(survey->call) ? "incidents" : "recordings", survey->list));
    memory_free(survey);
}

void list_files(Call* call)
{
    Survey* survey = NEW(Survey);
    *survey = (Survey) { { .data = survey }, call, json_array() };
    uv_queue_work(&call->supervisor->loop, &survey->work, list_on_a_thread, on_listed);
}

void send_file(Call* call)
{
    FilePath path =
        path_in(call->supervisor->folder.text, is_for_incidents(call) ? INCIDENTS_FOLDER "/%s" : "%s", call->name);
    int descriptor = is_archived_name(call->name) ? open(path.text, O_RDONLY | O_CLOEXEC | O_NOFOLLOW) : -1;
    struct stat status;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        call_answer_file(call, descriptor, (uint64_t)status.st_size);
        return;
    }
    if (descriptor >= 0)
        close(descriptor);
    call_fail(call, &(rtk_error) { RTK_ERROR_HANDLE, "there is no such file" });
}
