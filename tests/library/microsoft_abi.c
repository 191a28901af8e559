/* Compiled as Microsoft's compiler would, and with no C library, to see structs cross into the DLL and back. */
#include <retick/client.h>

int _fltused; /* its compiler refers to this wherever floats are used */

int start(void);

int start(void)
{
    rtk_error error;
    rtk_world_desc world_desc = rtk_world_defaults();
    rtk_world* world = rtk_world_create(&world_desc, &error);
    rtk_body_desc desc = rtk_body_defaults();
    rtk_body body = rtk_body_create(world, &desc);
    rtk_body_set_velocity(world, body, (rtk_vec2) { 3, 0 });
    for (int tick = 0; tick < 60; tick++)
        rtk_world_step(world);
    rtk_vec2 at = rtk_body_position(world, body);
    rtk_world_destroy(world);
    bool has_fallen = at.x > 2.9f && at.x < 3.1f && at.y > -5.1f && at.y < -4.9f;
    /* Success is a number that no crash would give. */
    return has_fallen && !rtk_client_open(NULL, &error) && error.code == RTK_ERROR_ARGUMENT ? 42 : 1;
}
