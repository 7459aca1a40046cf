import type { Area } from "../base/parts.ts";
import { approvalOf } from "./approval.ts";
import type { SuggestionKind } from "./kind.ts";
import { toolOf } from "./tool.ts";

/** An area with these kinds of suggestion, each with its kind of approval and its tool. */
export function withSuggestions(kinds: SuggestionKind[], area: Area = {}): Area {
  return {
    ...area,
    suggestionKinds: kinds,
    approvalKinds: [...(area.approvalKinds ?? []), ...kinds.map(approvalOf)],
    tools: [...(area.tools ?? []), ...kinds.flatMap((kind) => (kind.tool ? toolOf(kind, kind.tool) : []))],
  };
}
