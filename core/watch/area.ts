import { commitments, reports, trafficDays, watches } from "../../d1/schema/watch.ts";
import type { Area } from "../base/parts.ts";
import { commitmentHolding, overduePromises } from "./commitments/commitments.ts";
import { closeCommitment, listCommitments } from "./commitments/operations.ts";
import { buildFixer } from "./healer/fixer.ts";
import { deployHealer } from "./healer/healer.ts";
import { canary } from "./monitor/canary.ts";
import { alarmSweep, fireMonitor } from "./monitor/watchdog.ts";
import { sessionReaper } from "./reaper/reaper.ts";
import { dailyReport } from "./reports/daily.ts";
import { listReports } from "./reports/send.ts";
import { weeklySummary } from "./reports/weekly.ts";
import { articlesToRefresh } from "./traffic/refresh.ts";
import { showTraffic, traffic, trafficTool } from "./traffic/traffic.ts";
import { worklistSources } from "./worklist/sources.ts";
import { listWorklist } from "./worklist/worklist.ts";

export const watchArea: Area = {
  operations: [listWorklist, listCommitments, closeCommitment, listReports, showTraffic],
  tasks: [fireMonitor, sessionReaper, canary, deployHealer, traffic],
  routines: [dailyReport, weeklySummary, buildFixer],
  sweeps: [alarmSweep],
  tools: [trafficTool],
  probes: [articlesToRefresh],
  worklistSources: [...worklistSources, overduePromises],
  personalData: [commitmentHolding],
  survivors: [() => [commitments, reports, trafficDays, watches].map((table) => ({ table, keeps: "rows" }))],
  survivingSubjects: [commitments],
};
