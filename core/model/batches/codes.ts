// Apart from the rest, since every command of the command line loads these.

/** The code of an ask whose answer has yet to come, and of the run that waits for it. */
export const IN_BATCH = "IN_BATCH";
/** The code of a run whose batch would leave too little of a cap while others are open. */
export const BATCH_ROOM = "BATCH_ROOM";
export const BATCH_CODES = [IN_BATCH, BATCH_ROOM];
