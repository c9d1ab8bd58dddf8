/* --data: loads the maps and worlds at the start, and keeps their files up to date. */
#ifndef DAEMON_STORAGE_STORAGE_H
#define DAEMON_STORAGE_STORAGE_H

/* Made by api_service_open_data. */
typedef struct storage storage;

/* NULL is allowed. */
void storage_close(storage *self);

#endif
