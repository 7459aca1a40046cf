/** Whether a source id is that of a glossary entry's wording. */
export const isEntryId = (id: string): boolean => id.startsWith("g_");
