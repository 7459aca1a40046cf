import type { Assignment } from "../../../d1/schema/editorial.ts";
import type { Context } from "../../base/context.ts";
import { type Refusal, refused } from "../../base/refusal.ts";
import type { Ask, Routine } from "../../runs/playbooks/routine.ts";
import { askUntilAccepted } from "../../work/ask-again.ts";
import { checkDraft, draft, guardRefusal } from "../draft.ts";
import { draftFile, draftOf } from "../draft-file.ts";
import { polishFindings } from "../guards/polish.ts";
import { currentOf } from "../pipeline/assignments.ts";
import { isPlanned, type Made, workStage } from "../pipeline/stage-work.ts";
import { nextWording } from "../wording.ts";

const prose = draft.pick({ description: true, body: true });

async function polish(ctx: Context, row: Assignment, ask: Ask): Promise<Made | Refusal> {
  const { article, ...current } = await currentOf(ctx, row);
  const before = draftOf(article);
  const { title, description, body } = before;
  const work = { job: "polish", language: article.meta.language, title, description, body };
  const made = await askUntilAccepted(
    ask,
    { work, schema: prose, attempts: 2 },
    async (answer): Promise<Made | Refusal> => {
      const after = { ...before, ...answer };
      if (draftFile(after) === draftFile(before)) return { summary: "Found nothing to polish." };
      const findings = polishFindings(draftFile(before), draftFile(after)).map((finding) => ({ ...finding, line: 0 }));
      const checked =
        findings.length > 0
          ? guardRefusal(findings)
          : await checkDraft(ctx, after, { byModel: true, asNews: row.desk === "news" });
      const wording = refused(checked) ? checked : await nextWording(ctx, current, checked, "Polished");
      return refused(wording) ? wording : { ...wording, summary: `Polished "${title}".` };
    },
  );
  return refused(made) && made.code === "GUARD"
    ? { summary: `The guards refused the polish, so the writer's text goes on. ${made.message}` }
    : made;
}

export const polisher: Routine = {
  name: "polish",
  summary: "Improves a draft's prose. Code refuses any other change.",
  reach: "none",
  canWait: isPlanned,
  run: (ctx, run, ask) => workStage(ctx, run, (row) => polish(ctx, row, ask)),
};
