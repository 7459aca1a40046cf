import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { messageOf } from "../core/base/refusal.ts";
import { readText } from "./inspect-article.ts";
import { CommandError } from "./output.ts";

const LABELS = ["supported", "partially_supported", "not_supported", "unsupported", "contradicted"] as const;

const labelled = z.object({
  claim: z.string().trim().min(1).max(2000),
  label: z.enum(LABELS),
  source_file: z.string().min(1),
  language: z.string().default("en"),
  source_language: z.string().nullish(),
  context: z.string().default(""),
});
export type LabelledClaim = z.infer<typeof labelled>;

/** A file's claims, with the paths of their sources resolved. One bad line refuses the file, before anything is spent. */
export async function readLabelledClaims(file: string): Promise<LabelledClaim[]> {
  const text = await readText(file).catch((error: unknown) => {
    throw new CommandError(messageOf(error));
  });
  const claims = text.split(/\r\n?|\n/).flatMap((line, n) => {
    if (!line.trim()) return [];
    try {
      const claim = labelled.parse(JSON.parse(line.trim()));
      return [
        {
          ...claim,
          source_file: existsSync(claim.source_file) ? claim.source_file : resolve(dirname(file), claim.source_file),
        },
      ];
    } catch (error) {
      const cause =
        error instanceof z.ZodError
          ? z.prettifyError(error)
          : `${messageOf(error)}. Write one JSON object on each line.`;
      throw new CommandError(`${file}:${n + 1}: ${cause}`, "INVALID_INPUT");
    }
  });
  if (claims.length === 0) throw new CommandError(`${file} holds no claims.`, "INVALID_INPUT");
  return claims;
}

interface Score {
  claims: number;
  /** Faulty claims that were stopped, sound ones that were stopped, and faulty ones that passed. */
  caught: number;
  false_alarms: number;
  missed: number;
  /** Null where nothing was stopped, or nothing was faulty. */
  precision: number | null;
  recall: number | null;
}

/** How well faulty claims are stopped. Any label but `supported` is a fault. */
export function scoreOf(results: { label: LabelledClaim["label"]; stopped: boolean }[]): Score {
  const count = (faulty: boolean, stopped: boolean) =>
    results.filter((one) => (one.label !== "supported") === faulty && one.stopped === stopped).length;
  const [caught, falseAlarms, missed] = [count(true, true), count(false, true), count(true, false)];
  const share = (others: number) => (caught + others > 0 ? caught / (caught + others) : null);
  return {
    claims: results.length,
    caught,
    false_alarms: falseAlarms,
    missed,
    precision: share(falseAlarms),
    recall: share(missed),
  };
}
