#include "client/stirring.h"

/* What a pose is made from, besides its entity. All are by body. */
static const uint32_t POSE_TABLES[] = { BODIES, MOTIONS, BODY_ENTITIES, SHOWINGS };

void stirring_free(Stirring* stirring)
{
    id_set_free(&stirring->pages);
    for (uint32_t kind = 0; kind < RTK_MAX_KINDS; kind++)
        ARRAY_FREE(stirring->listed_bodies[kind]);
}

static void note_entity_pages(Stirring* stirring, const Table* table, uint32_t kind, const IdSet* pages)
{
    const IdList* listed = &stirring->listed_bodies[kind];
    FOR_EACH_ID (page, pages)
        for (uint32_t slot = page * PAGE_SLOTS; slot < (page + 1) * PAGE_SLOTS; slot++) {
            const ObjectHeader* header = table_find(table, slot);
            uint32_t was = slot < listed->count ? listed->items[slot] : 0;
            if (header && !RTK_IS_NULL(header->body) && header->body.id < MAX_IDS)
                id_set_add(&stirring->pages, header->body.id / PAGE_SLOTS);
            if (was > 0)
                id_set_add(&stirring->pages, (was - 1) / PAGE_SLOTS);
        }
}

void stirring_take_note(Stirring* stirring, const Roles* roles)
{
    Table* tables = roles->match->world->tables;
    for (size_t i = 0; i < COUNT_OF(POSE_TABLES); i++) {
        id_set_add_all(&stirring->pages, &tables[POSE_TABLES[i]].changed);
        id_set_add_all(&stirring->pages, &tables[POSE_TABLES[i]].edited);
    }
    for (uint32_t kind = 0; kind < roles->match->rules->game->kind_count; kind++) {
        note_entity_pages(stirring, &tables[FIRST_KIND + kind], kind, &tables[FIRST_KIND + kind].changed);
        note_entity_pages(stirring, &tables[FIRST_KIND + kind], kind, &tables[FIRST_KIND + kind].edited);
    }
    if (roles->view) {
        id_set_add_all(&stirring->pages, &roles->view->stirred_pages);
        id_set_clear(&roles->view->stirred_pages);
    } else {
        for (uint32_t table = 0; table < roles->match->rules->table_count; table++)
            id_set_clear(&tables[table].changed);
    }
}

void stirring_add_all(Stirring* stirring, const Roles* roles)
{
    for (uint32_t page = 0; page < roles->match->world->tables[BODIES].pages.count; page++)
        id_set_add(&stirring->pages, page);
}

void stirring_note_entity(Stirring* stirring, rtk_entity entity, rtk_body body)
{
    IdList* listed = &stirring->listed_bodies[entity.id / MAX_IDS];
    if (entity.id % MAX_IDS >= listed->count)
        ARRAY_RESIZE(*listed, entity.id % MAX_IDS + 1);
    listed->items[entity.id % MAX_IDS] = body.id + 1;
}

bool page_is_at_rest(const Roles* roles, uint32_t page, uint32_t tick)
{
    for (size_t i = 0; i < COUNT_OF(POSE_TABLES); i++) {
        const Table* table = &roles->match->world->tables[POSE_TABLES[i]];
        const Chunk* newest = table_page(table, page)->saved;
        if ((newest && newest->tick >= tick) || id_set_has(&table->edited, page))
            return false;
    }
    const Track* tracks = roles->view ? tracks_page(&roles->view->tracks, MOTION_STREAM, page) : NULL;
    for (uint32_t slot = 0; tracks && slot < PAGE_SLOTS; slot++)
        if (tracks[slot].count > 0 && track_version(&tracks[slot], 0)->tick >= tick)
            return false;
    return true;
}
