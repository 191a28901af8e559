/* The poses that a game is given, in id order. They are kept from frame to frame, and replaced a page at a time. */
#pragma once

#include "box2d/base/id_set.h"

#include <retick/client.h>

/* Some poses, and those of the list that they replace. */
typedef struct {
    uint32_t old_start, old_end;
    uint32_t fresh_start, new_start, count;
} Splice;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(rtk_pose) poses;
    ARRAY(rtk_pose) fresh; /* push a page's new poses here, and then end the page */
    ARRAY(Splice) splices;
} PoseList;

void pose_list_free(PoseList* list);

/* Pages come in rising order. */
void pose_list_end_page(PoseList* list, uint32_t page);

/* Puts them all in their places. Others move only if a page before them has gained or lost a body. */
void pose_list_commit(PoseList* list);
