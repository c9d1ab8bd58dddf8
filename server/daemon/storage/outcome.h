/* What became of a change that was to be put on the disk. */
#ifndef DAEMON_STORAGE_OUTCOME_H
#define DAEMON_STORAGE_OUTCOME_H

typedef enum change_outcome {
    CHANGE_REFUSED,  /* the old version stands, and the error is set */
    CHANGE_STORED,   /* the new version stands, and the disk has confirmed it */
    CHANGE_UNSTORED, /* the new version stands, but no disk has confirmed it */
} change_outcome;

#endif
