import type { Area } from "../base/parts.ts";
import { failureEnding } from "./failures.ts";
import { hurryRun, listRuns, showRun, stopRun } from "./operations/runs.ts";
import { crowdedSchedule, scheduleTask } from "./operations/schedule.ts";
import { showStatus } from "./operations/status.ts";
import { FIXED_SWITCHES, listSwitches, showBacklog, switchOff, switchOn } from "./operations/switches.ts";
import { listTasks, runTask } from "./operations/tasks.ts";
import { playbookDocument } from "./playbooks/check.ts";
import { finish } from "./playbooks/finish.ts";
import { always } from "./playbooks/probe.ts";
import { playbookWording, publicWording } from "./playbooks/wording.ts";
import { scheduleSweep } from "./schedule.ts";
import { doubtfulSettings } from "./settings-warnings.ts";
import { capEnding } from "./spent-caps.ts";
import { runSweep } from "./supervise.ts";
import { resumeRuns } from "./waiting.ts";

export const runsArea: Area = {
  operations: [
    showStatus,
    listTasks,
    runTask,
    scheduleTask,
    listRuns,
    showRun,
    stopRun,
    hurryRun,
    listSwitches,
    switchOff,
    showBacklog,
    switchOn,
    finish,
  ],
  switches: FIXED_SWITCHES,
  documentKinds: [playbookDocument, playbookWording, publicWording, doubtfulSettings, crowdedSchedule],
  runEndings: [failureEnding, capEnding],
  waiters: [resumeRuns],
  probes: [always],
  sweeps: [scheduleSweep, runSweep],
};
