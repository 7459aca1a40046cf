import type { Area } from "../base/parts.ts";
import { resumeStuck, stageEnding } from "./stuck.ts";

export const workArea: Area = { runEndings: [stageEnding], waiters: [resumeStuck] };
