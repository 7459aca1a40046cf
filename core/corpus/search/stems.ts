import { stemmer as germanStem } from "@orama/stemmers/german";
import { stem as englishStem } from "porter2";

/** Snowball's stemmers. Each takes one word in lower case. */
export const STEMMERS = { english: englishStem, german: germanStem };
