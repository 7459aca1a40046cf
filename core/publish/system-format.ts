import type { Maker } from "./page-formats.ts";

type CapName =
  | "articlesPerDay"
  | "profilesPerDay"
  | "mailsPerDay"
  | "outreachPerDay"
  | "moneyPerRun"
  | "moneyPerDay"
  | "moneyPerMonth";

/** What a person has laid down. A change to any of it calls for a release. */
export interface SystemFacts {
  tasks: { name: string; summary: string; lang?: string; schedule?: string; off?: true }[];
  currency: string;
  caps: Record<CapName, number>;
  windows: Record<"outreach" | "replies" | "interviews", { from: string; to: string; workingDaysOnly: boolean }>;
  /** The kinds of work of which a person checks only one in five, and since when. Left out if there is none. */
  allowances?: { kind: string; since: string }[];
  /** Each in Markdown. */
  rules: string[];
  lessons: { task: string; text: string }[];
}

/** The answer of `/api/agent-status`: counts by name, and nothing else. */
export interface AgentStatus {
  generatedAt: string;
  last24Hours: Record<string, number>;
  total: Record<string, number>;
}

export interface PublicChange {
  at: string;
  by: Maker;
  kind: "settings" | "playbook" | "rule" | "template" | "page" | "theme" | "lesson" | "switch" | "article" | "profile";
  /** A document's or a task's name, or a page's path. */
  name: string;
  what: "added" | "changed" | "deleted" | "off" | "on";
}

/** What changes by itself. It travels with a release and never causes one. */
export interface SystemFigures {
  /** In the last 7 days, by task. */
  runs: Record<string, number>;
  status: AgentStatus;
  changes: PublicChange[];
}

export type SystemReport = SystemFacts & SystemFigures;
